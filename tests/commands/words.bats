#!/usr/bin/env bats
# Specs as people type them, and what a command that deletes makes of them.
# shellcheck disable=SC2154
load ../helpers

# stored NAME VERSION: a stand-in for a folder that `install` made.
stored() {
  local folder=$CUDAENV_HOME/store/$1-$2-nvidia library=${1/#cuda/cudart}
  mkdir -p "$folder/lib"
  touch "$folder/lib/lib$library.so.$2"
  ln -s "lib$library.so.$2" "$folder/lib/lib$library.so"
  jq -n --arg name "$1" --arg version "$2" \
    '{format: 1, $name, $version, source: "nvidia", files: [{name: "a", size: 1, sha256: ("0" * 64)}]}' \
    >"$folder/.cudaenv-install.json"
}

fill_store() {
  rm -rf "$CUDAENV_HOME"
  stored cuda 9.2.148 && stored cuda 11.8.0 && stored cuda 12.4.1 && stored cuda 12.8.1
  stored cudnn 8.9.7 && stored cudnn 9.1.0
}

folders() { find "$CUDAENV_HOME/store" -mindepth 1 -maxdepth 1 | sort; }

# removes STATUS 'NAME-VERSION...' WORD...: exactly those folders go, and each is listed.
removes() {
  local status=$1 expected=$2 before gone
  shift 2
  fill_store
  before=$(folders)
  exits "$status" cudaenv uninstall -y "$@"
  gone=$(comm -23 <(echo "$before") <(folders))
  equal "$*: $(xargs -r basename -s -nvidia <<<"$gone" | xargs)" "$*: $expected"
  equal "$(cut -d ' ' -f 2- <<<"$stdout" | sort)" "$gone"
}

# means 'SPEC...' WORD...
means() {
  local expected=$1
  shift
  exits 0 cudaenv pin --json "$@"
  json '.specs | join(" ")' "$expected"
}

@test "uninstall takes a name and its version as one spec" {
  removes 0 cuda-12.4.1 cuda 12.4
  removes 0 cuda-12.4.1 CUDA v12.4
  removes 0 cuda-12.4.1 nvcc = 12.4
  removes 0 cuda-12.4.1 cuda/12.4
  removes 0 cuda-12.4.1 cu124
  removes 0 cudnn-9.1.0 cudnn 9
  removes 0 'cuda-11.8.0 cuda-12.4.1' cuda 11.8 12.4
  removes 0 'cuda-12.4.1 cudnn-8.9.7' cudnn 8 cuda 12.4
  removes 0 'cuda-12.8.1 cuda-9.2.148' 'cuda<10' 'cuda>12.5'
  removes 0 'cudnn-8.9.7 cudnn-9.1.0' cudnn
}

@test "uninstall removes nothing when its words could mean more or less" {
  removes 1 '' cudnn 12.4
  removes 2 '' cudnn 8 9
  says 'write cudnn=9 or cuda=9'
  removes 2 '' 12.4 cuda
  removes 2 '' cuda cu124
  removes 2 '' cuda cuda-12.4.1-nvidia
  removes 2 '' cuda ''
  removes 2 '' cuda ' '
  removes 2 '' cuda ,
  removes 2 '' 'cuda>=12' 'cuda<12.5'
  says "'cuda>=12,<12.5'"
}

@test "uninstall keeps a toolkit into which a cuDNN was copied" {
  stored cuda 12.4.1
  stored cudnn 9.1.0
  stored cudnn 8.9.7
  mv "$CUDAENV_HOME"/store/cudnn-8.9.7-nvidia/lib/* "$CUDAENV_HOME/store/cuda-12.4.1-nvidia/lib"
  rm -r "$CUDAENV_HOME/store/cudnn-8.9.7-nvidia"
  exits 0 cudaenv uninstall -y cudnn
  exits 1 cudaenv uninstall -y cudnn
  says 'is a part of'
  equal "$(folders)" "$CUDAENV_HOME/store/cuda-12.4.1-nvidia"
}

@test "a version after a name is that package's, unless only CUDA has such a release" {
  means cudnn=9 cudnn 9
  means gcc=11 gcc 11
  means gcc=12.4 gcc 12.4
  means 'torch=2.4 cuda=12.1 python=3.10' torch 2.4 cuda 12.1 python 3.10
  means torch=2.4.1+cu121 torch 2.4.1+cu121
  means 'torch cuda=12.1' torch 12.1
  means 'cuda=11.8 gcc' gcc 11.8
  means 'cuda=12 cudnn' cudnn 12
  means 'torch=2.4 cuda=12.1' torch=2.4 12.1
  exits 2 cudaenv solve cudnn 12345678901
  says cudnn=12345678901
}

@test "the spellings of other tools are understood" {
  local word
  for word in cu124 cuda124 v12.4 cuda@12.4 cuda/12.4 CUDA/12.4 cuda:12.4 cuda-12.4 cuda=v12.4 $'cuda\xc2\xa012.4'; do
    means cuda=12.4 "$word"
  done
  means cuda=12 cu12
  means cuda=9.2 cu92
  means 'torch=2.4 cuda=12.1 python=3.10' torch=2.4 cu121 py310
  means 'gcc=11 python=3.8' gcc-11 cp38
  for word in 'torch=2.4 cuda=12.1' torch=2.4,cuda=12.1 'torch = 2.4, cuda 12.1'; do
    means 'torch=2.4 cuda=12.1' "$word"
  done
  means 'cuda>=11.8,<13' cuda '>=' 11.8, '<13'
  means 'cuda=10.2 gcc=8' gcc==8 cuda==10.2
  means 'torch==2.4 cuda==12.4' torch==2.4 cuda==12.4
}

@test "every command that takes specs reads them alike" {
  exits 0 cudaenv solve --json cudnn 9
  json '.packages[] | select(.name == "cudnn") | .version[:2]' 9.
  exits 0 cudaenv info --json cudnn 9.1.0
  json .versions '["9.1.0"]'
  exits 2 cudaenv info torch 12.1
  exits 1 cudaenv install --from nvidia --dry-run gcc 11
  says 'NVIDIA has no GCC'
  exits 1 cudaenv default cudnn 9
  says 'cudnn=9 is not installed'
}

@test "a file or a GPU among the specs is answered with a command that works" {
  echo torch==2.4.0 >'my requirements.txt'
  exits 2 cudaenv solve 'my requirements.txt' A100 --driver 550.54.14
  exits 0 bash -c "${stderr##*did you mean: }"
  says 2.4.0 sm_80 550.54.14
}

@test "a version that CUDA has too is the named package's, and a note says so" {
  exits 0 cudaenv solve cupy 12.2
  says "cupy    12.2.0" "12.2 is read as a release of cupy; for the toolkit, write cuda=12.2"
  exits 0 cudaenv solve cudnn 9
  never_says "read as"
}
