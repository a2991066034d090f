# Sourced by the scripts that build or lint for another system.
# shellcheck shell=bash

CROSS_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}

# Sets `cross` to the flags that cargo needs for the target $1. Where rustup has not added the target, its standard
# library is built from conda-forge's copy of the source, in a copy of the toolchain. Fails if neither is possible.
use_target() {
  local target=$1 sysroot version toolchain
  sysroot=$(rustc --print sysroot) version=$(rustc --version | cut -d' ' -f2)
  cross=(--target "$target")
  [[ ! -d $sysroot/lib/rustlib/$target ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This needs \`rustup target add $target\`, or micromamba." >&2
    return 1
  fi
  toolchain=$CROSS_CACHE/rust-with-source-$version
  if [[ ! -d $toolchain/bin ]]; then
    micromamba create -q -y --no-deps -p "$toolchain" -c conda-forge "rust-src=$version"
    cp -r "$sysroot/lib" "$sysroot/bin" "$toolchain"
  fi
  export PATH=$toolchain/bin:$PATH RUSTC_BOOTSTRAP=1
  cross+=(-Zbuild-std)
  if [[ $target == *-windows-gnu ]]; then
    mkdir -p "$toolchain/lib/rustlib/$target/lib"
    for part in rsbegin rsend; do
      [[ -e $toolchain/lib/rustlib/$target/lib/$part.o ]] ||
        rustc --target "$target" --emit obj -o "$toolchain/lib/rustlib/$target/lib/$part.o" \
          "$toolchain/lib/rustlib/src/rust/library/rtstartup/$part.rs"
    done
  fi
}

# A lint links nothing, so the C of ufbx need not be compiled for the target $1: this stands in for the C tools.
skip_c() {
  mkdir -p target
  cat >target/no-c <<'TOOL'
#!/bin/sh
for argument; do case $argument in -out:*) touch "${argument#-out:}" ;; *.a) touch "$argument" ;; esac; done
TOOL
  chmod +x target/no-c
  export "CC_${1//-/_}=$PWD/target/no-c" "AR_${1//-/_}=$PWD/target/no-c"
}
