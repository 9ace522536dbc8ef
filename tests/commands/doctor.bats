#!/usr/bin/env bats
# doctor's findings, on stand-in toolkits, frameworks and drivers.
# shellcheck disable=SC2030,SC2031,SC2153,SC2154 # Each test keeps its variables to itself; helpers set $SITE and $stdout.

load ../helpers
load ../doctor/helpers
load ../doctor/standins

@test "a missing CUDA is one finding, with a fix that depends on what is on disk" {
  toolkit cuda 10.0.130 10.0
  library cuda/lib64/libcublas.so.10.0 @
  for name in a b c; do program "apps/$name" cuda/lib64/libcublas.so.10.0 cuda/lib64/libcudart.so; done
  exits 1 cudaenv doctor --json apps
  finds error:missing-library
  blames "$WORK/apps/a" a libcudart.so.10.0
  says "a library of CUDA 10.0" "apps/b and $WORK/apps/c" "cudaenv install cuda=10.0 && cudaenv use cuda=10.0"
  CUDAENV_SEARCH=$WORK/cuda exits 1 cudaenv doctor apps
  says $'has it\n  run:  eval "$(cudaenv env cuda=10.0'
  never_says "cudaenv use"
  exits 1 cudaenv doctor apps/a --driver 390.46
  says "no such stack suits this machine"
  LD_LIBRARY_PATH=$WORK/cuda/lib64 exits 0 cudaenv doctor apps
  says "no problem found"
}

@test "cuDNN and NCCL are named when missing, renamed or too old" {
  library lib/libcudnn.so.8 @
  library lib/libnccl.so.2 +ncclSend
  library libuser.so lib/libcudnn.so.8 lib/libnccl.so.2 =ncclCommRegister
  exits 1 cudaenv doctor --json libuser.so
  says "a library of cuDNN 8" "a library of NCCL 2"
  export LD_LIBRARY_PATH=$WORK/lib
  exits 1 cudaenv doctor --json libuser.so
  finds error:nccl-mismatch
  says "lacks ncclCommRegister" "NCCL 2.19 or newer"
  library lib/libcudnn.so.9 @ && ln -sf libcudnn.so.9 lib/libcudnn.so.8
  exits 1 cudaenv doctor --json libuser.so
  finds error:cudnn-mismatch
}

@test "two minors of one major share a process, and two majors do not" {
  library lib/libcudart.so.11.0 @
  library lib/libnvrtc.so.11.1 @
  library lib/libcupti.so.11.7 @
  library lib/libcublas.so.12 @
  library lib/libhelper.so lib/libcublas.so.12
  program fine lib/libcudart.so.11.0 lib/libnvrtc.so.11.1 lib/libcupti.so.11.7
  program mixed lib/libcudart.so.11.0 lib/libhelper.so
  export LD_LIBRARY_PATH=$WORK/lib
  exits 0 cudaenv doctor fine
  exits 1 cudaenv doctor --json mixed
  finds error:mixed-cuda
  blames "$WORK/lib/libhelper.so" mixed libhelper.so libcublas.so.12
}

@test "an old libstdc++ and an old glibc are named" {
  echo 'GLIBCXX_3.4.29 {}; GLIBCXX_3.4.30 { *; };' >new.map
  echo 'GLIBCXX_3.4.21 { *; };' >old.map
  library new/libstdc++.so.6 +feature -Wl,--version-script=new.map
  library conda/lib/libstdc++.so.6 +other -Wl,--version-script=old.map
  mkdir conda/conda-meta
  library libuser.so =feature new/libstdc++.so.6 "$RUNPATH,\$ORIGIN/conda/lib"
  exits 1 cudaenv doctor --json libuser.so
  finds error:libstdcxx
  says "GLIBCXX_3.4.30" "GCC 12.1" "'libstdcxx-ng>=12.1'"
  library librandom.so =getrandom
  exits 1 cudaenv doctor --json librandom.so --glibc 2.17
  finds error:glibc
  says "needs glibc 2.25"
  exits 0 cudaenv doctor librandom.so --glibc 2.25
}

@test "a binary's needs are checked against the driver" {
  library lib/libcudart.so.12 @
  library driver/libcuda.so.1 +cuInit
  program app lib/libcudart.so.12 driver/libcuda.so.1
  export LD_LIBRARY_PATH=$WORK/lib
  exits 1 cudaenv doctor --json app
  finds error:no-driver
  exits 1 cudaenv doctor --json app --driver 470.82
  finds error:driver-too-old
  says "needs driver 525" "up to 11.4" "cudaenv use cuda=11."
  exits 0 cudaenv doctor app --driver 525.85
}

@test "doctor and solve agree on the drivers that a GPU has" {
  local status gpu driver
  while read -r status gpu driver; do
    exits "$status" cudaenv solve cuda --gpu "$gpu" --driver "$driver"
    exits "$status" cudaenv doctor --gpu "$gpu" --driver "$driver"
  done <<'END'
0 V100 582.16
1 V100 590.44
0 K80 474.44
1 K80 495.29
0 H100 520.56
1 H100 515.65
END
}

@test "the interpreter and the framework count as loaded, and nothing is run" {
  torch 1.6.0 "'10.2'"
  extension "$SITE/ops/ops.cpython-38-x86_64-linux-gnu.so"
  exits 0 cudaenv doctor env
  says "torch 1.6.0 for CUDA 10.2" "no problem found"
  exits 0 cudaenv doctor "$SITE"/ops/*.so
  says "import torch"
  extension elsewhere/ops.so
  exits 1 cudaenv doctor elsewhere/ops.so
  says "activate the Python environment"
  exits 0 cudaenv doctor elsewhere/ops.so env
  [ ! -e was-run ]
}

@test "a project's own environment is checked as one, and serves the project's extensions" {
  torch 1.6.0 "'10.2'"
  library "$BATS_TEST_TMPDIR/libmpi.so.40"
  library "$SITE/plugins/libtransport.so" "$BATS_TEST_TMPDIR/libmpi.so.40"
  extension build/ops.so
  exits 0 cudaenv doctor --json .
  finds
  extension build/ops.so =_ZN2at4goneEv
  exits 1 cudaenv doctor --json .
  finds error:framework-abi
}

@test "an extension must link the parts of torch that it calls" {
  torch 1.6.0 "'10.2'"
  library "$SITE/ancient.so" +PyInit_ancient =_ZN3c104WarnEv
  exits 1 cudaenv doctor --json env
  finds error:framework-abi
  rm "$SITE/torch/lib/libtorch_global_deps.so"
  exits 0 cudaenv doctor env
}

@test "a stale package is named by its distribution, and the other ABI is told apart" {
  torch 2.4.0 "'12.1'"
  extension "$SITE/flash_attn_2_cuda.so" =_ZN3c105ErrorENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE
  extension "$SITE/mmcv/_ext.so" =_ZN2at4goneEv
  extension "$SITE/mmcv/_more.so" =_ZN2at4goneEv
  mkdir "$SITE/flash_attn-2.6.dist-info"
  echo 'flash_attn_2_cuda.so,,' >"$SITE/flash_attn-2.6.dist-info/RECORD"
  exits 1 cudaenv doctor --json env
  finds error:cxx11-abi error:framework-abi
  says "rebuild flash-attn for torch 2.4.0 with -D_GLIBCXX_USE_CXX11_ABI=0" "at::gone()" "_more.so"
}

@test "only the JIT cache that this torch reads is checked" {
  library old/libcudart.so.10.0 @
  torch 1.5.1 "'10.2'"
  export TMPDIR=$WORK/tmp
  extension tmp/torch_extensions/sru/sru.so old/libcudart.so.10.0
  exits 1 cudaenv doctor env
  says "rm -r $WORK/tmp/torch_extensions/sru"
  torch 1.12.0 "'10.2'"
  extension home/.cache/torch_extensions/py37_cu102/sru/sru.so old/libcudart.so.10.0
  exits 0 cudaenv doctor env
  mv home/.cache/torch_extensions/py3{7,8}_cu102
  exits 1 cudaenv doctor env
  mv home/.cache/torch_extensions/py38_cu102 "my cache"
  TORCH_EXTENSIONS_DIR="my cache" exits 1 cudaenv doctor env
  says "rm -r '$WORK/my cache/sru'"
}

@test "a project's own files are never taken for torch's cache" {
  library old/libcudart.so.10.0 @
  torch 1.12.0 "'10.2'"
  local file
  for file in app/torch_extensions/ops/ops_cuda.cpython-38-x86_64-linux-gnu.so app/torch_extensions/ops/ops.so \
    app/ops/ops_cuda.so "env/lib/python$PYTHON/site-packages/torch_extensions/ops/_C.so"; do
    extension "$file" old/libcudart.so.10.0
    touch "${file%/*}/ops.cu"
    VIRTUAL_ENV=$WORK/env TORCH_EXTENSIONS_DIR=$WORK/app exits 1 cudaenv doctor "$file" --json
    never_says "rm " "cached build"
    rm "$file"
  done
}

@test "a stale build among its sources loses only what was compiled" {
  library old/libcudart.so.10.0 @
  torch 1.12.0 "'10.2'"
  local folder
  for folder in app/ops app/ops/0123abcd-a100; do
    extension "$folder/ops.so" old/libcudart.so.10.0
    touch "$folder"/{ops.cu,main.cpp,ops.cuda.o,main.o,'my op.o',prebuilt.o}
    printf '%s\n' 'cflags = -DTORCH_EXTENSION_NAME=ops' 'ldflags = -shared prebuilt.o' \
      'build main.o: compile main.cpp' 'build ops.cuda.o: cuda_compile ops.cu' "build my\$ op.o: compile x.c" >"$folder/build.ninja"
    TORCH_EXTENSIONS_DIR=$WORK/app exits 1 cudaenv doctor env --json
    exits 0 sh -ec "$(jq -r '.findings[0].commands[0]' <<<"$stdout")"
    equal "$(cd "$folder" && echo *)" "build.ninja main.cpp ops.cu prebuilt.o"
  done
}

@test "optional libraries of an environment raise no alarm" {
  torch 2.1.0 "'12.1'"
  library away/libmpi.so.40
  library away/libcudart.so.11.0 @
  library "$SITE/nvidia/cuda_runtime/lib/libcudart.so.12" @
  library "$SITE/plugins/libtransport.so" away/libmpi.so.40
  library "$SITE/quantize/libquantize_cuda118.so" away/libcudart.so.11.0
  library "$SITE/quantize/libquantize_cuda121.so" "$SITE/nvidia/cuda_runtime/lib/libcudart.so.12"
  exits 0 cudaenv doctor --json env
  finds
  json '.passed_over[]' "$SITE/plugins/libtransport.so"
  never_says "Passed over"
  rm "$SITE/quantize/libquantize_cuda121.so"
  exits 1 cudaenv doctor env
}

@test "a package that counts on torch for CUDA's libraries gets torch's" {
  library env/own/libcusparse.so.12 @
  library newer/libnvJitLink.so.13 @
  library newer/libcusparse.so.12 @ newer/libnvJitLink.so.13 "$RUNPATH,\$ORIGIN"
  torch 2.5.1 "'12.4'" env/own/libcusparse.so.12 "$RUNPATH,$WORK/env/own"
  library "$SITE/nvidia/cuda_runtime/lib/libcudart.so.12" @
  library "$SITE/quantize/libops.so" newer/libcusparse.so.12 "$SITE"/nvidia/*/lib/* "$RUNPATH,$WORK/newer"
  exits 0 cudaenv doctor env
  rm -r "$SITE/torch"
  exits 1 cudaenv doctor --json env
  finds error:mixed-cuda
}

@test "a copy on LD_LIBRARY_PATH that hides a wheel's own is named" {
  local wheel=env/lib/python3.8/site-packages/nvidia/nvjitlink/lib
  library $wheel/libnvJitLink.so.12 +__nvJitLinkCreate_12_1 +__nvJitLinkCreate_12_4 @
  library toolkit/libnvJitLink.so.12 +__nvJitLinkCreate_12_1 @
  library $wheel/libcusparse.so.12 =__nvJitLinkCreate_12_4 $wheel/libnvJitLink.so.12 "$RUNPATH,\$ORIGIN"
  torch 2.5.1 "'12.4'" $wheel/libcusparse.so.12 "$RUNPATH,$WORK/$wheel"
  exits 0 cudaenv doctor env
  LD_LIBRARY_PATH=$WORK/toolkit:/opt/other exits 1 cudaenv doctor --json env
  finds error:mixed-cuda
  blames "$WORK/toolkit/libnvJitLink.so.12" _C.so libcusparse.so.12 libnvJitLink.so.12
  says "of CUDA 12.4" "export LD_LIBRARY_PATH=/opt/other"
  cp $wheel/libnvJitLink.so.12 toolkit
  LD_LIBRARY_PATH=$WORK/toolkit exits 0 cudaenv doctor --json env
  finds
}

@test "an environment that was activated after use is overridden by the shim" {
  torch 2.5.1 "'12.4'"
  library "$SITE/nvidia/cublas/lib/libcublas.so.12" +cublasCreate @
  toolkit cuda 12.4.1 12
  library cuda/lib64/libcublas.so.12 @
  export CUDAENV_SEARCH=$WORK/cuda
  eval "$(cudaenv env 12.4)"
  export VIRTUAL_ENV=$WORK/env
  exits 0 cudaenv doctor --json --driver 550.54
  finds warning:mixed-cuda
  blames "$CUDAENV_SHIM/lib64/libcublas.so.12"
  says "the active stack's" "cudaenv use cuda=12.4.1 --libs never"
  eval "$(cudaenv env 12.4.1 --libs always)"
  exits 0 cudaenv doctor --json --driver 550.54
  finds
  eval "$(cudaenv env 12.4.1 --libs never)"
  exits 0 cudaenv doctor --json --driver 550.54
  finds
}

@test "a CPU build, and an extension for another CUDA" {
  torch 2.4.0+cpu None
  exits 0 cudaenv doctor --json env
  finds warning:cpu-only-build
  exits 1 cudaenv doctor --json env --gpu T4 --driver 470.82
  finds error:cpu-only-build
  says "pip install torch==2.4.0+cu118"
  torch 2.4.0+cu118 "'11.8'"
  mkdir "$SITE/torchvision"
  echo "__version__ = '0.19.0+cu121'" >"$SITE/torchvision/version.py"
  exits 1 cudaenv doctor --json env
  finds error:toolkit-mismatch
  says "torchvision==0.19.0+cu118"
  # These two are what PyPI serves together.
  torch 2.14.1+cu130 "'13.0'"
  echo "__version__ = '0.29.2+cu132'" >"$SITE/torchvision/version.py"
  exits 0 cudaenv doctor --json env
  finds
}

@test "TensorFlow's libraries are looked for as it would open them" {
  local site=env/lib/python3.8/site-packages name
  mkdir -p $site/tensorflow-2.4.0.dist-info && echo 'version = 3.8.10' >env/pyvenv.cfg
  library $site/tensorflow/python/_pywrap_tensorflow_internal.so
  for name in cudart.so.11.0 cublas.so.11 cublasLt.so.11 cufft.so.10 curand.so.10 cusolver.so.11 cusparse.so.11 cudnn.so.8; do
    library cuda/lib$name
  done
  export LD_LIBRARY_PATH=$WORK/cuda
  exits 0 cudaenv doctor --json env
  finds warning:missing-library
  exits 1 cudaenv doctor --json env --gpu T4
  says "needs libcusolver.so.10" "cudaenv use tensorflow=2.4.0 cuda=11.0"
  exits 1 cudaenv doctor --json env --gpu H100 --driver 550.54
  says "does not suit this machine, so replace it with tensorflow 2."
  mv $site/tensorflow-2.{4,10}.0.dist-info
  mv cuda/libcudnn.so.8{,.0.5} && ln -s libcudnn.so.8.0.5 cuda/libcudnn.so.8
  exits 1 cudaenv doctor --json env --gpu T4
  finds error:cudnn-mismatch
  says "needs cuDNN 8.1"
}

@test "with nothing installed, bare doctor warns and says what it looked at" {
  exits 0 cudaenv doctor --json
  finds warning:no-driver warning:no-toolkit
  CUDA_HOME=/nowhere exits 1 cudaenv doctor --json --gpu T4
  finds error:no-driver error:no-toolkit
}

@test "libcuda is checked against the kernel module, and stubs are refused" {
  driver 550.90.07
  library lib/libcuda.so.1 +cuInit && mv lib/libcuda.so.{1,550.90.07} && ln -s libcuda.so.550.90.07 lib/libcuda.so.1
  export LD_LIBRARY_PATH=$WORK/lib
  exits 0 cudaenv doctor --gpu T4
  says "driver 550.90.07 supports CUDA up to 12.4"
  exits 1 cudaenv doctor --json --gpu "RTX 5090"
  finds_errors driver-too-old
  library cuda/stubs/libcuda.so
  LD_LIBRARY_PATH=$WORK/cuda/stubs:$WORK/lib exits 1 cudaenv doctor --json --gpu T4
  finds_errors driver-mismatch
  says "stubs" "export LD_LIBRARY_PATH=$WORK/lib"
  driver 550.54.14
  exits 1 cudaenv doctor --json --gpu T4
  finds_errors driver-mismatch
  says "the kernel module is 550.54.14"
}

@test "nvcc is checked against GCC, the variables, the targets and the driver" {
  toolkit old 10.2.89 10.2
  toolkit new 13.0.2 13
  PATH=$WORK/old/bin:$PATH exits 1 cudaenv doctor --json --driver 535.104
  finds error:host-compiler
  says "cudaenv install cuda=10.2 gcc=8"
  export PATH=$WORK/new/bin:$PATH
  exits 0 cudaenv doctor --json --driver 580.95
  finds
  CUDA_HOME=$WORK/old LD_LIBRARY_PATH=$WORK/old/lib64 exits 0 cudaenv doctor --json --driver 580.95
  finds warning:mixed-cuda warning:toolkit-mismatch
  exits 1 cudaenv doctor --json --driver 535.104 --gpu V100
  finds error:driver-too-old error:arch-removed
  TORCH_CUDA_ARCH_LIST='8.0;9.0a 10.0+PTX' exits 0 cudaenv doctor --driver 580.95
  TORCH_CUDA_ARCH_LIST='6.1;8.0' exits 1 cudaenv doctor --json --driver 580.95
  finds error:arch-removed
}

@test "torch's builder is checked against the nvcc that it would run" {
  toolkit cuda 10.1.243 10.1
  export CUDA_HOME=$WORK/cuda
  torch 1.8.1 "'10.2'"
  exits 1 cudaenv doctor --json env
  finds error:nvcc-too-old
  torch 1.7.1 "'10.2'"
  exits 0 cudaenv doctor --json env
  finds warning:toolkit-mismatch
  torch 1.8.1+cu101 "'10.1'"
  exits 0 cudaenv doctor --json env
  finds
}

@test "--for turns what a binary needs into constraints" {
  library lib/libcudart.so.10.1 @
  library lib/libcublas.so.10 @
  library lib/libcudnn.so.7 @
  library lib/libnvJitLink.so.12 +__nvJitLinkCreate_12_4 @
  library lib/libown.so lib/libcudart.so.10.1
  program app lib/libcublas.so.10 lib/libcudnn.so.7 lib/libown.so "$RUNPATH,\$ORIGIN/lib"
  exits 0 cudaenv solve --json --for app
  json '[.packages[] | select(.name | startswith("cud")) | .version[:4]]' '["10.1","7.6."]'
  exits 1 cudaenv solve --for app cuda=10.2
  library liblinker.so =__nvJitLinkCreate_12_4 lib/libnvJitLink.so.12
  exits 1 cudaenv solve --for liblinker.so cuda=12.3
  exits 0 cudaenv solve --for liblinker.so cuda=12.6
  program plain
  exits 2 cudaenv solve --for plain
  says "does not show which CUDA it needs"
  exits 2 cudaenv solve --for missing
}
