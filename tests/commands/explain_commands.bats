# The commands that `explain` prints, and what it makes of this machine with --here.
# shellcheck disable=SC2154,SC2016 # `exits` sets $stdout; logs hold shell syntax as text.
load ../helpers
load ../mirror/helpers
load ../standin/standin

setup() {
  sandbox_with_mirror
  standin_gcc "$WORK/bin" 12.2.0
  export SHELL=/bin/bash PATH=$WORK/bin:$PATH
}

explains() { cudaenv explain --json "${@:2}" <<<"$1"; }

# follows COMMAND: runs the first finding's commands unedited, and then that one in the same shell.
follows() {
  local commands
  commands=$(jq -r '.findings[0].commands[]' <<<"$stdout")
  [[ $commands ]] || fail "no commands in:" "$stdout"
  exits 0 bash -ec "$commands"$'\n'"$1"
}

# Prints the findings of every test log that has commands, one line of JSON each.
findings_with_commands() {
  local log
  cat "$SOURCE_DIR"/tests/explain/{cases,stacks}.txt |
    awk '/^=== / { close(name); name = "case-" ++count; next } count { print >name }'
  for log in case-*; do cudaenv explain "$log" --json || true; done |
    jq -c '.findings[] | select(.commands != [])'
}

stand_in_torch() {
  local package=$WORK/venv/lib/python3.11/site-packages/torch
  mkdir -p "$package" venv/bin
  echo 'version = 3.11.2' >venv/pyvenv.cfg
  printf "__version__ = '%s'\ncuda = '%s'\n" "$1" "$2" >"$package/version.py"
  export VIRTUAL_ENV=$WORK/venv
}

@test "every command is whole shell, and every request to cudaenv in it solves" {
  findings_with_commands >findings
  (($(wc -l <findings) > 40))
  jq -r '.commands[]' findings | sort -u >commands
  bash -n commands
  if grep -wE 'VERSION|FRAMEWORK|FILE|NAME|X\.Y|[{<][a-z_]+[}>]' commands; then fail "a placeholder"; fi
  local request
  while read -r request; do
    exits 0 bash -c "cudaenv solve $request"
  done < <(sed -n 's/^cudaenv install \(.*\) --yes$/\1/p' commands)
}

@test "the commands for an old nvcc install a newer one and switch to it" {
  publish_cuda 12.9.1
  exits 1 explains "nvcc fatal   : Unsupported gpu architecture 'compute_120'"
  follows 'echo "now $CUDA_HOME"; cudaenv current'
  says "now $CUDAENV_HOME/" 12.9
}

@test "the commands for a missing library put it on the loader's path" {
  publish_cuda 12.9.1
  exits 1 explains "ImportError: libcudart.so.12: cannot open shared object file: No such file"
  follows 'ls "${LD_LIBRARY_PATH%%:*}"/'
  says libcudart.so.12
}

@test "the commands for XLA and Triton point them at a toolkit, and keep the user's flags" {
  standin_toolkit "$CUDAENV_SYSROOT/usr/local/cuda-12.9" 12.9.1
  touch "$CUDAENV_SYSROOT/usr/local/cuda-12.9/"{bin/ptxas,nvvm/libdevice/libdevice.10.bc}
  exits 1 explains "INTERNAL: libdevice not found at ./libdevice.10.bc"
  XLA_FLAGS=--mine follows 'echo "${XLA_FLAGS%%=*}"; ls "${XLA_FLAGS#*=}/nvvm/libdevice/"'
  says "--mine --xla_gpu_cuda_data_dir" libdevice.10.bc
  exits 1 explains "PTXASError: Internal Triton PTX codegen error
ptxas fatal   : Value 'sm_120' is not defined for option 'gpu-name'"
  follows 'realpath -e "$TRITON_PTXAS_PATH"'
  says cuda-12.9/bin/ptxas
}

@test "the command for a build with no targets names the log's GPU" {
  exits 1 explains "GPU 0: NVIDIA L40
    arch_list[-1] += '+PTX'
IndexError: list index out of range"
  follows 'printenv TORCH_CUDA_ARCH_LIST'
  equal "$stdout" 8.9
}

@test "the commands take a toolkit that is on disk" {
  standin_toolkit "$CUDAENV_SYSROOT/usr/local/cuda-12.4" 12.4.1
  local log="The detected CUDA version (11.7) mismatches the version that was used to compile PyTorch (12.4)."
  exits 1 explains "$log"
  follows 'nvcc --version'
  says "release 12.4"
  exits 1 explains "$log" --here
  json '.findings[0].commands | length' 1
  follows 'nvcc --version'
  says "release 12.4"
  exits 1 explains "nvcc fatal   : Unsupported gpu architecture 'compute_86'" --here
  follows 'nvcc --version'
  says "release 12.4"
  [[ ! -s $MIRROR/log ]]
}

@test "the refusal of our own nvcc without a toolkit is known, and its commands cure it" {
  standin_runtime "$WORK/runtime/lib64" 12.9.79
  cudaenv adopt "$WORK/runtime"
  exits 1 cudaenv exec cuda=12.9 -- nvcc -c a.cu
  exits 1 explains "$output"
  json '.findings[] | [.code, (.message | test("cudaenv.s nvcc"))]' '["no-toolkit",true]'
  publish_cuda 12.9.1
  follows 'nvcc -c a.cu'
}

@test "the refusals of our own nvcc without a GCC, and for a toolkit that is gone, are known" {
  standin_toolkit "$WORK/cuda" 10.2.89
  cudaenv adopt "$WORK/cuda"
  exits 1 cudaenv exec cuda=10.2 -- nvcc -c a.cu
  exits 1 explains "$output"
  json '.findings[] | [.code, .commands[0]]' '["host-compiler","cudaenv install cuda=10.2 gcc --yes"]'
  exits 1 cudaenv exec cuda=10.2 -- sh -c 'rm -r cuda; nvcc -c a.cu'
  exits 1 explains "$output"
  json '.findings[] | [.code, (.message | test("10.2.* is gone"))]' '["no-toolkit",true]'
}

@test "--here judges an unknown message by this machine and its environment" {
  stand_in_torch 1.10.2+cu102 10.2
  standin_driver
  export STANDIN_GPUS=86 STANDIN_CUDA=12040
  exits 0 explains "Segmentation fault (core dumped)"
  json .stack.packages '[]'
  exits 1 explains "Segmentation fault (core dumped)" --here
  json '[.findings[0].code, .stack.python, .stack.packages[0].cuda, .stack.gpus[0].sm]' \
    '["gpu-arch","3.11","10.2",86]'
  json '.findings[0].commands[-1] | test("pip install .*torch==")' true
}

@test "text from a log stays text in commands and on the terminal" {
  local bad log
  for bad in '$(touch ran)' '`touch ran`' ';touch ran' '&touch${IFS}ran' $'\e]0;ran\a' $'\xc2\x9b2J' '--index-url=x'; do
    while IFS= read -r log; do
      log=$(printf '%b' "$log")
      run cudaenv explain <<<"${log//@/"$bad"}"
      ((status < 2)) || fail "$output"
      if LC_ALL=C grep -P '[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]' <<<"$output"; then fail "a control code"; fi
      run explains "${log//@/"$bad"}"
      if jq -r '.findings[].commands[]' <<<"$output" | grep -E 'touch|ran|=x'; then fail "$log"; fi
    done <<'LOGS'
ImportError: /v/site-packages/a@/b.so: undefined symbol: _ZN3c104cuda3getEi
ImportError: libcudart.so.12@: cannot open shared object file
The detected CUDA version (11.7) mismatches the version that was used to compile PyTorch (12.4@).
tensorflow 2.10.1 requires numpy<2@, but you have numpy 2.1.0 which is incompatible.
tensorflow 2.10.1 requires @, but you have numpy 2.1.0 which is incompatible.
Python 3.11.4\ntorch 2.4.0+cu121@\ntorchvision@ 0.15.2\ntorch-scatter 2.1.2+pt21cu121@\nGPU 0: NVIDIA RTX 5090@
LOGS
  done
}
