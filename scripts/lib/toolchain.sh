# shellcheck shell=bash
# Installs the compiler, Qt and the control plane, and runs commands with them.
# Debian 13 packages all that the build needs. Other hosts get a Debian 13 root in the user's cache folder.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${PILOTHOUSE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pilothouse}

debian_packages=(
    g++ cmake ninja-build ccache mold pkgconf ca-certificates curl git clang-format shellcheck etcd-server
    dbus-daemon
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins qt6-svg-plugins qt6-wayland qt6-websockets-dev qcoro-qt6-dev
    libqt6sql6-sqlite libkf6syntaxhighlighting-dev libvterm-dev zlib1g-dev libprotozero-dev
    libkf6archive-dev libyaml-cpp-dev libsimdjson-dev libssl-dev libgraphviz-dev graphviz fonts-dejavu-core fonts-inter
)
conda_packages=(kubernetes-server=1.34.3 kubernetes-client=1.34.3 flux=2.8.8 consul=1.7.3 age=1.3.1)
# These go into the product.
shipped_packages=(kustomize=5.8.1 kubernetes-helm=4.2.0 go-sops=3.13.1)
shipped_programs=(kustomize helm sops)
# Debian's clang-tidy 19 runs every check over Qt's own headers, and so takes four times as long.
tidy_packages=(clang-tools=22.1.0 clang-22=22.1.0)
sanitizer_packages=(clang-22=22.1.0 compiler-rt22=22.1.0 llvm-tools=22.1.0)

say() {
    printf 'pilothouse: %s\n' "$*" >&2
}

fail() {
    say "$@"
    exit 2
}

# Folders are named after their contents, so a changed package list never reuses an old installation.
fingerprint() {
    printf '%s\n' "$@" | sha256sum | cut -c1-12
}

host_is_debian_13() {
    grep -qx 'VERSION_CODENAME=trixie' /etc/os-release
}

if host_is_debian_13; then
    toolchain_root=
else
    toolchain_root=$cache/debian-13-$(fingerprint "${debian_packages[@]}")
fi
cluster_tools=$cache/cluster-$(fingerprint "${conda_packages[@]}")
shipped_tools=$cache/shipped-$(fingerprint "${shipped_packages[@]}")
tidy_tools=$cache/clang-tidy-$(fingerprint "${tidy_packages[@]}")
sanitizer_tools=$cache/clang-$(fingerprint "${sanitizer_packages[@]}")

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "installing packages needs root, and sudo is not installed. Run this script as root, or install sudo."
    fi
}

install_on_host() {
    local package missing=()
    command -v dpkg-query >/dev/null || fail "these scripts need Debian 12 or 13. The README shows a plain CMake build."
    for package in "$@"; do
        if [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0
    say "installing ${missing[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_debian_root() {
    [[ -d $toolchain_root ]] && return 0
    say "making a Debian 13 root in $toolchain_root (once; a few minutes and about 2 GB)"
    mkdir -p "$cache"
    as_root rm -rf --one-file-system "$toolchain_root.partial"
    as_root mmdebstrap --variant=apt --include="${debian_packages[*]}" trixie "$toolchain_root.partial" >&2
    as_root mv "$toolchain_root.partial" "$toolchain_root"
}

install_compiler() {
    if host_is_debian_13; then
        # The etcd-server package would start a system service; install_cluster_tools unpacks its program instead.
        local package packages=()
        for package in "${debian_packages[@]}"; do
            [[ $package == etcd-server ]] || packages+=("$package")
        done
        install_on_host "${packages[@]}"
    else
        install_on_host mmdebstrap debian-archive-keyring bubblewrap fonts-dejavu-core
        install_debian_root
    fi
}

# unpack_program PACKAGE PROGRAM takes one out of its package, whose installation would start a system service.
unpack_program() {
    local download
    download=$(mktemp -d)
    as_root apt-get update -qq >&2
    (cd "$download" && apt-get download -qq "$1" >&2 && dpkg-deb --extract "$1"_*.deb .)
    cp "$download/usr/bin/$2" "$cluster_tools/bin"
    rm -r "$download"
}

require_micromamba() {
    [[ -x $cluster_tools/bin/etcd ]] || command -v micromamba >/dev/null ||
        fail "micromamba is needed to install kustomize, helm, sops and the sandbox's Kubernetes programs. Install it, and put it on PATH."
}

install_shipped_tools() {
    [[ -d $shipped_tools/licenses/sops ]] && return 0
    install_once "$shipped_tools" "kustomize, helm and sops" "${shipped_packages[@]}"
    local i package
    mkdir -p "$shipped_tools/licenses"
    for i in "${!shipped_programs[@]}"; do
        package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$shipped_tools/conda-meta/${shipped_packages[i]/=/-}"-*.json)
        cp -rT "$package/info/licenses" "$shipped_tools/licenses/${shipped_programs[i]}"
    done
}

# install_once FOLDER WHAT PACKAGE...
install_once() {
    [[ -e $1/installed ]] && return 0
    require_micromamba
    say "installing $2 in $1 (once)"
    rm -rf "$1"
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:3}" >&2
    touch "$1/installed"
}

install_clang_tidy() {
    install_once "$tidy_tools" clang-tidy "${tidy_packages[@]}"
}

install_cluster_tools() {
    install_on_host curl git openssl
    [[ -x $cluster_tools/bin/etcd ]] && return 0
    say "installing Kubernetes, Flux, Consul and a registry in $cluster_tools (once)"
    rm -rf "$cluster_tools"
    micromamba create --yes --quiet --prefix "$cluster_tools" --channel conda-forge "${conda_packages[@]}" >&2
    unpack_program docker-registry docker-registry
    # The API server needs etcd 3.5 for streaming lists, and conda-forge has only 3.4.
    if host_is_debian_13; then
        unpack_program etcd-server etcd
    else
        cp "$toolchain_root/usr/bin/etcd" "$cluster_tools/bin"
    fi
}

# Runs a command with Debian 13's /usr in place of the host's. Paths, loopback and the display stay the host's.
in_toolchain() {
    local command=(env "CCACHE_DIR=$cache/ccache" "CCACHE_BASEDIR=$project" CCACHE_DEPEND=true LC_ALL=C.UTF-8)
    command+=("CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime" "$@")
    if host_is_debian_13; then
        "${command[@]}"
    else
        bwrap --dev-bind / / --die-with-parent --setenv PATH /usr/bin \
            --ro-bind "$toolchain_root/usr" /usr \
            --ro-bind "$toolchain_root/etc/alternatives" /etc/alternatives \
            --ro-bind "$toolchain_root/etc/ld.so.cache" /etc/ld.so.cache \
            "${command[@]}"
    fi
}

build_tree=$project/build/tree
build_options=(
    '-DCMAKE_CXX_FLAGS_RELEASE=-O2' -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
)

# From here on, compile and run_tests use a build of their own. It is Clang's, since GCC has no libFuzzer.
use_sanitizers() {
    install_once "$sanitizer_tools" "Clang and its sanitizers" "${sanitizer_packages[@]}"
    build_tree=$project/build/sanitized
    build_options=(
        "-DCMAKE_CXX_COMPILER=$sanitizer_tools/bin/clang++-22" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
        '-DCMAKE_CXX_FLAGS_RELEASE=-O0 -g1 -Xclang -fno-pch-timestamp'
        "-DCMAKE_PROJECT_INCLUDE=$project/tests/sanitizers.cmake"
    )
}

with_test_tools() {
    in_toolchain env "PATH=/usr/bin:$cluster_tools/bin:$shipped_tools/bin" "$@"
}

# Arguments go to ctest. The tests often wait for a server, so there is one more of them than there are cores.
run_tests() {
    with_test_tools ctest --test-dir "$build_tree" --parallel $(($(nproc) + 1)) --output-on-failure --no-tests=error "$@"
}

# Builds the named targets, or all of them.
compile() {
    local stamp
    stamp=$build_tree/toolchain-$(fingerprint "$project" "${debian_packages[@]}" "${build_options[@]}")
    if [[ ! -e $stamp ]]; then
        rm -rf "$build_tree"
        in_toolchain cmake -S "$project" -B "$build_tree" -G Ninja --log-level=WARNING \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_LINKER_TYPE=MOLD "${build_options[@]}" >&2
        touch "$stamp"
    fi
    in_toolchain cmake --build "$build_tree" --parallel "$(nproc)" --target "${@:-all}" >&2
}
