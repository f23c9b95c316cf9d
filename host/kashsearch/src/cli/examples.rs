//! The examples in the help.

pub(super) const OVERVIEW: &str = "\
Examples:
  kashsearch navigate example.com
  kashsearch act \"fill Search with otters, press Enter\"
  kashsearch act \"click Edit in the Ada row, select Admin from Role, check Active, click Save\"
  kashsearch find refund
  kashsearch --once --url example.com extract links --format csv
  kashsearch init

A reply comes once the page has settled and says what changed, so there is no need to look again. Put every step that you
can foresee into one act: a step whose target is missing or ambiguous stops it unharmed, and shows what is there.

Exit codes: 0 on success; 1 for a failed assertion, watch or replay; 2 for an error.";

const EXAMPLES: &str = r#"serve
serve --headed --profile work
serve --http 8931
serve --report session.html
navigate example.com
navigate localhost:3000/login --session admin
act "click Sign In"
act "fill Email with {{email}}, check Remember me, click Save" --value email=ada@example.com
act "click Settings, click Billing" --show "Payment methods"
act 'replace "valeus" with "values" in Code'
query "how many rows are there?"
assert "Saved visible"
watch "Sign in visible" --timeout 5000
scope Billing
scope page
extract "links in the footer"
extract items --next "click Next" --limit 200 --save items.csv
find refund --skip 2
screenshot
screenshot "full page" --output page.png
inject "document.title"
switch-tab 2
intercept /api/
intercept "*/api/rates" --action mock --status 200 --body {}
record "start my-flow"
record stop
replay my-flow --value city=Lima
replay flows/checkout.json --once --junit report.xml
replay flows --setup flows/login.json --jobs 4 --retries 1 --report report.html
replay flows --base-url https://staging.example.com --strict
export flows/checkout.json
save-state login.json
run
run desk.close --value id=17
run "return extract('links').length"
run approve.js --value status=Pending --save approved.csv
close --session admin
init
init --client cursor --allow-origin app.example.com --deny-inject
plugin new stock --lang js
plugin run stock/stock.js example.com
plugin run desk.js --action close --value id=17
plugin test stock/stock.js --update
plugin install desk.js --set site=desk.example.com
completions bash"#;

/// `command` with its examples at the end of its help.
pub(super) fn add_to(command: clap::Command) -> clap::Command {
    let own = EXAMPLES.lines().filter(|example| example.split(' ').next() == Some(command.get_name()));
    let lines: String = own.map(|example| format!("\n  kashsearch {example}")).collect();
    if lines.is_empty() { command } else { command.after_help(format!("Examples:{lines}")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::arguments::Invocation;

    #[test]
    fn every_example_parses() {
        let overview = OVERVIEW.lines().filter_map(|line| line.strip_prefix("  kashsearch "));
        for example in EXAMPLES.lines().chain(overview) {
            let words = shlex::split(&format!("kashsearch {example}")).unwrap();
            Invocation::parse(words).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
