# shellcheck shell=sh
# What the scripts and .ci/run share: finding Rust and installing system packages.

# A linker, Mesa's Vulkan driver, and the X libraries that winit loads when it opens a window.
RUN_PACKAGES="gcc libc6-dev libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0"
# The FLIP picture metric is C++; Xvfb and xdotool drive the window.
TEST_PACKAGES="$RUN_PACKAGES g++ xvfb xdotool"

say() {
    echo "$*" >&2
}

require_cargo() {
    PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    command -v cargo >/dev/null && return
    say "eyewall needs Rust 1.95 or later, and cargo is not on the PATH. Install it from https://rustup.rs"
    exit 1
}

# Installs those of the packages in $1 that a Debian or Ubuntu machine lacks. It carries on if it
# cannot, since the machine may have the same things from elsewhere.
install_missing() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    missing=
    for package in $1; do
        dpkg-query --show --showformat '${Status}\n' "$package" 2>/dev/null |
            grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    say "Installing with apt-get:$missing"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    # One broken source fails the update, and the others are still worth trying.
    $as_root apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >&2 ||
        say "That failed. Carrying on; if eyewall does not work, run as root: apt-get install$missing"
}

require_chromium() {
    [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || install_missing chromium
}

# Installs the packages of the npm project in the folder $1, unless they are up to date.
require_npm_packages() {
    [ -z "$(find "$1/node_modules/.package-lock.json" -newer "$1/package-lock.json" 2>/dev/null)" ] || return 0
    command -v npm >/dev/null || install_missing npm
    npm --prefix "$1" ci --no-audit --no-fund --ignore-scripts
}
