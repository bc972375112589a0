# shellcheck shell=bash
# Gets the Debian or Ubuntu packages that a command needs, and does nothing when they are there.

say() {
    printf '== %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

is_aarch64() {
    [[ $(uname -m) == aarch64 || $(uname -m) == arm64 ]]
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo here; run this as root, then try again: $*"
    fi
}

# Fetches the package lists, once in a run. One unreachable source must not block the others.
update_lists() {
    [[ -z ${lists_updated-} ]] || return 0
    as_root apt-get -qq update || say "Some package lists could not be updated"
    lists_updated=1
}

# install_packages PACKAGE...
install_packages() {
    if ! has_apt; then
        say "This is not Debian or Ubuntu. Install your system's equivalents of: $*"
        return
    fi
    local package missing=()
    for package in $(printf '%s\n' "$@" | sort -u); do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing ${missing[*]}"
    update_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
        install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints the system's own archives as lines of a sources.list, for Arm packages.
# Ubuntu keeps those apart: in a folder of their own, and on its own servers under another name.
arm_sources() {
    # shellcheck disable=SC2016 # apt expands these fields.
    local format='deb $(REPO_URI) $(RELEASE) $(COMPONENT)' origin
    for origin in Debian Ubuntu; do
        apt-get indextargets --format "$format" 'Identifier: Packages' "Origin: $origin"
    done | sed -E '\|/ubuntu/ |{
        s|/ubuntu/ |/ubuntu-ports/ |
        s#//([^/]*\.)?(archive|security)\.#//ports.#
    }' | sort -u
}

# download_and_unpack ARCHITECTURE FOLDER PACKAGE...
# Uses an apt state of its own, so the system's architectures and packages stay as they are.
download_and_unpack() (
    architecture=$1 folder=$2
    shift 2
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    mkdir -p "$state"/{lists/partial,cache/archives/partial,parts,keys} "$folder/.unpacked"
    touch "$state/status"
    arm_sources >"$state/sources.list"
    cp /usr/share/keyrings/{debian,ubuntu}-archive-keyring.gpg "$state/keys" 2>/dev/null || true
    options=(-qq -o Dir::Etc::SourceList="$state/sources.list"
        -o Dir::Etc::SourceParts="$state/parts" -o Dir::Etc::TrustedParts="$state/keys"
        -o Dir::State::Lists="$state/lists" -o Dir::State::status="$state/status"
        -o Dir::Cache="$state/cache" -o APT::Sandbox::User="$(id -un)"
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture"
        -o Acquire::Languages=none)
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends "$@" >/dev/null
    for archive in "$state"/cache/archives/*.deb; do
        # The C and C++ run times must be the cross compiler's own.
        case ${archive##*/} in
        libc6* | libgcc* | libstdc++* | gcc-*) ;;
        *) dpkg -x "$archive" "$folder" ;;
        esac
    done
    cd "$folder/.unpacked" && touch "$@"
)

# unpack_packages ARCHITECTURE PACKAGE...
# Provides another architecture's libraries in build/packages/ARCHITECTURE, where the presets look.
# It is a link into the user's cache, which all checkouts share.
unpack_packages() {
    local architecture=$1 link=build/packages/$1
    shift
    if ! has_apt; then
        say "Unpack $architecture builds of these under $link/usr: $*"
        return
    fi
    local release folder package missing=()
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/arm_compute_c/$release-$architecture
    for package; do
        [[ -e $folder/.unpacked/$package ]] || missing+=("$package")
    done
    if ((${#missing[@]})); then
        say "Unpacking ${missing[*]} for $architecture into $folder"
        [[ -n $(arm_sources) ]] || update_lists
        download_and_unpack "$architecture" "$folder" "${missing[@]}"
    fi
    mkdir -p build/packages
    ln -sfn "$folder" "$link"
}
