#!/usr/bin/env bats
# A full disk, an I/O error or a kill at each step that changes a file leaves the old state or the
# new, and a rerun finishes the job. A run that says it is done has left the new.
# shellcheck disable=SC2016,SC2154,SC2030,SC2031 # helpers.bash sets $stdout; each test has its own CALLS.
load ../helpers
load ../mirror/helpers
load ../standin/standin

setup() {
  sandbox_with_mirror
  standin_gcc bin 12.3.0
  standin_toolkit first 12.4.1
  standin_toolkit second 13.0.2
  standin_no_gpu
  # A killed run leaves its scratch behind.
  export TMPDIR=$WORK
  # LeakSanitizer cannot run under strace.
  export PATH=$WORK/bin:$PATH ASAN_OPTIONS=detect_leaks=0
  cudaenv adopt first >/dev/null
  CALLS=(write fsync rename)
  FOLLOW=()
}

# sweep CHECK ARGUMENT...: CHECK judges the state after each interrupted run, given its status. The steps
# take the faults in turn, so three rounds give every fault to every step.
sweep() {
  local check=$1 faults=(signal=KILL error=ENOSPC error=EIO) round call gap fault step status
  shift
  rm -rf before
  cp -a "$CUDAENV_HOME" before
  for round in 0 ${THOROUGH:+1 2}; do
    for call in "${CALLS[@]}"; do
      # A rename is where the new state takes over, so none is passed over.
      [[ $call == rename ]] && gap=1 || gap=$STRIDE
      for ((step = 1; ; step += gap)); do
        fault=${faults[(round + step - 1) % 3]}
        rm -rf "$CUDAENV_HOME"
        cp -a before "$CUDAENV_HOME"
        status=0
        strace "${FOLLOW[@]}" -o trace -e "trace=/^$call" -e "inject=/^$call:$fault:when=$step" \
          cudaenv "$@" >/dev/null 2>&1 || status=$?
        grep -qE 'INJECTED|SIGKILL' trace || break
        echo "after $fault at $call $step, with status $status"
        [[ $status == [0123] || $status$fault == 137signal=KILL ]]
        "$check" "$status"
      done
      ((step > 1)) || fail "no $call was reached"
    done
  done
}

# old_or_new STATUS STATE OLD NEW
old_or_new() { [[ $2 == "$4" || ($1 != 0 && $2 == "$3") ]] || fail "the state is '$2'"; }

toolkits() { cudaenv list --json | jq -r '[.installations[] | select(.name == "cuda").version] | join(" ")'; }

adoption_is_whole() {
  old_or_new "$1" "$(toolkits)" 12.4.1 "13.0.2 12.4.1"
  exits 0 cudaenv adopt second
}

scripts_work() {
  local script
  for script in "$CUDAENV_HOME"/activations/*/activate; do
    [[ ! -e $script ]] || exits 0 dash -c '. "$1" && nvcc --version' sh "$script"
  done
}

switch_is_whole() {
  scripts_work
  exits 0 cudaenv use 12.4
  says "made PTX"
}

default_is_whole() {
  old_or_new "$1" "$(cudaenv default)" cuda=12.4 cuda=13.0
  scripts_work
  exits 0 cudaenv default 13.0
}

installation_is_whole() {
  old_or_new "$1" "$(installed)" "" cuda=12.9.1
  [[ -z $(installed) ]] || files_are_whole
  exits 0 cudaenv install --yes --from nvidia cuda=12.9.1
  files_are_whole
}

files_are_whole() {
  local file
  for file in libcublas/lib/libcublas.so cuda_nvcc/bin/nvcc cuda_cudart/lib/libcudart.so; do
    cmp "parts/$file" "$CUDAENV_HOME/store/cuda-12.9.1-nvidia/${file#*/}"
  done
}

catalog_is_whole() {
  old_or_new "$1" "$(newest_python)" 3.98 3.99
  [[ $1 == 0 ]] || exits 0 cudaenv update new
  equal "$(newest_python)" 3.99
}

@test "adopt" { sweep adoption_is_whole adopt second; }

@test "use" {
  CALLS+=(mkdir symlink)
  sweep switch_is_whole use 12.4
}

@test "default" {
  cudaenv adopt second
  cudaenv default 12.4
  sweep default_is_whole default 13.0
}

@test "install" {
  publish_cuda 12.9.1
  CALLS+=(syncfs)
  sweep installation_is_whole install --yes --from nvidia cuda=12.9.1
}

@test "install, in the program that downloads and unpacks" {
  publish_cuda 12.9.1
  CALLS=(write rename) FOLLOW=(-f)
  sweep installation_is_whole install --yes --from nvidia cuda=12.9.1
}

@test "update" {
  small_tables old 3000.1 3.98
  small_tables new 3000.2 3.99
  cudaenv update old
  sweep catalog_is_whole update new
}
