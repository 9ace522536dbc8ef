#!/usr/bin/env bats
# What earlier releases stored still opens. tests/released has a folder for each format, which
# never changes.
# shellcheck disable=SC2154
load ../helpers
load ../mirror/helpers
load ../standin/standin

setup() {
  sandbox_with_mirror
  RELEASED=$SOURCE_DIR/tests/released/format-1
  cp -r "$RELEASED"/{project,state} .
  find state -name '*.json' -exec sed -i "s|@WORK@|$WORK|" {} +
  standin_gcc compilers 12.3.0
  standin_toolkit toolkit 12.4.1
  standin_toolkit state/store/cuda-minimal-12.9.1-nvidia 12.9.1
  export PATH=$WORK/compilers:$PATH
}

@test "adopted folders, installations, the default and your own rows" {
  exits 0 cudaenv list --json
  json '[.installations[] | select(.name == "cuda") | .version, .origin]' '["12.9.1","installed","12.4.1","adopted"]'
  equal "$(cudaenv default)" cuda=12.4
  exits 0 cudaenv solve --gpu "Lab Card 9"
  says "Lab Card 9 (sm_89)" "on disk: $WORK/toolkit"
  exits 0 cudaenv uninstall 12.9
  equal "$(installed)" ""
}

@test "a pin file, a host profile and a lock file" {
  cd project
  exits 0 cudaenv solve --host host.json
  says "torch   2.4.1" "driver 535.104.05 and Tesla T4"
  jq '.arch = "x86_64" | .driver = null' host.json >node.json
  exits 0 cudaenv install --locked --host node.json
  says "CUDA 12.9.1 is already installed"
}

@test "a shim and its activation, in a shell that is still open" {
  CUDAENV_ACTIVATION=$(echo "$WORK"/state/activations/*) CUDAENV_SHIM=$(echo "$WORK"/state/shims/*) \
    exits 0 cudaenv current --json
  json '[.specs, .toolkit_cuda, .chosen_by]' '[["cuda=12.4"],"12.4.1","the command line"]'
}

@test "a catalog update, with the tables and columns that it had then" {
  tables today 3000.1 3.99
  local folder name columns
  folder=state/catalog/$(jq -r .tables state/catalog/current.json)
  mkdir "$folder"
  while read -r name columns; do
    awk -F '\t' -v columns="$columns" '/^#/ || !NF { next }
      !count { count = split(columns, wanted); for (i = 1; i <= NF; i++) place[$i] = i }
      { for (i = 1; i <= count; i++) printf "%s%s", $place[wanted[i]], i < count ? "\t" : "\n" }' \
      "today/$name" >"$folder/$name"
  done <"$RELEASED/columns.tsv"
  equal "$(newest_python)" 3.99
}
