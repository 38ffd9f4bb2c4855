# shellcheck shell=bash
# Shared by the scripts in this directory. Source it, then use:
#
#   $ROOT                          the checkout
#   $JAVA                          the java program that Maven also uses
#   need_servers SERVER...         find or install redis, postgres or mariadb, for test-servers
#   class_path MODULE              build the module if it is stale, and print its class path
#   run_main MODULE CLASS ARG...   the same, then become that program
#
# Progress goes to standard error. Works with Bash 3.2, which is what macOS has.

set -euo pipefail

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
JAVA=${JAVA_HOME:+$JAVA_HOME/bin/}java

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

# --- Building

maven() {
  have mvn || die "Maven was not found. Install Maven 3.8 or later."
  "$JAVA" -version 2>&1 | grep -E 'version "(1[7-9]|[2-9][0-9])' >/dev/null ||
    die "Freshet needs JDK 17 or later. Install one, or point JAVA_HOME at it."
  (cd "$ROOT" && mvn --batch-mode --no-transfer-progress "$@")
}

class_path() {
  local target=$ROOT/$1/target
  local saved=$target/class-path.txt started=$target/build-started output
  if is_stale "$1" "$saved"; then
    say "Building $1..."
    mkdir -p "$target"
    rm -f "$saved"
    touch "$started"
    output=$(maven --quiet --projects "$1" --also-make compile dependency:build-classpath \
      -DincludeScope=runtime -Dmdep.outputFile=target/dependencies.txt 2>&1) || die "$output"
    printf '%s:%s\n' "$target/classes" "$(cat "$target/dependencies.txt")" >"$saved"
    # Dated from the start, so that a file edited during the build counts as newer.
    touch -r "$started" "$saved"
  fi
  cat "$saved"
}

is_stale() {
  local module=$1 saved=$2 entries entry
  [ -f "$saved" ] || return 0
  IFS=: read -ra entries <"$saved"
  [ "${entries[0]}" = "$ROOT/$module/target/classes" ] || return 0
  for entry in "${entries[@]}"; do
    [ -e "$entry" ] || return 0
  done
  # Directories count too: deleting a source file changes only its directory.
  [ -n "$(cd "$ROOT" && find . \( -name target -o -name .git \) -prune -o \
    \( -name pom.xml -o -path '*/src/main/*' \) -newer "$saved" -print)" ]
}

run_main() {
  CLASSPATH=$(class_path "$1")
  export CLASSPATH
  shift
  exec "$JAVA" "$@"
}

# --- Servers

need_servers() {
  local server variable programs debian conda formula binary installer
  for server in "$@"; do
    describe_server "$server"
    [ -z "${!variable:-}" ] || continue
    for installer in true install_with_apt install_with_micromamba install_with_brew; do
      "$installer" >&2 && binary=$(find_server) && break
      binary=
    done
    [ -n "$binary" ] || die "No usable $server server was found, and none could be installed.
Install one of these, or set $variable to the path of ${programs%% *}:
  sudo apt-get install $debian
  brew install $formula${conda:+
  micromamba, with which this script installs $conda without root}"
    export "$variable=$binary"
  done
}

# Sets the variables that the functions below read.
describe_server() {
  case $1 in
    redis)
      variable=FRESHET_REDIS_SERVER programs="redis-server valkey-server"
      debian=redis-server conda=redis-server formula=redis ;;
    postgres)
      variable=FRESHET_POSTGRES programs=postgres
      debian=postgresql conda=postgresql formula=postgresql@17 ;;
    mariadb)
      variable=FRESHET_MARIADBD programs=mariadbd
      debian=mariadb-server conda='' formula=mariadb ;; # conda-forge has only MariaDB's clients
    *) die "Unknown server $1. Choose from redis, postgres and mariadb." ;;
  esac
}

find_server() {
  local directories directory program
  IFS=: read -ra directories <<<"$PATH"
  directories+=(/usr/sbin /usr/lib/postgresql/*/bin "$(conda_prefix)/bin")
  if have brew; then directories+=("$(brew --prefix)/opt/$formula/bin"); fi
  for program in $programs; do
    for directory in "${directories[@]}"; do
      [ -x "$directory/$program" ] || continue
      case $("$directory/$program" --version) in
        *" v="[1-6].*) say "Passing over $directory/$program: Redis 7 or later is needed." ;;
        *) printf '%s\n' "$directory/$program"; return ;;
      esac
    done
  done
  return 1
}

install_with_apt() {
  have apt-get || return
  local as_root=(env)
  if [ "$(id -u)" != 0 ]; then
    have sudo || return
    if [ -t 0 ]; then as_root=(sudo); else as_root=(sudo -n); fi
  fi
  # An installed package was too old, and its service is not ours to touch.
  if dpkg-query --show --showformat='${Status}' "$debian" 2>/dev/null | grep -q ' installed'; then
    return 1
  fi
  say "Installing $debian with apt-get..."
  # Debian starts a server as it installs it, unless policy-rc.d says no. Only binaries are wanted.
  "${as_root[@]}" bash -s "$debian" <<'AS_ROOT'
set -e
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
  trap 'rm -f $policy' EXIT
  printf '#!/bin/sh\nexit 101\n' >$policy
  chmod +x $policy
fi
export DEBIAN_FRONTEND=noninteractive
apt-get -qq update </dev/null || true # One unreachable source need not stop the installation.
apt-get -qq install --no-install-recommends --no-remove "$1" </dev/null
if [ -d /run/systemd/system ]; then systemctl disable "${1/mariadb-server/mariadb}"; fi
AS_ROOT
}

install_with_micromamba() {
  [ -n "$conda" ] && have micromamba || return
  say "Installing $conda from conda-forge into $(conda_prefix)..."
  micromamba create --yes --quiet --prefix "$(conda_prefix)" \
    --override-channels --channel conda-forge "$conda"
}

# Not in root's home, which PostgreSQL cannot read once it has given up root.
conda_prefix() {
  if [ "$(id -u)" = 0 ]; then
    printf '%s\n' "/var/cache/freshet/$conda"
  else
    printf '%s\n' "${XDG_CACHE_HOME:-$HOME/.cache}/freshet/$conda"
  fi
}

install_with_brew() {
  have brew || return
  say "Installing $formula with Homebrew..."
  brew install "$formula"
}
