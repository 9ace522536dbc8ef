#!/usr/bin/env bats
# The packages, and a build from a git URL, for a user who is not root: away from the checkout and with
# a conda environment's libraries on LD_LIBRARY_PATH. sync has the real uv, and stand-in wheels.
# shellcheck disable=SC2016,SC2154 # Inner shells expand their own variables; helpers.bash sets $stdout.

load ../helpers
load ../sync/helpers

# package KIND: prints its path. The folder is kept, so that the next build is quick.
package() { fetching "$SOURCE_DIR/scripts/package" "$1" "$BUILD_DIR/package"; }

# Leaves a copy of a minimal Debian root, of this machine's release, in ./debian.
minimal_debian() {
  PATH=$PATH:/usr/sbin:/sbin
  type debootstrap >/dev/null || skip "needs debootstrap"
  unshare --mount true || skip "needs a mount namespace of its own"
  local cached source
  read -ra source < <(apt-get indextargets --format '$(CODENAME) $(REPO_URI)' 'Label: Debian') ||
    skip "needs a Debian source in apt"
  cached=$REAL_CACHE/debian-${source[0]}
  (
    flock 9
    [[ ! -e $cached/.complete ]] || exit 0
    rm -rf "$cached"
    fetching debootstrap --variant=minbase "${source[0]}" "$cached" "${source[1]}" >&2 && touch "$cached/.complete"
  ) 9>"$cached.lock"
  cp -a "$cached" debian
  equal "$(find debian -name 'libsolv*')" ""
}

# in_root ROOT UID COMMAND...: with the real toolkits in /site.
in_root() {
  mkdir -p "$1"/{proc,dev,site,tmp}
  install -d -o "$2" "$1/home/$2"
  HOME=/home/$2 unshare --mount bash -ec 'mount -t proc proc "$1/proc"
    touch "$1/dev/null" && mount --bind /dev/null "$1/dev/null"
    mount --bind -o ro "$REAL_CACHE" "$1/site"
    unset CUDAENV_HOME CUDAENV_SYSROOT TMPDIR
    exec chroot --userspec="$2:$2" "$1" "${@:3}"' - "$@"
}

# A user's first steps, which start all three helper programs. $1 is the folder of the toolkits.
FIRST_STEPS='cd
  export CUDAENV_SEARCH=$1/cuda-10.2 CUDA_VISIBLE_DEVICES= LD_LIBRARY_PATH=$1/python-3.6/lib
  export LD_DEBUG=libs LD_DEBUG_OUTPUT=$HOME/loader
  printf "[project]\ndependencies = [\"torch==1.5.1\"]\n" >pyproject.toml
  cudaenv solve -r pyproject.toml cuda=10.2
  eval "$(cudaenv init bash)"
  cudaenv use 10.2 --json
  echo "switched to $CUDAENV_CUDA"
  cudaenv update "$CUDAENV_MIRROR/" || true
  unset LD_DEBUG LD_LIBRARY_PATH
  # Only the probe, which loads CUDA as any program would, may take a library from there.
  grep -h "calling init: .*/python-3.6/" $(grep -L "program: .*cudaenv-probe" $(grep -l "program: .*cudaenv" loader.*)) || true'

first_steps_worked() {
  says 'torch   1.5.1' 'switched to 10.2.89' 'Failed to connect to 127.0.0.1'
  equal "$(sed -n '/^{/,/^}/p' <<<"$stdout" | jq -c '[.verify.stages[].result]')" '["passed","passed","skipped"]'
  never_says 'calling init'
}

SYNC_STEPS='mkdir my-project && echo torch==2.1.2 >my-project/requirements.txt
  cd my-project && cudaenv sync --yes
  env -i .venv/bin/python -c "import torch; print(\"imported\", torch.__version__)"'

sync_steps_worked() {
  says "computed a product and a convolution on the CPU" "Ready: .venv/bin/python" "imported 2.1.2"
}

start_project_index() {
  start_index
  publish 'simple torch 2.1.2 cuda=12.1' 'simple numpy 1.26.4' 'simple setuptools 80.0'
}

# Makes $OUTSIDE, a folder that another user can enter, with their home, the toolkits, uv and an index.
make_user() {
  OUTSIDE=$(mktemp -d)
  mkdir "$OUTSIDE"/{home,site,tools,root}
  cp -al "$REAL_CACHE"/{cuda-10.2,python-3.6} "$OUTSIDE/site" 2>/dev/null ||
    cp -a "$REAL_CACHE"/{cuda-10.2,python-3.6} "$OUTSIDE/site"
  cp "$(real_uv)/bin/uv" "$OUTSIDE/tools"
  chmod a+rx "$OUTSIDE" "$OUTSIDE"/{site,tools,root}
  give_to_user "$OUTSIDE/home"
  start_project_index
}

NOBODY=65534

give_to_user() { ((EUID)) || chown -R "$NOBODY:$NOBODY" "$1"; }

# as_user SCRIPT ARGUMENT...: runs it in their home, with ~/.local/bin on PATH.
as_user() {
  local become=()
  ((EUID)) || become=(setpriv "--reuid=$NOBODY" "--regid=$NOBODY" --clear-groups)
  "${become[@]}" env -i -C "$OUTSIDE/home" "HOME=$OUTSIDE/home" \
    "PATH=$OUTSIDE/home/.local/bin:$OUTSIDE/tools:/usr/bin:/bin" "CUDAENV_SYSROOT=$OUTSIDE/root" \
    "CUDAENV_MIRROR=$CUDAENV_MIRROR" "UV_DEFAULT_INDEX=$CUDAENV_MIRROR/simple" UV_PYTHON_DOWNLOADS=never \
    bash -ec "((EUID)); $1" - "${@:2}"
}

# user_solves_switches_and_syncs FOLDER: with the cudaenv in that folder of their home, and no state.
user_solves_switches_and_syncs() {
  local path="PATH=~/$1:\$PATH"
  rm -rf "$OUTSIDE"/home/{.local/share/cudaenv,.cache,my-project,loader.*}
  CUDAENV_MIRROR=http://127.0.0.1:9 exits 0 as_user "$path; $FIRST_STEPS" "$OUTSIDE/site"
  first_steps_worked
  exits 0 as_user "$path; $SYNC_STEPS"
  sync_steps_worked
}

check_installation() {
  grep -q '^.TH ' "$1/share/man/man1/cudaenv.1"
  grep -q '^#compdef cudaenv' "$1/share/zsh/site-functions/_cudaenv"
  grep -q complete "$1/share/bash-completion/completions/cudaenv"
  grep -q complete "$1/share/fish/vendor_completions.d/cudaenv.fish"
  exits 0 readelf -d "$1/libexec/cudaenv/cudaenv-probe"
  never_says PATH
}

setup() {
  sandbox
  real_prefix cuda-10.2
  real_prefix python-3.6
}

teardown() {
  [[ -z ${SERVER-} ]] || kill "$SERVER"
  rm -rf "$WORK" "${OUTSIDE-}"
}

@test "a user unpacks the tarball in ~/.local, and then solves, switches and syncs" {
  make_user
  install -m 644 "$(package tarball)" "$OUTSIDE/cudaenv.tar.gz"
  exits 0 as_user 'mkdir -p ~/.local && tar -C ~/.local --strip-components=1 -xf "$1"' "$OUTSIDE/cudaenv.tar.gz"
  user_solves_switches_and_syncs .local/bin
  check_installation "$OUTSIDE/home/.local"
}

@test "the tarball runs for an ordinary user in a minimal Debian" {
  minimal_debian
  cp "$(package tarball)" debian/cudaenv.tar.gz
  exits 0 in_root debian 1000 bash -ec 'mkdir ~/"my tools"
    tar -C ~/"my tools" --strip-components=1 -xf /cudaenv.tar.gz
    PATH=~/"my tools/bin":$PATH
    eval "$2"' - /site "$FIRST_STEPS"
  first_steps_worked
  check_installation "debian/home/1000/my tools"
  cd "debian/home/1000/my tools"
  exits 1 grep -rlF "$BUILD_DIR" lib
  exits 0 readelf -d bin/* libexec/cudaenv/*
  never_says "$BUILD_DIR"
}

@test "the tarball runs on glibc 2.28, with nothing else in the root" {
  PATH=$PATH:/usr/sbin:/sbin
  unshare --mount true || skip "needs a mount namespace of its own"
  mkdir -p old/opt
  tar -C old/opt --strip-components=1 -xf "$(package tarball)"
  cp -aL "$BUILD_DIR"/package/toolchain/*/sysroot/lib64 old/
  [[ -e old/lib64/libc-2.28.so ]]
  echo 'project.dependencies = ["torch==1.5.1"]' >old/pyproject.toml
  exits 0 in_root old 1000 /opt/bin/cudaenv solve -r /pyproject.toml --json
  json '.packages[0].version' 1.5.1
  exits 0 in_root old 1000 /opt/bin/cudaenv host --json
  json .glibc 2.28
  exits 3 in_root old 1000 /opt/bin/cudaenv update "$CUDAENV_MIRROR/"
  says 'Failed to connect to 127.0.0.1'
  # cuBLAS itself needs the C++ runtime, which any real system has.
  cp "$BUILD_DIR"/package/toolchain/lib/{libstdc++.so.6,libgcc_s.so.1} old/lib64
  chmod 1777 old/tmp
  CUDAENV_SEARCH=/site/cuda-10.2 exits 0 in_root old 1000 /opt/bin/cudaenv use 10.2 --json
  json '[.verify.stages[].result]' '["passed","passed","skipped"]'
}

@test "apt installs the .deb in a minimal Debian, where a user solves, switches and syncs" {
  minimal_debian
  type file >/dev/null || skip "needs file"
  cp "$(package deb)" debian/cudaenv.deb
  cp /etc/resolv.conf /etc/hosts debian/etc
  exits 0 in_root debian 0 sh -ec 'apt-get update && apt-get install -y --no-install-recommends /cudaenv.deb'
  exits 0 in_root debian 1000 bash -ec "$FIRST_STEPS" - /site
  first_steps_worked
  check_installation debian/usr

  exits 0 in_root debian 0 apt-get install -y --no-install-recommends python3
  cp "$(real_uv)/bin/uv" debian/usr/bin
  start_project_index
  UV_DEFAULT_INDEX=$CUDAENV_MIRROR/simple UV_PYTHON_DOWNLOADS=never exits 0 in_root debian 1000 bash -ec "cd; $SYNC_STEPS"
  sync_steps_worked
}

# One test for both ways, since they share the build.
@test "a user solves, switches and syncs from a clone of a git URL, and from what CMake installs of it" {
  git -C "$SOURCE_DIR" rev-parse HEAD || skip "needs a git checkout"
  make_user
  git clone -q --bare "file://$SOURCE_DIR" "$OUTSIDE/cudaenv.git"
  give_to_user "$OUTSIDE/cudaenv.git"
  exits 0 as_user 'git clone -q "$1" && cd cudaenv && scripts/run solve torch=1.5 cuda=10.2' "file://$OUTSIDE/cudaenv.git"
  says 'torch   1.5.1'
  user_solves_switches_and_syncs cudaenv/build/bin

  exits 0 as_user 'cd cudaenv && cmake -S . -B build && cmake --build build && cmake --install build --prefix ~/.local'
  rm -rf "$OUTSIDE/home/cudaenv"
  user_solves_switches_and_syncs .local/bin
  check_installation "$OUTSIDE/home/.local"
}
