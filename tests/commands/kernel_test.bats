#!/usr/bin/env bats
# The kernel test's plumbing, against the stand-in driver.
# shellcheck disable=SC2030,SC2031,SC2154 # Each test is a subshell; helpers.bash sets $stdout.
load ../helpers
load ../standin/standin

setup() {
  sandbox
  standin_gcc compilers 12.3.0
  standin_toolkit toolkits/a 12.4.1
  standin_driver
  export CUDAENV_SEARCH=$WORK/toolkits PATH=$WORK/compilers:$PATH
  eval "$(cudaenv init bash)"
}

stages() { json '[.verify // . | .result, .stages[].result] | join(" ")' "$1"; }

# A failed test names its cause and leaves the shell as it was.
fails_with() {
  local before status=0
  before=$(env)
  cudaenv use 12.4 --driver any >out 2>&1 || status=$?
  output=$(<out)
  equal "$status" 1
  says "$@"
  equal "$(env)" "$before"
}

@test "a TMPDIR that is gone is no fault of the stack's" {
  TMPDIR=$WORK/of-an-old-job exits 0 cudaenv use 12.4 --require-gpu --json
  stages "passed passed passed passed"
}

@test "it passes when the kernels match the CPU on every GPU" {
  STANDIN_GPUS="75 90" exits 0 cudaenv use 12.4 --require-gpu --json
  stages "passed passed passed passed"
  says "Stand-in 0 and Stand-in 1"
  grep -q -- -arch=sm_75 nvcc.log
  grep -q -- -arch=sm_90 nvcc.log
}

@test "a GPU newer than the toolkit gets PTX" {
  STANDIN_GPUS=120 exits 0 cudaenv use 12.4
  grep -q -- "-ptx -arch=compute_90" nvcc.log
  says ptx-jit
}

@test "with no GPU it switches, and says that nothing was launched" {
  export STANDIN_FAULT=no-device
  exits 0 cudaenv use 12.4 --json
  stages "skipped passed passed skipped"
  exits 4 cudaenv use 12.4 --require-gpu
  cudaenv use 12.4 >out
  grep -q "nothing was launched" out
  equal "$CUDAENV_CUDA" 12.4.1
  exits 4 cudaenv verify
}

@test "wrong output fails" { STANDIN_FAULT=wrong-output fails_with "wrong output"; }
@test "a launch that does nothing fails" { STANDIN_FAULT=does-nothing fails_with "wrong output"; }
@test "a launch error fails" { STANDIN_FAULT=launch-error fails_with "error 719"; }
@test "a crash fails" { STANDIN_FAULT=crash fails_with "crashed (Aborted) while launching"; }
@test "a driver that exits with 0 fails" { STANDIN_FAULT=quits fails_with "while launching"; }
@test "a hang fails" { STANDIN_FAULT=hang CUDAENV_TIMEOUT=2 fails_with "timed out after 2 s"; }
@test "an old driver fails" { STANDIN_CUDA=11040 fails_with "too old" 11.4; }
@test "a mismatched driver fails" { STANDIN_FAULT=mismatch fails_with "kernel module"; }
@test "a missing fabric manager is named" { STANDIN_FAULT=no-fabric fails_with "error 802" nvidia-fabricmanager; }
@test "code of another compiler fails" { STANDIN_FAULT=other-compiler fails_with "CUDA 12.5, not 12.4"; }
@test "a runtime that loses memory fails" { STANDIN_FAULT=cudart fails_with "changed the memory"; }

@test "one bad GPU of two fails" {
  STANDIN_GPUS="80 86" STANDIN_FAULT=second-gpu-wrong fails_with "on GPU 1"
}

@test "an old driver is refused before any test" {
  STANDIN_CUDA=11040 exits 1 cudaenv use 12.4
  says "needs driver 525.60.13 or newer, not 470"
}

@test "compiling is cached, and launching never is" {
  exits 0 cudaenv use 12.4
  rm nvcc.log
  exits 0 cudaenv use 12.4
  says "(cached)"
  [[ ! -e nvcc.log ]]
  STANDIN_FAULT=wrong-output fails_with "wrong output"
}

@test "a damaged cache is compiled again" {
  exits 0 cudaenv use 12.4
  truncate -s 5 "$CUDAENV_HOME"/cache/kernels/*/*
  exits 0 cudaenv use 12.4 --require-gpu
  never_says "(cached)"
}

@test "an nvcc damaged after a pass is not hidden by the cache" {
  exits 0 cudaenv use 12.4
  printf '#!/bin/sh\necho "cicc: not found" >&2; exit 127\n' >toolkits/a/bin/nvcc
  fails_with "compile stage" "cicc: not found"
}

@test "an nvcc that makes nothing fails" {
  printf '#!/bin/sh\n' >toolkits/a/bin/nvcc
  fails_with "made no GPU code"
}

@test "a damaged, missing or misnamed runtime fails" {
  truncate -s 100 toolkits/a/lib64/libcudart.so.12.4.1
  fails_with "libraries stage" libcudart.so.12
  standin_library toolkits/a/lib64 libcudart.so.12 libcudart.so.12.4.1 12060
  fails_with "reports version 12.6, not 12.4"
  cp "$(standin_runtime other 11.8.89 && echo other/libcudart.so.11.8.89)" toolkits/a/lib64/libcudart.so.12.4.1
  fails_with "is really libcudart.so.11.0"
  rm toolkits/a/lib64/libcudart*
  fails_with "has no libcudart"
}

@test "a library that comes from outside the stack fails" {
  standin_library outside libcublasLt.so.12 libcublasLt.so.12 0
  cc -shared -o toolkits/a/lib64/libcublas.so.12 -Wl,--no-as-needed outside/libcublasLt.so.12
  LD_LIBRARY_PATH+=:$WORK/outside
  fails_with "libcublasLt.so.12 was loaded from outside the stack"
}

@test "--no-verify runs nothing and claims nothing" {
  STANDIN_FAULT=crash exits 0 cudaenv use 12.4 --no-verify --json
  stages skipped
  [[ ! -e nvcc.log ]]
}

@test "exec --verify stops its command on a failure" {
  exits 0 cudaenv exec 12.4 --verify -- echo ran
  equal "$stdout" ran
  STANDIN_FAULT=wrong-output exits 125 cudaenv exec 12.4 --verify -- echo ran
  equal "$stdout" ""
}

@test "verify --full checks cuBLAS, cuDNN and NCCL against the CPU" {
  cudaenv use 12.4
  exits 0 cudaenv verify --full --json
  stages "passed passed passed passed skipped skipped skipped"
  standin_library toolkits/a/lib64 libcublas.so.12 libcublas.so.12 0
  standin_library toolkits/a/lib64 libcudnn.so.9 libcudnn.so.9.1.0 90100
  standin_library toolkits/a/lib64 libnccl.so.2 libnccl.so.2.21.5 22105
  export STANDIN_GPUS="80 86"
  cudaenv use 12.4
  exits 0 cudaenv verify --full --json
  stages "passed passed passed passed passed passed passed"
  for library in cublas cudnn nccl; do
    STANDIN_FAULT=$library exits 1 cudaenv verify --full
    says "at its $library stage" "wrong output"
  done
  STANDIN_FAULT=no-device exits 4 cudaenv verify --full --json
  stages "skipped passed passed skipped skipped skipped skipped"
}

@test "a cuda-compat that does not suit is named, and dropping its folder is the cure" {
  mkdir compat
  cp -L "$BUILD_DIR/standin/libcuda.so.1" compat
  for fault in compat mismatch; do
    LD_LIBRARY_PATH=$WORK/compat STANDIN_FAULT=$fault fails_with "$WORK/compat/libcuda.so.1" "off LD_LIBRARY_PATH"
    never_says reboot
  done
}

@test "the kernels are compiled for the GPUs of the host flags" {
  export STANDIN_FAULT=no-device
  cudaenv use 12.4 --gpu H100 >out
  grep -q "made .*_90 *$" out
  exits 4 cudaenv verify
  says "_90 (cached)"
  echo '{"format": 1, "gpus": [{"sm": 80}, {"sm": 89}]}' >node.json
  exits 0 cudaenv exec 12.4 --host node.json --verify -- true
  equal "$(grep -o -- '-cubin -arch=[a-z_0-9]*' nvcc.log | cut -d= -f2 | xargs)" "sm_90 sm_80 sm_89"
  STANDIN_FAULT='' exits 0 cudaenv use 12.4 --gpu H100 --require-gpu
  says "_75 and " "_90"
}

@test "verify --full tests cuBLAS in a stack with no compiler" {
  rm toolkits/a/bin/nvcc
  standin_library toolkits/a/lib64 libcublas.so.12 libcublas.so.12 0
  cudaenv use 12.4
  exits 4 cudaenv verify --full --json
  stages "skipped passed skipped skipped passed skipped skipped"
  STANDIN_FAULT=cublas exits 1 cudaenv verify --full
  says "at its cublas stage" "wrong output"
  STANDIN_FAULT=mismatch exits 1 cudaenv verify --full
  says "kernel module"
}

@test "a kernel cache that cannot be written fails nothing" {
  cudaenv use 12.4 --no-verify
  mkdir -p "$CUDAENV_HOME/cache"
  touch "$CUDAENV_HOME/cache/kernels"
  exits 0 cudaenv verify
}

is_running() { [[ $(ps -o stat= -p "$1") == [^Z]* ]]; }

# An nvcc that leaves a temporary file, and waits for a part of its own that does not end when asked.
stalling_nvcc() {
  mkdir tmp
  export TMPDIR=$WORK/tmp
  cat >toolkits/a/bin/nvcc <<EOF
#!/bin/sh
touch "\$TMPDIR/tmpxft_1"
sh -c 'trap "" TERM; echo \$PPID \$\$ >"$WORK/pids"; exec sleep 60' &
wait
EOF
}

leaves_nothing() {
  local nvcc part
  read -r nvcc part <pids
  if is_running "$nvcc" || is_running "$part"; then fail "nvcc or its part still runs"; fi
  equal "$(ls -A tmp)" ""
}

@test "an interrupt leaves no folder and no compiler, and ends cudaenv by that signal" {
  stalling_nvcc
  for signal in INT TERM HUP; do
    rm -f pids
    env --default-signal cudaenv use 12.4 3>&- &
    for _ in {1..400}; do [[ -s pids ]] || sleep 0.05; done
    kill "-$signal" $!
    status=0
    wait $! || status=$?
    equal "$(kill -l "$status")" "$signal"
    leaves_nothing
  done
}

@test "a compiler that runs out of time is ended with all its parts" {
  stalling_nvcc
  CUDAENV_TIMEOUT=2 fails_with "nvcc timed out after 2 s"
  leaves_nothing
}

@test "an interrupt ends a launch that hangs" {
  STANDIN_LOG=$WORK/log STANDIN_FAULT=hang env cudaenv use 12.4 3>&- &
  for _ in {1..400}; do grep -qs launch log || sleep 0.05; done
  kill $!
  wait $! || true
  if is_running "$(awk '$1 == "start" { pid = $2 } END { print pid }' log)"; then fail "the probe still runs"; fi
}
