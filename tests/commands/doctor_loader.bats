#!/usr/bin/env bats
# The loader's rules, each against glibc's own answer; and files that are not what they seem.

load ../helpers
load ../doctor/helpers

# Two copies of libleaf.so, in a/ and b/, and libmid.so in mid/ that needs it.
leaves() {
  library a/libleaf.so +leaf
  library b/libleaf.so +leaf
  library mid/libmid.so =leaf a/libleaf.so "$@"
}

# finds_leaf FILE PATH
finds_leaf() {
  agrees_with_ldd "$WORK/$1"
  cudaenv doctor --json "$1" >report || true
  equal "$(jq -r '.binaries[0].libraries[] | select(.name == "libleaf.so") | .path' report)" "$2"
}

RPATH=-Wl,--disable-new-dtags,-rpath
RUNPATH=-Wl,--enable-new-dtags,-rpath

@test "RPATH is inherited and beats LD_LIBRARY_PATH" {
  leaves
  program app mid/libmid.so "$RPATH,\$ORIGIN/mid:\${ORIGIN}/a"
  LD_LIBRARY_PATH=$WORK/b finds_leaf app "$WORK/a/libleaf.so"
}

@test "RUNPATH is not inherited and loses to LD_LIBRARY_PATH" {
  leaves
  program app mid/libmid.so "$RUNPATH,\$ORIGIN/mid:\$ORIGIN/a"
  finds_leaf app null
  program direct a/libleaf.so "$RUNPATH,\$ORIGIN/a"
  LD_LIBRARY_PATH="/missing;$WORK/b" finds_leaf direct "$WORK/b/libleaf.so"
}

@test "a RUNPATH turns off the RPATH of the files above" {
  leaves "$RUNPATH,\$ORIGIN/../b"
  program app mid/libmid.so "$RPATH,\$ORIGIN/mid:\$ORIGIN/a"
  finds_leaf app "$WORK/b/libleaf.so"
}

@test "a library that is loaded already is not searched for" {
  leaves "$RUNPATH,\$ORIGIN/../b"
  program app mid/libmid.so a/libleaf.so "$RUNPATH,\$ORIGIN/mid:\$ORIGIN/a"
  finds_leaf app "$WORK/a/libleaf.so"
  ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$WORK/b/libleaf.so finds_leaf app "$WORK/b/libleaf.so"
}

@test "a library's ORIGIN is its link's folder, and a program's its real one" {
  leaves "$RUNPATH,\$ORIGIN/../a"
  mkdir -p far/away && ln -s "$WORK/mid/libmid.so" far/away
  finds_leaf far/away/libmid.so null
  program app a/libleaf.so "$RUNPATH,\$ORIGIN/a"
  ln -s "$WORK/app" far/app
  exits 0 far/app
  exits 0 cudaenv doctor far/app
}

@test "an empty entry is the working directory, and glibc-hwcaps comes first" {
  leaves
  cp b/libleaf.so .
  LD_LIBRARY_PATH=:$WORK/a finds_leaf mid/libmid.so "$WORK/libleaf.so"
  library a/glibc-hwcaps/x86-64-v2/libleaf.so +leaf
  LD_LIBRARY_PATH=$WORK/a agrees_with_ldd "$WORK/mid/libmid.so"
}

@test "a library for another processor is passed over, and a damaged one stops the search" {
  leaves
  printf '\001' | dd of=a/libleaf.so bs=1 seek=4 conv=notrunc status=none
  LD_LIBRARY_PATH=$WORK/a:$WORK/b finds_leaf mid/libmid.so "$WORK/b/libleaf.so"
  head -c 1000 b/libleaf.so >a/libleaf.so
  LD_LIBRARY_PATH=$WORK/a:$WORK/b exits 1 cudaenv doctor --json mid/libmid.so
  blames "$WORK/a/libleaf.so" libmid.so libleaf.so
  says "is cut short"
}

@test "a program whose loader is missing does not pass" {
  program app -Wl,--dynamic-linker=/nowhere/ld-musl.so.1
  exits 1 cudaenv doctor app
  says "/nowhere/ld-musl.so.1"
}

@test "ld.so.cache is read in both of ldconfig's formats" {
  leaves
  mkdir root/etc
  echo "$WORK/b" >ld.so.conf
  for format in new compat; do
    /sbin/ldconfig -X -i -c $format -f ld.so.conf -C root/etc/ld.so.cache 2>/dev/null
    exits 0 cudaenv doctor --json mid/libmid.so
    json '.binaries[0].libraries[0].path' "$WORK/b/libleaf.so"
  done
}

@test "symbols are found through either hash table, with or without section headers" {
  for style in gnu sysv; do
    library lib/libleaf.so +leaf "-Wl,--hash-style=$style"
    library good.so +PyInit_good =leaf lib/libleaf.so "$RPATH,\$ORIGIN/lib" "-Wl,--hash-style=$style"
    library bad.so +PyInit_bad =leaf =twig lib/libleaf.so "$RPATH,\$ORIGIN/lib" "-Wl,--hash-style=$style"
    for file in lib/libleaf.so bad.so; do
      dd if=/dev/zero of=$file bs=1 seek=40 count=8 conv=notrunc status=none
      dd if=/dev/zero of=$file bs=1 seek=60 count=4 conv=notrunc status=none
    done
    exits 0 cudaenv doctor good.so
    exits 1 cudaenv doctor bad.so
    says "the symbol twig, which"
  done
}

@test "damaged files and loops give a message, and the scan goes on" {
  library cuda/libcudart.so.10.0 @
  library tree/z/stale.so cuda/libcudart.so.10.0
  head -c 3000 tree/z/stale.so >tree/cut.so
  { head -c 32 tree/z/stale.so && head -c 9000 /dev/zero | tr '\0' '\377'; } >tree/garbled.so
  : >tree/empty.so
  mkfifo tree/pipe.so
  ln -s loop.so tree/loop.so
  ln -s .. tree/z/up
  echo 'GROUP ( libx.so.1 )' >tree/libscript.so
  exits 1 cudaenv doctor --json tree
  finds error:missing-library
  json '[.skipped[].path | sub(".*/"; "")] | sort | join(" ")' "cut.so empty.so garbled.so loop.so up"
  says "warning: $WORK/tree/cut.so is cut short" "loop.so is a loop of symbolic links"
}

@test "an unreadable folder gives a message, and the scan goes on" {
  library tree/open/libfine.so
  mkdir -m 0 tree/closed
  exits 0 as_plain_user cudaenv doctor tree
  says "tree/closed cannot be read: Permission denied" "had to skip 1"
  rmdir tree/closed
}

@test "a path that cannot be checked is bad input" {
  echo text >notes.txt
  library libfine.so
  mkfifo pipe
  exits 2 cudaenv doctor missing.so libfine.so
  says "missing.so" "No such file"
  exits 2 cudaenv doctor pipe
  exits 2 cudaenv doctor --json notes.txt
  says "notes.txt is not an ELF file" "cudaenv explain"
  exits 0 cudaenv doctor notes.txt libfine.so
  says "notes.txt is not an ELF file" "no problem found in the rest"
}
