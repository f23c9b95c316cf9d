# shellcheck shell=bash
# Sourced by the other scripts. Each `need_*` installs what is missing and is quick when nothing is.
# All output goes to stderr, since stdout belongs to whatever the caller runs next.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
TOOLS=$ROOT/.tools
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

die() {
  echo "error: $*" >&2
  exit 2
}

has() {
  command -v "$1" >/dev/null
}

# Installs Debian packages. On any other system it names them and stops.
install_packages() {
  has apt-get || die "install these with your package manager, then try again: $*"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing $*" >&2
  { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@"; } </dev/null >&2
}

# need_command COMMAND [PACKAGE]
need_command() {
  has "$1" || install_packages "${2:-$1}"
}

# refresh STAMP INPUT COMMAND...: runs COMMAND unless it already succeeded for this content of INPUT.
refresh() {
  local stamp=$1 input=$2
  shift 2
  cmp -s "$input" "$stamp" || { "$@" </dev/null >&2 && cp "$input" "$stamp"; }
}

need_rust() {
  has cargo || die "cargo was not found; install Rust from https://rustup.rs"
  need_command cc build-essential
}

has_browser() {
  local name
  [[ -z ${KASHSEARCH_CHROME:-} ]] || return 0
  for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser; do
    ! has "$name" || return 0
  done
  return 1
}

need_browser() {
  # Elsewhere browsers are not on PATH; KashSearch finds them itself, or says what to install.
  has apt-get || return 0
  local missing=()
  has_browser || missing+=(chromium)
  [[ -d /usr/share/fonts/truetype/liberation ]] || missing+=(fonts-liberation)
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

need_node() {
  need_command node nodejs
  need_command npm
}

need_node_tools() {
  need_node
  refresh "$ROOT/node_modules/.installed" "$ROOT/package-lock.json" npm ci --prefix "$ROOT" --no-audit --no-fund
  PATH=$ROOT/node_modules/.bin:$PATH
}

need_bench_packages() {
  need_node
  local bench=$ROOT/bench
  refresh "$bench/node_modules/.installed" "$bench/package-lock.json" npm ci --prefix "$bench" --ignore-scripts --no-audit --no-fund
}

install_python_tools() {
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
  python3 -m venv --clear "$TOOLS/lint" && "$TOOLS/lint/bin/pip" install -q --disable-pip-version-check -r "$1"
}

need_python_tools() {
  local requirements=$ROOT/scripts/lib/requirements.txt
  refresh "$TOOLS/lint/.installed" "$requirements" install_python_tools "$requirements"
}
