#!/usr/bin/env bats
# sync: the plan, the files that it reads, conflicts and the lock.
# shellcheck disable=SC2030,SC2031,SC2154 # Each test is a subshell; helpers.bash sets $stdout.
# shellcheck disable=SC2155 # What a failed command leaves in a variable fails the comparison.
load ../helpers
load ../standin/standin
load ../sync/helpers

@test "a spec ends in an environment that computes, and a second run has nothing to do" {
  exits 0 cudaenv sync torch=2.1 --yes
  says "3 packages through uv: " " kB (torch " "computed a product and a convolution on the CPU" "Ready: .venv/bin/python"
  equal "$(installed)" "numpy==1.26.4 setuptools==80.0 torch==2.1.2"
  equal "$(shows torch.__version__)" 2.1.2
  [[ ! -e $CUDAENV_HOME/store ]]
  : >"$INDEX/log"
  exits 0 cudaenv sync torch=2.1
  equal "$output" "Up to date: .venv/bin/python"
  exits 0 cudaenv sync --json
  json '[.ok, .venv, .packages[0].version, .plan, .verify.result]' "[true,\"$PWD/.venv\",\"2.1.2\",[],\"skipped\"]"
  equal "$(<"$INDEX/log")$(ls -A "$TMPDIR")" ""
}

@test "the JSON has solve's keys, the environment and the proof" {
  exits 0 cudaenv solve torch=2.1 --json
  local keys=$(jq -c keys <<<"$stdout")
  exits 0 cudaenv sync torch=2.1 --yes --json --venv "my env"
  json "$keys - keys" '[]'
  json '[.venv, .verify.result, .verify.stages[0].name]' "[\"$PWD/my env\",\"skipped\",\"torch\"]"
  exits 4 cudaenv sync torch=2.1 --venv "my env" --require-gpu
  says "torch was not proven on a GPU"
}

@test "a link to a folder that is not there yet is followed, and a moved project is made anew" {
  ln -s "$WORK/scratch/env" .venv
  exits 0 cudaenv sync torch=2.1 --yes
  [[ -L .venv && -e $WORK/scratch/env/pyvenv.cfg ]]
  rm .venv && mv "$WORK/scratch/env" .venv
  exits 0 cudaenv sync --yes
  says "is made anew"
  grep -q "$PWD/.venv" .venv/bin/activate
}

@test "a dry run, a missing consent and a refusal change nothing" {
  requires torch==2.1.2 rich
  local before=$(state . | sort)
  exits 0 cudaenv sync --dry-run
  says "Reading requirements.txt" "4 packages through uv"
  exits 0 cudaenv sync --dry-run --json
  json '[.verify, (.plan[] | select(.name == "torch") | .kind, .size > 0)]' '[null,"wheel",true]'
  exits 2 cudaenv sync </dev/null
  says "add --yes"
  exits 1 cudaenv sync --yes --gpu "RTX 5090" --json
  json '[.ok, (.conflicts | length > 0)]' '[false,true]'
  equal "$(state .)" "$before"
  [[ ! -e $CUDAENV_HOME ]]
}

@test "at a terminal it asks, and no means no" {
  exits 1 script -qec "cudaenv sync torch=2.1" /dev/null <<<n
  says "Go ahead? [y/N]" "nothing was changed"
  [[ ! -e .venv ]]
  exits 0 script -qec "cudaenv sync torch=2.1" /dev/null <<<y
  equal "$(shows torch.__version__)" 2.1.2
}

@test "an old driver gets the maker's build, from the mirror, and only that package comes from there" {
  publish 'whl/cu118 rich 1.0'
  requires torch==2.1.2 rich
  exits 0 cudaenv sync --yes --driver 520.61.05
  equal "$(shows torch.__version__) $(shows rich.__version__)" "2.1.2+cu118 13.0"
}

@test "where the maker's index fails, a build of PyPI's that suits is taken, if there is one" {
  faults '/whl/*' 500
  publish 'simple torch 2.0.1 cuda=11.7'
  exits 3 cudaenv sync torch=2.1 --yes --driver 520.61.05
  says "the cu118 build of torch 2.1.2, which only its makers have"
  exits 0 cudaenv sync 'torch<2.2' --yes --driver 520.61.05
  says "torch 2.1.2 (cu118) was the first choice" "[other-source]"
  equal "$(shows torch.__version__)" 2.0.1
}

@test "of two files with one name, the maker's is installed, and replaced when the stack changes" {
  toolkit_on_disk
  mkdir -p "$CUDAENV_HOME/repodata"
  printf 'name\tkind\tsource\nlab-ops\textension\tlab\n' >"$CUDAENV_HOME/repodata/packages.tsv"
  printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n' package version build cuda python requires rank index index_kind source \
    lab-ops 1.0 pt21 12.1 3.9..3.11 torch=2.1 index https://lab.example/pt21 extra lab \
    lab-ops 1.0 pt22 12.1 3.9..3.11 torch=2.2 index https://lab.example/pt22 extra lab >"$CUDAENV_HOME/repodata/builds.tsv"
  publish 'simple lab-ops 1.0' 'pt21 lab-ops 1.0' 'pt22 lab-ops 1.0'
  for minor in 1 2; do
    exits 0 cudaenv sync lab-ops "torch=2.$minor" --yes
    equal "$(shows lab_ops.origin)" "pt2$minor"
  done
}

@test "a companion that another package pulls in is pinned to the same build" {
  publish 'simple timm 0.9 torchvision' 'simple torchvision 0.16.2 torch==2.1.2 cuda=12.1' \
    'whl/cu118 torchvision 0.16.2+cu118 torch==2.1.2 cuda=11.8'
  requires torch==2.1.2 timm
  exits 0 cudaenv sync --yes --driver 520.61.05
  equal "$(shows torchvision.__version__)" 0.16.2+cu118
}

@test "a package that we do not know may pin the framework, named or not" {
  publish 'simple lab-data 1.0 torch==2.2.2' 'simple lab-data 0.1 torch'
  for lines in "lab-data" "torch lab-data"; do
    # shellcheck disable=SC2086 # One line for each word.
    requires $lines
    exits 0 cudaenv sync --yes
    equal "$(installed)" "lab-data==1.0 numpy==1.26.4 setuptools==80.0 torch==2.2.2"
    rm -r .venv cudaenv.lock
  done
  publish 'whl/cu128 torch 2.7.1+cu128 cuda=12.8'
  requires lab-data==1.0 'torch<2.8'
  exits 1 cudaenv sync --yes --gpu "RTX 5090"
  says "yours: lab-data==1.0 (requirements.txt, line 1)" "would suit the project, but"
}

@test "a conflict says which pin is the user's and which is ours" {
  publish 'simple lab-plots 1.0 numpy>=2'
  requires torch==2.1.2 lab-plots
  exits 1 cudaenv sync --yes
  says "conflict with the stack" "yours: lab-plots (requirements.txt, line 2)" \
    "cudaenv's: numpy<2, without which torch 2.1.2 does not work"
  requires torch==2.1.2 rich==13.0 'rich<2'
  exits 1 cudaenv sync --yes
  says "whatever the stack" "line 2" "line 3"
  never_says "cudaenv's"
  [[ ! -e .venv ]]
}

@test "a line that uv cannot parse is named by its own file and line" {
  local line
  for line in gast=0.2.2 'gast 0.2.2' 'gast==0.2.2,,<1' 'gast[x==1'; do
    printf '%s\n' torch==2.1.2 "$line  # pinned" >requirements.txt
    exits 2 cudaenv sync --yes
    says "requirements.txt:2: '$line' is not a valid requirement"
    [[ ! -e .venv ]]
  done
}

@test "on a conflict it tries other stacks, but only a few" {
  requires 'torch<2.4'
  exits 0 cudaenv sync --yes
  says "[other-stack]"
  equal "$(shows torch.__version__)" 2.2.2
  rm -r .venv cudaenv.lock
  requires 'torch<2.12'
  exits 1 cudaenv sync --yes
  says "the 3 others that were tried"
}

@test "a file's CPU index, its tags and a maker's address do not lead uv astray" {
  publish 'whl/cpu torch 2.1.2+cpu' 'whl/cu118 rich 1.0'
  requires "--extra-index-url $CUDAENV_MIRROR/whl/cpu" torch==2.1.2
  exits 0 cudaenv sync torch=2.1.2+cu121 --yes
  equal "$(shows torch.__version__)" 2.1.2
  requires "--index-url https://download.pytorch.org/whl/cu118" torch==2.1.2+cu118 rich
  exits 0 cudaenv sync --yes
  equal "$(shows torch.__version__) $(shows rich.__version__)" "2.1.2+cu118 13.0"
}

@test "a file as people save it, with checksums, in folders with spaces, gives the same environment" {
  mkdir "$TMPDIR/a b" "my project" && cd "my project"
  local sum=$(sha256sum "$INDEX"/site/simple/rich/*.whl | cut -c 1-64)
  printf 'torch==2.1.2  # GPU\r\nrich==13.0 \\\r\n  --hash=sha256:%s\r\n' "$sum" | iconv -t UTF-16 >requirements.txt
  TMPDIR="$TMPDIR/a b" exits 0 cudaenv sync --yes
  equal "$(installed)" "numpy==1.26.4 rich==13.0 setuptools==80.0 torch==2.1.2"
  requires torch==2.1.2 "rich==13.0 --hash=sha256:$(sha256sum /dev/null | cut -c 1-64)"
  exits 3 cudaenv sync --yes --venv other
  says "ash mismatch"
}

@test "a pyproject.toml gives its extras and groups, and stays as it is" {
  publish 'simple pytest 8.0'
  cat >pyproject.toml <<-TOML
	[project]
	name = "lab"
	version = "1"
	dependencies = ["torch==2.1.2"]
	optional-dependencies = { pretty = ["rich"] }
	[dependency-groups]
	test = ["pytest"]
	[tool.uv.sources]
	torch = { index = "pytorch" }
	[[tool.uv.index]]
	name = "pytorch"
	url = "https://download.pytorch.org/whl/cu118"
	explicit = true
	TOML
  local before=$(state pyproject.toml)
  exits 0 cudaenv sync --yes --extra pretty --group test
  equal "$(installed)" "numpy==1.26.4 pytest==8.0 rich==13.0 setuptools==80.0 torch==2.1.2+cu118"
  equal "$(state pyproject.toml) $(echo *)" "$before cudaenv.lock pyproject.toml"
}

@test "conda's packages that pip lacks are left out, and said so" {
  publish 'simple tqdm 3.10' 'simple tqdm 3.11.3' 'simple tqdm 4.0' 'simple six 1.0' 'simple six 3.0'
  printf '%s\n' dependencies: '  - '{pytorch=2.1.2,lab-libfoo=3,rich=12.9,tqdm=3.11.4,six=2.0} >environment.yml
  exits 0 cudaenv sync --yes
  says "lab-libfoo is left out" "so 3.11.3 is taken [conda-only]"
  equal "$(installed)" "numpy==1.26.4 rich==13.0 setuptools==80.0 six==1.0 torch==2.1.2 tqdm==3.11.3"
}

@test "a release that conda pins and pip has only as source is built, not replaced" {
  publish 'simple lab-yaml 5.3.1 source=plain' 'simple lab-yaml 5.3.1 tag=py3-none-win32' 'simple lab-yaml 6.0'
  printf '%s\n' dependencies: '  - '{python=3.11,pytorch=2.1.2,lab-yaml=5.3.1} >environment.yml
  exits 0 cudaenv sync --yes
  equal "$(installed)" "lab-yaml==5.3.1 numpy==1.26.4 setuptools==80.0 torch==2.1.2"
}

@test "an idle run opens no file of the project, but sees each change" {
  echo rich >base.in
  requires torch==2.1.2 '-r base.in'
  exits 0 cudaenv sync --yes
  exits 0 cudaenv sync
  equal "$output" "Up to date: .venv/bin/python"
  : >base.in
  exits 0 cudaenv sync --yes
  equal "$(installed)" "numpy==1.26.4 setuptools==80.0 torch==2.1.2"
  printf '[project]\nname = "lab"\nversion = "1"\ndependencies = ["torch==2.2.2"]\n' >pyproject.toml
  exits 0 cudaenv sync --yes
  equal "$(shows torch.__version__)" 2.2.2
  exits 1 cudaenv sync --yes --gpu "RTX 5090"
}

@test "conda's pin holds against an open requirement of the project's own folder" {
  publish './lab lab 1.0 source=plain rich' 'simple rich 14.0'
  echo 'setup(install_requires=["rich"])' >lab/setup.py
  printf '%s\n' dependencies: '  - '{pytorch=2.1.2,rich=13.0,pip:} '    - -e ./lab' >environment.yml
  exits 0 cudaenv sync --yes
  equal "$(shows rich.__version__)" 13.0
}

@test "a change removes what is no longer needed, and keeps versions and what the user added" {
  publish 'simple tqdm 4.0' 'simple mine 1.0'
  requires torch==2.1.2 rich tqdm
  exits 0 cudaenv sync --yes
  uv pip install -q --python .venv mine
  publish 'simple rich 14.0'
  requires torch==2.5.1 rich
  exits 0 cudaenv sync --yes
  equal "$(installed)" "mine==1.0 numpy==1.26.4 rich==13.0 setuptools==80.0 torch==2.5.1"
  uv pip uninstall -q --python .venv rich
  exits 0 cudaenv sync --yes
  equal "$(shows rich.__version__)" 13.0
}

@test "a project that pins its own requirements gets the others of their time" {
  publish 'simple lab-text 4.3 rich torch' 'simple rich 9.0'
  touch -d 2024-01-01 "$INDEX"/site/simple/{lab-text/*,rich/*-9.0*,torch/*-2.1.2*,numpy/*-1.26*,setuptools/*}
  requires lab-text==4.3
  exits 0 cudaenv sync --yes
  says "from before 2024-01-31" "[dated]"
  equal "$(shows rich.__version__) $(shows torch.__version__)" "9.0 2.1.2"
  for lines in "lab-text==4.3 rich>10" "lab-text"; do
    rm -r .venv cudaenv.lock
    # shellcheck disable=SC2086 # One line for each word.
    requires $lines
    exits 0 cudaenv sync --yes
    equal "$(shows rich.__version__)" 13.0
  done
}

@test "a requirement that does not import is named, and the environment is not called ready" {
  publish 'simple lab-cv 1.0 module=cv9 code=1/0'
  requires torch==2.1.2 lab-cv rich pkg-resources==0.0.0
  exits 0 cudaenv sync --yes
  says "import cv9\` fails with ZeroDivisionError" "[import-fails]" "not all of it imports"
  never_says Ready
  exits 0 cudaenv sync
  says "not all of it imported" "import cv9\` fails with ZeroDivisionError"
}

@test "an import that ends Python is never taken for one that worked" {
  publish 'simple lab-cv 1.0 code=__import__("os")._exit(1)' 'simple lab-cv 2.0 code=__import__("os")._exit(0)'
  local version
  for version in 1.0 2.0; do
    requires torch==2.1.2 "lab-cv==$version"
    exits 0 cudaenv sync --yes
    says "while it imported lab_cv [import-fails]"
    never_says Ready
  done
}

@test "a release with no wheel for this Python gives way to one that has" {
  publish 'simple lab-cv 1.0' 'simple lab-cv 2.0 tag=cp399-cp399-linux_x86_64' 'simple lab-cv 2.0 source=broken'
  requires torch==2.5.1 lab-cv
  exits 0 cudaenv sync --yes
  equal "$(installed)" "lab-cv==1.0 numpy==2.1.0 setuptools==80.0 torch==2.5.1"
}

@test "a project with nothing for a GPU, or a folder that is no environment, is an input error" {
  requires rich
  exits 2 cudaenv sync --yes
  says "needs no GPU framework"
  mkdir data && touch data/results
  for folder in data . requirements.txt; do
    exits 2 cudaenv sync torch=2.1 --yes --venv "$folder"
    says "name another folder"
  done
  equal "$(echo * data/*)" "data requirements.txt data/results"
}

@test "--locked installs the same again, and refuses what has changed" {
  requires 'torch<2.3' rich
  exits 2 cudaenv sync --locked --yes
  exits 0 cudaenv sync --yes
  local first=$(installed) lock=$(<cudaenv.lock)
  [[ $lock != *http* && $lock != *$WORK* ]]
  publish 'simple rich 14.0' 'simple tqdm 4.0'
  rm -r .venv
  exits 0 cudaenv sync --locked --yes
  equal "$(installed)" "$first"
  requires 'torch<2.3' rich tqdm
  exits 1 cudaenv sync --locked --yes
  says "needs tqdm, which cudaenv.lock lacks"
  requires 'torch<2.3' 'rich>=14'
  exits 1 cudaenv sync --locked --yes
  says "no longer agrees" "locked: rich==13.0"
  requires 'torch<2.3' rich
  publish 'simple rich 13.0 module=tampered'
  exits 3 cudaenv sync --locked --yes --venv other
  says "another SHA-256"
  equal "$(<cudaenv.lock)" "$lock"
}

@test "cudaenv lock adds the toolkit's files to what sync locked, and sync keeps them" {
  mkdir -p "$WORK"/parts/{cuda_nvcc/bin,cuda_cudart/lib}
  touch "$WORK"/parts/{cuda_nvcc/bin/nvcc,cuda_cudart/lib/libcudart.so.12.1.105}
  python3 -S "$SOURCE_DIR/tests/mirror/publish.py" "$INDEX/site" cuda 12.1.1 "$WORK"/parts/*
  exits 0 cudaenv sync torch=2.1 --yes
  exits 0 cudaenv lock
  says "cudaenv sync --locked"
  exits 0 cudaenv sync torch=2.1 --yes
  stdout=$(<cudaenv.lock)
  json '[.format, .packages[].version, .python.packages[].name]' '[2,"12.1.1","numpy","setuptools","torch"]'
  exits 0 cudaenv lock cuda=12.1 torch=2.2 --json
  json '[.lock.format, .lock.python]' '[1,null]'
}

@test "a lock cannot give uv an address or an option" {
  exits 0 cudaenv sync torch=2.1 --yes
  local lock=$(<cudaenv.lock)
  for change in '.name = "--index-url=x"' '.version = "1\n-e ."' '.name = "a @ file:///a"' '.sha256 = {a: "1 --pre"}'; do
    jq ".python.packages[0] |= ($change)" <<<"$lock" >cudaenv.lock
    exits 2 cudaenv sync --locked --yes
    says "Python package 1 must have"
  done
}

@test "a lock of format 1 gives its stack, and is never rewritten" {
  jq '.specs = ["torch"] | .stack = ["torch=2.5.1"] + (.stack | map(select(startswith("cuda=")))) |
      .packages |= map(select(.name == "cuda"))' "$SOURCE_DIR/tests/released/format-1/project/cudaenv.lock" >cudaenv.lock
  local lock=$(<cudaenv.lock)
  exits 0 cudaenv sync --locked --yes
  says "[lock-partial]"
  equal "$(shows torch.__version__)" 2.5.1
  exits 0 cudaenv sync torch=2.1 --yes
  says "[lock-kept]"
  equal "$(<cudaenv.lock)" "$lock"
}

@test "the line that solve prints works as it is" {
  requires torch==2.2.2 rich
  for request in "torch=2.1 --driver 520.61.05:2.1.2+cu118" "-r requirements.txt:2.2.2"; do
    mkdir -p "${request##*:}" && cd "${request##*:}"
    [[ $request != -r* ]] || cp ../requirements.txt .
    # shellcheck disable=SC2086 # Several words.
    exits 0 script -qec "$(cudaenv solve ${request%:*} 2>/dev/null | grep '^  cudaenv sync ')" /dev/null <<<y
    equal "$(shows torch.__version__)" "${request##*:}"
    cd ..
  done
}
