# Loaded by every .bats file. Each test gets its own folder, HOME and CUDAENV_HOME.
# shellcheck shell=bash disable=SC2154,SC2034 # bats sets $status, $output and $BATS_*.

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

sandbox() {
  WORK=$(mktemp -d "$BATS_RUN_TMPDIR/work.XXXXXX")
  mkdir "$WORK/home" "$WORK/root"
  export HOME=$WORK/home CUDAENV_HOME=$WORK/state PATH=$BUILD_DIR/bin:$PATH
  # An empty root hides this machine's driver and toolkits; the closed port hides the network.
  export CUDAENV_SYSROOT=$WORK/root CUDAENV_MIRROR=http://127.0.0.1:9
  cd "$WORK" || return
}

setup() { sandbox; }

teardown() { rm -rf "$WORK"; }

fail() {
  printf '%s\n' "$@" >&2
  return 1
}

# exits STATUS COMMAND...: runs it, and leaves what it printed in $stdout, $stderr and $output.
exits() {
  local expected=$1 actual=0
  shift
  stdout=$("$@" 2>"$WORK/.stderr") || actual=$?
  stderr=$(<"$WORK/.stderr")
  output=$stdout${stdout:+${stderr:+$'\n'}}$stderr
  ((actual == expected)) || fail "'$*' exited $actual, not $expected:" "$output"
}

says() {
  local text
  for text in "$@"; do
    [[ $output == *"$text"* ]] || fail "expected '$text' in:" "$output" || return
  done
}

never_says() { [[ $output != *"$1"* ]] || fail "did not expect '$1' in:" "$output"; }

equal() { [[ $1 == "$2" ]] || fail "got:" "$1" "expected:" "$2"; }

# json FILTER EXPECTED: compares what jq makes of $stdout.
json() { equal "$(jq -rc "$1" <<<"$stdout")" "$2"; }

# Runs micromamba or pip with the caller's own settings, such as mirrors and certificates.
fetching() {
  local variables
  mapfile -d '' variables <"$CALLER_ENVIRONMENT"
  env -i "${variables[@]}" "$@"
}

# real_prefix NAME: prints the folder of a conda environment of tests/real/environments.tsv,
# which is fetched on first use.
real_prefix() {
  local prefix=$REAL_CACHE/$1 packages
  read -ra packages < <(awk -F '\t' -v name="$1" '$1 == name { print $2 }' "$SOURCE_DIR"/tests/real/*.tsv)
  mkdir -p "$REAL_CACHE"
  (
    flock 9
    [[ ! -e $prefix/.complete ]] || exit 0
    rm -rf "$prefix"
    fetching micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
      "${packages[@]}" >&2 && touch "$prefix/.complete"
  ) 9>"$prefix.lock" || fail "cannot fetch $1; the real tests need micromamba on PATH" || return
  echo "$prefix"
}

# as_plain_user COMMAND...: even root is then bound by permissions.
as_plain_user() {
  if ((EUID)); then "$@"; else setpriv --bounding-set=-dac_override,-dac_read_search "$@"; fi
}
