#!/usr/bin/env bats
# sync: interruptions, failures, other runs, and a machine that lacks uv or the Python.
# shellcheck disable=SC2030,SC2031,SC2154 # Each test is a subshell; helpers.bash sets $stdout.
# shellcheck disable=SC2155 # What a failed command leaves in a variable fails the comparison.
load ../helpers
load ../standin/standin
load ../sync/helpers

is_finished() {
  exits 0 cudaenv sync --yes
  equal "$(shows torch.__version__) $(shows rich.__version__)" "2.1.2 13.0"
}

their_environment() {
  python3 -m venv --without-pip .venv
  echo precious >.venv/notes
}

@test "a failing index says why, leaves another's environment alone, and a second run finishes" {
  requires torch==2.1.2 rich
  their_environment
  local before=$(state .venv requirements.txt)
  for pattern in '/simple/*/' '*/rich-*.whl'; do
    faults "$pattern" 500
    exits 3 cudaenv sync --yes
    says 500 "run the command again"
    equal "$(state .venv requirements.txt)" "$before"
  done
  faults
  is_finished
  equal "$(<.venv.old/notes) $(echo .venv*)" "precious .venv .venv.old"
}

@test "another's environment is replaced only with consent, and only by one that works" {
  requires torch==2.1.2 rich
  their_environment
  local before=$(state .venv)
  exits 2 cudaenv sync </dev/null
  says "which sync did not make"
  STANDIN_TORCH=crash exits 1 cudaenv sync --yes
  says "torch does not work"
  equal "$(state .venv)" "$before"
  is_finished
  exits 0 bash -c '. .venv/bin/activate && command -v python'
  equal "$output" "$PWD/.venv/bin/python"
  exits 0 cudaenv sync
  says "Up to date"
}

@test "a failing index leaves a working environment of ours working" {
  requires torch==2.1.2 rich
  is_finished
  requires torch==2.5.1
  faults '*/torch-2.5.1*.whl' 500
  exits 3 cudaenv sync --yes
  equal "$(shows torch.__version__) $(shows rich.__version__)" "2.1.2 13.0"
}

@test "an interrupt ends uv and leaves no scratch, and a second run finishes" {
  requires torch==2.1.2 rich
  faults '*/rich-*.whl' stall
  cudaenv sync --yes 2>/dev/null 3>&- &
  wait_for test -e "$INDEX/stalled"
  kill -TERM $!
  wait $! || equal $? 143
  equal "$(find "$TMPDIR" -name 'cudaenv*')" ""
  faults
  is_finished
}

@test "a second run waits for the first, even for the uv of one that was killed" {
  requires torch==2.1.2 rich
  local signal first second
  for signal in 0 KILL; do
    rm -rf .venv cudaenv.lock "$HOME/.cache/uv" "$INDEX/stalled"
    faults '*/rich-*.whl' stall
    cudaenv sync --yes >/dev/null 2>&1 3>&- &
    first=$!
    wait_for test -e "$INDEX/stalled"
    kill "-$signal" "$first"
    cudaenv sync --yes >"$WORK/second" 2>&1 3>&- &
    second=$!
    wait_for grep -q "Waiting for another sync" "$WORK/second"
    faults
    wait "$first" || equal "$signal" KILL
    wait "$second" || fail "$(<"$WORK/second")"
    equal "$(shows torch.__version__) $(shows rich.__version__)" "2.1.2 13.0"
  done
}

@test "a package that uv left half installed is installed again" {
  requires torch==2.1.2 rich
  is_finished
  rm .venv/lib/*/site-packages/{rich/__init__.py,numpy-*/METADATA}
  sed -i 's/"progress": "done"/"progress": "installing"/' .venv/cudaenv-sync.json
  is_finished
  equal "$(shows numpy.__version__)" 1.26.4
}

@test "after a proof that fails on damaged files, a second run repairs them" {
  requires torch==2.1.2 rich
  is_finished
  rm .venv/lib/*/site-packages/torch/__init__.py
  requires torch==2.1.2 rich '# changed'
  exits 1 cudaenv sync --yes
  is_finished
}

# faulted CALLS FAULT NUMBER: runs sync with the fault at that call of its own. False if it makes fewer.
faulted() {
  status=0
  ASAN_OPTIONS=detect_leaks=0 strace -o "$WORK/trace" -e "trace=$1" -e "inject=$1:$2:when=$3" \
    cudaenv sync --yes >"$WORK/said" 2>&1 || status=$?
  grep -q 'INJECTED\|killed by' "$WORK/trace"
}

# sweep CALLS FAULT [COMPLAINT]: injects it at each such call in turn.
sweep() {
  local number status before
  for ((number = 1; ; number += STRIDE)); do
    rm -rf .venv* cudaenv.lock
    their_environment
    before=$(state .venv | sed 's/\.venv//')
    faulted "$1" "$2" "$number" || break
    echo "after $2 at $1 number $number, with status $status"
    if ((status == 0)); then
      equal "$(shows torch.__version__) $(shows rich.__version__)" "2.1.2 13.0"
    elif [[ ${3-} ]]; then
      grep -qE "$3" "$WORK/said" || fail "$(<"$WORK/said")"
    fi
    equal "$(state "$(dirname .venv*/notes)" | sed 's/\.venv\(\.old\)\?//')" "$before"
    is_finished
  done
  ((number > 4))
}

@test "killed at each rename, it leaves the other's environment whole, and a second run finishes" {
  requires torch==2.1.2 rich
  sweep rename,renameat,renameat2 signal=KILL
}

@test "with a full disk at each flush, it says so, and a second run finishes" {
  requires torch==2.1.2 rich
  sweep fsync error=ENOSPC "No space left"
}

@test "with an I/O error at each write or rename, it says so, and a second run finishes" {
  [[ $THOROUGH ]] || skip "it runs with --real"
  requires torch==2.1.2 rich
  sweep rename,renameat,renameat2 error=EIO "Input/output error"
  sweep write error=EIO "Input/output error|cannot write"
}

@test "killed at each rename of a change to its own environment, a second run finishes that change" {
  requires torch==2.5.1
  exits 0 cudaenv sync --yes
  cp -a . "$WORK/before"
  local number
  for ((number = 1; ; number++)); do
    rm -rf .venv cudaenv.lock && cp -a "$WORK/before/." .
    requires torch==2.1.2 rich
    faulted rename,renameat,renameat2 signal=KILL "$number" || break
    is_finished
    exits 0 cudaenv sync --locked
  done
  ((number > 3))
}

@test "with no uv, or too old a one, it fetches uv from pip's index, which uv then uses too" {
  rm "$WORK/tools/uv"
  printf '#!/bin/sh\necho uv 0.4.0\n' >"$WORK/tools/uv" && chmod +x "$WORK/tools/uv"
  printf '#!/bin/sh\nexec %q "$@"\n' "$(real_uv)/bin/python" >"$WORK/tools/python3" && chmod +x "$WORK/tools/python3"
  mkdir "$INDEX/site/simple/uv" && cp "$(real_uv)"/wheel/*.whl "$INDEX/site/simple/uv"
  export PIP_INDEX_URL=$UV_DEFAULT_INDEX PIP_DISABLE_PIP_VERSION_CHECK=1
  unset UV_DEFAULT_INDEX
  requires torch==2.1.2 rich
  exits 0 cudaenv sync --dry-run
  says "uv from pip's index"
  [[ ! -e $CUDAENV_HOME ]]
  is_finished
  [[ -x $CUDAENV_HOME/tools/uv/bin/uv ]]
}

@test "with neither pip nor conda, uv comes from its makers' release, by its checksum" {
  local name=uv-$(uname -m)-unknown-linux-musl folder=$INDEX/site/astral-sh/uv/releases/latest/download
  mkdir -p "$folder" "$WORK/$name"
  mv "$WORK/tools/uv" "$WORK/real-uv"
  printf '#!/bin/sh\nexec %q "$@"\n' "$WORK/real-uv" >"$WORK/$name/uv" && chmod +x "$WORK/$name/uv"
  printf '#!/bin/sh\nexit 1\n' >"$WORK/tools/python3" && chmod +x "$WORK/tools/python3"
  tar -C "$WORK" -czf "$folder/$name.tar.gz" "$name"
  requires torch==2.1.2 rich
  sha256sum /dev/null >"$folder/$name.tar.gz.sha256"
  exits 3 cudaenv sync --yes
  says "cannot get uv"
  sha256sum "$folder/$name.tar.gz" >"$folder/$name.tar.gz.sha256"
  is_finished
}

@test "a Python that nothing can supply, or that uv cannot use, is named" {
  publish 'simple torch 1.5.1 cuda=10.2'
  exits 3 cudaenv sync torch=1.5 cuda=10.2 --yes
  says "cannot get Python 3.8" "put python3.8 on PATH"
  echo 3.7.9 >.python-version
  exits 3 cudaenv sync torch=1.5 cuda=10.2 --yes
  says "cannot get Python 3.7"
  rm .python-version
  exits 1 cudaenv sync torch=1.4 python=2.7 --yes
  says "older than 3.6"
  equal "$(ls -A)" ""
}

@test "a Python that is not on disk comes from uv's downloads, through the mirror" {
  local real=$(realpath /usr/bin/python3) releases=standalone/releases/download
  local name=${real##*/}
  mkdir -p "$INDEX/site/$releases/20240101"
  head -c 5000 /dev/zero >"$INDEX/site/$releases/20240101/python.tar.gz"
  # A stand-in for `uv python`, which installs the system's Python. Real uv does all else, and is
  # still told to download no Python.
  rm "$WORK/tools/uv"
  cat >"$WORK/tools/uv" <<-SH
	#!/bin/sh
	export PATH=/usr/bin:/bin UV_PYTHON_DOWNLOADS=never
	[ "\$1" = python ] || exec "$(real_uv)/bin/uv" "\$@"
	[ "\$2" = install ] || exec echo '[{"url": "https://releases.example/$releases/20240101/python.tar.gz"}]'
	echo "\$*" >"$WORK/asked"
	mkdir -p "\${4#*=}/cpython-3/bin" && ln -s "$real" "\${4#*=}/cpython-3/bin/$name"
	SH
  chmod +x "$WORK/tools/uv"
  requires torch==2.1.2 rich
  exits 0 env -u UV_PYTHON_DOWNLOADS "PATH=$BUILD_DIR/bin:$WORK/tools" cudaenv sync "python=${name#python}" --yes
  says "Python ${name#python} from uv: 5 kB"
  output=$(<"$WORK/asked")
  says "--mirror=$CUDAENV_MIRROR/$releases cpython@${name#python}"
}

@test "on a disk that really fills, it says so, and finishes once there is room" {
  unshare --mount true 2>/dev/null || skip "it needs a mount namespace"
  publish 'simple rich 13.0 padding=3000000'
  requires torch==2.1.2 rich
  mkdir disk
  # shellcheck disable=SC2016 # The inner shell expands it.
  exits 0 unshare --mount bash -c 'mount -t tmpfs -o size=1m small disk || exit
    cudaenv sync --yes --venv disk/env; echo "status $?"
    mount -o remount,size=20m disk && cudaenv sync --yes --venv disk/env && disk/env/bin/python -c "import rich"'
  says "No space left on device" "free some space" "status 3" "Ready: disk/env/bin/python"
}
