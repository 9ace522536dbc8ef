#!/usr/bin/env bats
# A real torch wheel in a real venv, among real toolkits.
# shellcheck disable=SC2016 # The inner shell expands its own variables.

load ../helpers
load environments

setup() {
  sandbox
  # This wheel is built with CUDA 12.4. Nothing imports it, so it needs no dependencies.
  venv=$(real_wheels torch-2.5.1)
  matching=$(real_prefix cuda-12.4)
  CUDAENV_SEARCH=$(real_prefix cuda-13.2):$matching:$(real_prefix cuda-10.2)
  export CUDAENV_SEARCH
}

@test "a bare use picks the toolkit of the venv's torch, not the newest" {
  exits 0 cudaenv solve cuda --installed --json
  json '.packages[] | select(.name == "cuda").version[:4]' 13.2
  exits 0 bash -ec '
    source "$1/bin/activate"
    eval "$(cudaenv init bash)"
    cudaenv use --json >answer.json
    nvcc --version' - "$venv"
  says 'release 12.4'
  exits 0 cat answer.json
  json '.packages[0] | [.name, .version, .build]' '["torch","2.5.1","cu124"]'
  json '.packages[] | select(.name == "cuda").path' "$matching"
}

@test "the venv is found through PATH alone, and its freeze gives the same torch" {
  PATH=$venv/bin:$PATH exits 0 cudaenv solve --json
  json '.packages[0] | [.version, .build]' '["2.5.1","cu124"]'
  "$venv/bin/pip" freeze >frozen.txt
  exits 0 cudaenv solve -r - --json <frozen.txt
  json '.packages[0] | [.version, .build]' '["2.5.1","cu124"]'
}
