#!/usr/bin/env bats
# Each limit of docs/limits.md, passed by far, under a cap on memory and processor time.
# shellcheck disable=SC2154
load ../helpers

# A sanitizer reserves terabytes, so there only the time is capped.
capped() (
  ulimit -t 20
  [[ $BUILD_DIR == *sanitize ]] || ulimit -v "${CAP_KB:-300000}"
  exec cudaenv "$@"
)

# refused TEXT ARGUMENT...
refused() {
  exits 2 capped "${@:2}"
  says "$1"
  ((${#output} < 1000))
}

# repeat COUNT TEXT: printf's escapes work.
repeat() { awk -v count="$1" -v text="$2" 'BEGIN { for (i = 1; i <= count; i++) printf text, i }'; }

@test "no file is read past 16 MiB, nor a pin file past 16 KiB" {
  truncate -s 1T huge
  refused "limit of 16 MiB" solve -r huge
  refused "limit of 16 MiB" solve -r /dev/zero
  refused "limit of 16 MiB" solve -r - < <(yes torch)
  refused "limit of 16 MiB" solve 12 --host /dev/zero
  ln huge cudaenv.lock
  refused "limit of 16 MiB" install --locked
  ln huge .cuda-version
  refused "limit of 16 KiB" solve
  mkdir -p "$CUDAENV_HOME/repodata"
  ln huge "$CUDAENV_HOME/repodata/gpus.tsv"
  refused "limit of 16 MiB" solve 12
}

@test "dependency files are limited in lines, in bytes and in the length of a line" {
  head -c 16000000 < <(yes a) >lines
  refused "limit of 2000000 lines" solve -r lines
  repeat 15000 "#$(repeat 1000 x)\n" >comments
  for name in 1 2 3 4 5; do ln comments "$name"; done
  repeat 5 '-r %d\n' >includes
  refused "64 MiB in all" solve -r includes
  { printf 'jax['; head -c 8000000 /dev/zero | tr '\0' ,; } >long
  refused "long:1: the line is longer than the limit of 1 MiB" solve -r long
}

@test "includes are limited in depth and in number" {
  for name in {1..40}; do echo "-r $((name + 1))" >"$name"; done
  refused "nested more than 32 deep" solve -r 1
  touch empty{1..1100}
  repeat 1100 '-r empty%d\n' >files
  refused "more than 1000 files" solve -r files
  repeat 100000 '-r empty1\n' >again
  refused "more than 10000 lines include" solve -r again
}

@test "requirements, version limits, indexes, groups and markers are limited" {
  repeat 100000 'torch!=0.%d\n' >r.txt
  refused "more than 500 requirements" solve -r r.txt
  { printf 'torch>1'; repeat 100000 ',>1'; } >r.txt
  refused "more than 32 version limits" solve -r r.txt
  repeat 100000 '-f x%d\n' >r.txt
  refused "more than 100 indexes" solve -r r.txt
  { printf 'torch;'; repeat 10000 'os_name=="a" or '; } >r.txt
  refused "it is too long" solve -r r.txt
  { printf 'torch;'; repeat 10000 '('; } >r.txt
  refused "nested too deeply" solve -r r.txt
  { echo '[project.optional-dependencies]'; repeat 400 'e%d = ["torch"]\n'; } >p.toml
  refused "more than 64 extras" solve -r p.toml
}

@test "YAML and TOML are limited in depth and in entries" {
  { printf 'dependencies: '; repeat 1000000 '['; } >e.yml
  refused "nested more than 32 deep" solve -r e.yml
  { echo 'dependencies:'; repeat 100000 '- &a%d x\n'; } >e.yml
  refused "more than 64 anchors" solve -r e.yml
  { echo 'dependencies:'; repeat 1000000 '- a\n'; } >e.yml
  refused "more than 200000 entries" solve -r e.yml
  { printf 'a = '; repeat 100000 '['; } >p.toml
  refused "not valid TOML" solve -r p.toml
  repeat 1000000 'k%d = 1\n' >p.toml
  refused "limit of 200000 entries" solve -r p.toml
  { printf '[tool.poetry.dependencies]\ntorch = ['; repeat 20000 '{platform = "win32"},'; echo ']'; } >p.toml
  refused "more than 500 requirements" solve -r p.toml
}

@test "absurd nesting of any kind is refused, with its line" {
  { printf 'dependencies:\n'; repeat 50000 '- '; } >block.yml
  { printf 'a = '; repeat 50000 '{a='; } >tables.toml
  { repeat 50000 a.; echo 'a = 1'; } >keys.toml
  for file in ./*.yml ./*.toml; do
    exits 2 capped solve -r "$file"
    [[ $stderr =~ $file:[12]:.*(nested|long) ]] || fail "$stderr"
  done
}

@test "an alias bomb is refused" {
  echo 'a0: &a0 [pytorch]' >bomb.yml
  for i in {1..12}; do
    echo "a$i: &a$i [$(printf "*a$((i - 1)),%.0s" {1..9})]"
  done >>bomb.yml
  echo 'dependencies: *a12' >>bomb.yml
  refused aliases solve -r bomb.yml
}

@test "JSON, GPUs, tables and specs are limited" {
  { printf '['; repeat 5000000 '[],'; } >host.json
  refused "limit of 20000 entries" solve 12 --host host.json
  jq -n '{format: 1, gpus: [range(10; 300) | {sm: .}]}' >host.json
  refused "limit of 64 kinds of GPU" solve torch --host host.json
  refused "it is too long" solve "cuda$(repeat 10000 '>1,')"
  mkdir -p "$CUDAENV_HOME/repodata"
  { printf 'name\tsm\tsource\n'; repeat 1000000 'g%d\t86\tx\n'; } >"$CUDAENV_HOME/repodata/gpus.tsv"
  refused "limit of 200000 lines" solve 12
}

@test "a log has no limit, and takes little memory" {
  exits 1 capped explain < <(head -c 400M /dev/zero && echo 'CUDA driver version is insufficient for CUDA runtime version')
  says driver-too-old
}

@test "running out of memory is an error, not a crash" {
  [[ $BUILD_DIR != *sanitize ]] || skip "a sanitizer cannot run under a cap on memory"
  CAP_KB=40000 exits 3 capped solve -r /dev/zero
  says "error: out of memory"
}
