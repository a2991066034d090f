# Sourced by the other scripts: installs the Debian or Ubuntu packages that are missing, and finds cargo.
# shellcheck shell=bash

BUILD_PACKAGES=(build-essential pkg-config libudev-dev libasound2-dev)
RUN_PACKAGES=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libopenxr-loader1)

# What every package carries beside the program.
PAPERS=(README.md CONTRIBUTING.md LICENSE-MIT LICENSE-APACHE assets/THIRD-PARTY.txt docs)

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so these are taken to be installed: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *" installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_cargo() {
  PATH=$PATH:$HOME/.cargo/bin
  command -v cargo >/dev/null && return
  echo "error: Planetoid needs Rust 1.95 or newer. Get it from https://rustup.rs and run this again." >&2
  exit 1
}
