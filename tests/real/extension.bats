#!/usr/bin/env bats
# Real torch, JAX, CuPy and CMake build with, or find, the stack that `use` chose.
# shellcheck disable=SC2016,SC2030,SC2031,SC2034,SC2154 # Inner shells, subshells and helpers share variables.

load ../helpers
load environments

setup() {
  sandbox
  venv=$(real_wheels torch)
  CUDAENV_SEARCH=$(real_prefix cuda-13.0):$(real_prefix cuda-13.2)
  CUDAENV_SEARCH+=:$(real_prefix cuda-12.4):$(real_prefix cuda-10.2)
  export CUDAENV_SEARCH CUDA_VISIBLE_DEVICES='' PYTHONDONTWRITEBYTECODE=1 MAX_JOBS=1
  cp -r "$SOURCE_DIR"/tests/extension/* .
}

# in_venv CODE: runs it in a shell that has the hook, with $venv active.
in_venv() {
  bash -ec 'source "$1/bin/activate"; eval "$(cudaenv init bash)"; eval "$2"' - "$venv" "$1"
}

# No CUDA 13.0 or 13.2 takes GCC 16.
too_new_gcc_first() {
  PATH=$(real_prefix gcc-16)/bin:$PATH
  exits 1 "$(real_prefix cuda-13.0)/bin/nvcc" -c cmake/targets.cu
  says 'unsupported GNU version'
}

@test "setup.py builds an extension that imports, with a too-new GCC first on PATH" {
  too_new_gcc_first
  exits 0 in_venv 'cudaenv use --gpu "RTX 4090" >&2
    python setup.py build_ext --inplace >&2
    python report.py'
  json '[.nvcc, .headers, .targets]' '[[13,0],13000,[890]]'
  json '.gcc == .nvcc_gcc and .gcc < 16' true
}

@test "a JIT build is redone after a switch, and reused after the switch back" {
  too_new_gcc_first
  exits 0 in_venv 'cudaenv use 13.0 --gpu 8.6 >&2; python report.py jit
    cudaenv use 13.2 --gpu 8.6 >&2; python report.py jit
    touch switched
    cudaenv use 13.0 --gpu 8.6 >&2; python report.py jit'
  json '[.nvcc, .headers, .gcc < 16, .targets]' '[[13,0],13000,true,[860]]
[[13,2],13020,true,[860]]
[[13,0],13000,true,[860]]'
  equal "$(find "$CUDAENV_HOME/torch_extensions" -name '*.so' -newer switched)" ""
}

@test "import torch works, with its own libraries, under every stack" {
  local code='import torch; print(torch.ones(2).sum().item(), "/shims/" in open("/proc/self/maps").read())'
  for venv in "$venv" "$(real_wheels torch-1.8)"; do
    for cuda in 10.2 12.4 13.0 13.2; do
      exits 0 in_venv "cudaenv use $cuda --no-verify >&2
        LD_DEBUG=libs LD_DEBUG_OUTPUT=loader python -c '$code'"
      equal "$stdout" "2.0 False"
      equal "$(grep -h 'calling init: .*/shims/' loader.*)" ""
    done
  done
}

@test "torch takes the targets for the compute nodes' GPUs, even for one that it does not know" {
  echo '{"format": 1, "gpus": [{"name": "T4", "sm": 75}]}' >t4.json
  echo '{"format": 1, "gpus": [{"name": "L4", "sm": 89}, {"name": "next", "sm": 130}]}' >mixed.json
  exits 0 in_venv 'cudaenv use 13.0 --no-verify --host t4.json --host mixed.json >&2
    echo "$TORCH_CUDA_ARCH_LIST"
    python -c "from torch.utils.cpp_extension import _get_cuda_arch_flags as f; print(*f())" >flags
    nvcc $(<flags) cmake/targets.cu && ./a.out'
  equal "$stdout" $'7.5;8.9;12.1+PTX\nnvcc 13.0: 750 890 1210'
  venv=$(real_wheels torch-1.8)
  exits 0 in_venv 'cudaenv use 12.4 --no-verify --gpu H100 >&2
    python -c "from torch.utils.cpp_extension import _get_cuda_arch_flags as f; print(*f())" | tail -n 1'
  equal "$stdout" '-gencode=arch=compute_86,code=compute_86 -gencode=arch=compute_86,code=sm_86'
}

@test "with no GPU to ask, torch gets its own targets, as far as nvcc knows them" {
  exits 0 in_venv 'cudaenv exec 13.0 -- printenv TORCH_CUDA_ARCH_LIST
    cudaenv exec 12.4 -- printenv TORCH_CUDA_ARCH_LIST'
  equal "$stdout" $'7.5;8.0;8.6;9.0;10.0;12.0\n7.5;8.0;8.6;9.0'
}

@test "CMake takes the targets and the host compiler" {
  too_new_gcc_first
  exits 0 in_venv 'cudaenv use 12.4 --no-verify --gpu V100 --gpu "RTX 5090" >&2
    cmake -S cmake -B out >&2 && cmake --build out >&2 && out/targets'
  equal "$stdout" 'nvcc 12.4: 700 900'
}

@test "nodes with different GPUs do not share JIT builds" {
  exits 0 in_venv 'for gpu in T4 A100 T4; do
      cudaenv exec 13.0 --gpu "$gpu" -- printenv TORCH_EXTENSIONS_DIR
    done'
  equal "$(sort -u <<<"$stdout" | wc -l)" 2
}

@test "what the user has set stays" {
  export TORCH_CUDA_ARCH_LIST=9.0a CUDAARCHS=80-real TORCH_EXTENSIONS_DIR=/mine XLA_FLAGS=--mine
  exits 0 bash -ec 'eval "$(cudaenv init bash)"
    for stack in "13.0 --no-verify --gpu T4" "12.4 --no-verify --gpu T4" system; do
      eval "cudaenv use $stack" >&2
      echo "$TORCH_CUDA_ARCH_LIST $CUDAARCHS $TORCH_EXTENSIONS_DIR $XLA_FLAGS"
    done'
  equal "$(uniq -c <<<"$stdout" | xargs)" '3 9.0a 80-real /mine --mine'
}

@test "XLA takes its flag, which leads to libdevice, from a home with a space too" {
  export CUDAENV_HOME="$WORK/my state"
  for libs in auto never; do
    exits 0 cudaenv exec 13.0 --libs "$libs" -- printenv XLA_FLAGS
    [[ -f $(xargs <<<"${stdout#*=}")/nvvm/libdevice/libdevice.10.bc ]]
  done
  XLA_FLAGS=$stdout JAX_PLATFORMS=cpu exits 0 "$venv/bin/python" -c 'import jax; print(jax.numpy.ones(2).sum())'
  equal "$stdout" 2.0
}

@test "CuPy compiles with the toolkit's NVRTC and headers" {
  WHEELS["cupy"]="/usr/bin/python3 cupy-cuda12x==13.6.0"
  venv=$(real_wheels cupy)
  exits 0 in_venv 'cudaenv use --no-verify >&2
    python - <<EOF
import os, cupy
from cupy.cuda import nvrtc
source = "#include <cuda_fp16.h>\n__global__ void one(__half *x) { *x = 1; }"
program = nvrtc.createProgram(source, "one.cu", [], [])
nvrtc.compileProgram(program, ["-I" + cupy.cuda.get_cuda_path() + "/include"])
print(cupy.cuda.get_cuda_path() == os.environ["CUDAENV_SHIM"], nvrtc.getVersion(), b".entry" in nvrtc.getPTX(program))
EOF'
  equal "$stdout" 'True (12, 4) True'
}
