#!/usr/bin/env bash
# usage: scripts/bench suite GITEA_URL WORDPRESS_URL FOLDER [RUNS]
# Records six flows into FOLDER, replays them RUNS times with --strict, and then again with both applications broken.
#
# It changes both applications. Each needs the user alice, whose password is KASHSEARCH_SECRET_PASSWORD. Gitea needs the
# repository alice/shop with the label bug and the issue "Document the coupon API", and WordPress the post "Night hiking"
# and the category Guides.
set -euo pipefail
gitea=${1:?give GITEA_URL} wordpress=${2:?give WORDPRESS_URL} folder=${3:?give FOLDER} runs=${4:-10}
KASHSEARCH_HOME=$(mktemp -d)
export KASHSEARCH_HOME

run() {
  "${KASHSEARCH_BIN:?}" "$@" --secret-site "PASSWORD=$gitea" --secret-site "PASSWORD=$wordpress"
}
trap 'run close >/dev/null; rm -r "$KASHSEARCH_HOME"' EXIT

# record NAME INTENT...
record() {
  local name=$1 intent
  run record start "$name"
  for intent in "${@:2}"; do run act "$intent" --value title=Checkout >/dev/null; done
  run record stop
  cp "$KASHSEARCH_HOME/recordings/$name.json" "$folder"
}

# Prints a line for each flow. A flow that fails is a result, but one that cannot start is an error.
suite() {
  run replay "$folder" --setup "$folder/login.json" --strict --jobs 2 "$@" || (($? == 1))
}

# row NAME OUTPUT SECONDS RUNS: counts the flows other than the login.
row() {
  awk -v name="$1" -v seconds="$3" -v runs="$4" '
    /^(passed|failed|not run) / && !/\/login\.json/ { flows++; passed += ($1 == "passed") }
    END { printf "| %s | %d | %d | %.0f |\n", name, flows, passed, seconds / runs }' <<<"$2"
}

sign_in='fill Username or Email Address with alice, fill Password with {{PASSWORD}}'
mkdir -p "$folder"
record login \
  "go to $gitea/user/login, $sign_in, click the Sign In button, assert title contains Dashboard" \
  "go to $wordpress/wp-login.php, $sign_in, click Log In, assert title contains Dashboard"
record gitea-issue \
  "go to $gitea/alice/shop/issues/new, fill Title with {{title}}, fill Leave a comment with It crashes" \
  'select bug from Labels, click Title, click Create Issue, assert title contains {{title}}, assert the bug link is visible' \
  'fill Leave a comment with Seen again, click Comment, assert Seen again visible, click Close Issue' \
  'assert Reopen visible and no failed requests and no console errors'
record gitea-milestone \
  "go to $gitea/alice/shop/milestones, click New Milestone, fill Title with Sprint, fill Due Date with 2031-03-09" \
  'click Create Milestone, click Delete in the Sprint row, click Yes, assert "The milestone has been deleted" visible'
record gitea-search \
  "go to $gitea/alice/shop, click the Issues link in main, fill Search with coupon, press Enter" \
  'click Document the coupon API, assert url ends with /issues/1 and no failed requests'
record wordpress-draft \
  "go to $wordpress/wp-admin/, fill Title with {{title}}, fill Content with Notes, click Save Draft" \
  'assert request POST /wp-admin/post.php is 200, click Posts, hover {{title}}, click Trash in the {{title}} row' \
  'assert "1 post moved to the Trash" visible'
quick_edit='hover Night hiking, click Quick Edit in the Night hiking row'
record wordpress-quick-edit \
  "go to $wordpress/wp-admin/edit.php, $quick_edit, check Guides, click Update, assert the Guides link is visible" \
  "$quick_edit, uncheck Guides, click Update, assert the Guides link is not visible and no failed requests"
record wordpress-tag \
  "go to $wordpress/wp-admin/edit-tags.php, fill Name with spring, click the Add New Tag button, assert Tag added visible" \
  'hover spring, click Delete in the spring row, accept dialog, assert spring is not visible'

intact='' SECONDS=0
for number in $(seq "$runs"); do
  intact+=$(suite --value "title=Checkout $number" --report "$folder/passing.html")$'\n'
done
rows=("$(row 'As recorded' "$intact" "$SECONDS" "$runs")")

# rename_both OLD_LABEL NEW_LABEL OLD_CATEGORY NEW_CATEGORY
rename_both() {
  run act "go to $gitea/alice/shop/labels, click Edit in the \"$1\" row, fill Name with $2, click Save" >/dev/null
  run act "go to $wordpress/wp-admin/edit-tags.php?taxonomy=category, click \"$3\", fill Name with $4, click Update" >/dev/null
}
rename_both bug 'bug report' Guides 'Guides archive'
SECONDS=0
renamed=$(suite --report "$folder/broken.html")
rows+=("$(row 'With a label and a category renamed' "$renamed" "$SECONDS" 1)")
rename_both 'bug report' bug 'Guides archive' Guides

grep -v '^passed\|^report' <<<"$intact$renamed"
printf '%s\n' '' '| Applications | Flows run | Passed | Mean seconds for the suite |' '|---|---|---|---|' "${rows[@]}"
