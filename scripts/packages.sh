# shellcheck shell=bash
# Gets the packages that a command needs, and does nothing when they are there. Most come from
# Debian or Ubuntu; what those lack comes from conda-forge.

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

# Downloads are kept in the user's cache, which all checkouts share.
package_cache=${XDG_CACHE_HOME:-$HOME/.cache}/arm_compute_c

# may_get WHAT: every download asks here first. With AC_NO_INSTALL set, it is listed instead, and
# the script ends: at once, or within get_together when the list is whole.
may_get() {
    if [[ -z ${AC_NO_INSTALL-} ]]; then
        say "Getting $1"
        return
    fi
    [[ ${missing_list-} == *"Missing: $1"$'\n'* ]] || missing_list+="Missing: $1"$'\n'
    [[ -n ${is_listing-} ]] || stop_if_missing
    return 1
}

stop_if_missing() {
    [[ -z ${missing_list-} ]] || die "nothing was installed, as asked"$'\n'"${missing_list%$'\n'}"
}

# get_together FUNCTION ARGUMENT...: calls the function, which gets packages, for each argument.
get_together() {
    local is_listing=1 argument
    for argument in "${@:2}"; do
        "$1" "$argument"
    done
    stop_if_missing
}

# one_at_a_time NAME COMMAND...: stages of CI run side by side, and may want the same thing.
one_at_a_time() {
    mkdir -p "$package_cache/locks"
    {
        ! command -v flock >/dev/null || flock 9
        "${@:2}"
    } 9>"$package_cache/locks/$1"
}

# Fetches the package lists, once in a run. One unreachable source must not block the others.
update_lists() {
    [[ -z ${lists_updated-} ]] || return 0
    one_at_a_time apt as_root apt-get -qq update || say "Some package lists could not be updated"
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
            [[ ${listed_packages-} == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! may_get "${missing[*]}, through apt-get install"; then
        listed_packages+=" ${missing[*]} "
        return
    fi
    update_lists
    one_at_a_time apt as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq \
        -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# apt_offers PACKAGE: whether it is installed, or this system's release has it.
apt_offers() {
    has_apt || return 1
    [[ -n ${AC_NO_INSTALL-} || -n $(apt-get indextargets) ]] || update_lists
    apt-cache show --no-all-versions "$1" &>/dev/null
}

# A source may name a file that lists mirrors. Puts the first of them in its place.
resolve_mirror_lists() {
    local kind address rest
    while read -r kind address rest; do
        if [[ $address == mirror+file:* ]]; then
            address=${address#mirror+file:}
            address=$(awk '/^[a-z]/ { sub("/?$", "/", $1); print $1; exit }' "${address%/}")
        fi
        echo "$kind $address $rest"
    done
}

# Prints the system's own archives as lines of a sources.list, for Arm packages.
# Ubuntu keeps those apart: in a folder of their own, and on its own servers under another name.
arm_sources() {
    # shellcheck disable=SC2016 # apt expands these fields.
    local format='deb $(REPO_URI) $(RELEASE) $(COMPONENT)' origin
    for origin in Debian Ubuntu; do
        apt-get indextargets --format "$format" 'Identifier: Packages' "Origin: $origin"
    done | resolve_mirror_lists | sed -E '\|/ubuntu/ |{
        s|/ubuntu/ |/ubuntu-ports/ |
        s#//([^/]*\.)?(archive|security)\.#//ports.#
    }' | sort -u
}

# debian_sources RELEASE: its line of a sources.list, from the archive that this system already uses.
debian_sources() {
    apt-get indextargets --format "deb \$(REPO_URI) $1 main" 'Label: Debian' | sort -u | sed -n 1p
}

debian_11_sources() {
    debian_sources bullseye
}

debian_13_sources() {
    debian_sources trixie
}

# download_and_unpack SOURCES ARCHITECTURE FOLDER LEFT_OUT PACKAGE...
# Unpacks the packages and those that they need, but for any whose name matches the regex LEFT_OUT.
# Uses an apt state of its own, so the system's architectures and packages stay as they are.
download_and_unpack() (
    sources=$1 architecture=$2 folder=$3 left_out=$4
    shift 4
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    mkdir -p "$state"/{lists/partial,cache/archives/partial,parts,keys} "$folder/.unpacked"
    touch "$state/status"
    echo "$sources" >"$state/sources.list"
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
        [[ ${archive##*/} =~ $left_out ]] || dpkg -x "$archive" "$folder"
    done
    cd "$folder/.unpacked" && touch "$@"
)

# unpack_missing LIST_SOURCES ARCHITECTURE FOLDER LEFT_OUT PACKAGE...
# The same, for those that FOLDER lacks. LIST_SOURCES is a function that prints the sources.
unpack_missing() {
    one_at_a_time "${3##*/}" unpack_if_missing "$@"
}

unpack_if_missing() {
    local list_sources=$1 architecture=$2 folder=$3 left_out=$4 package missing=()
    shift 4
    for package; do
        [[ -e $folder/.unpacked/$package ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    may_get "${missing[*]} for $architecture, to unpack into $folder" || return 0
    [[ -n $("$list_sources") ]] || update_lists
    [[ -n $("$list_sources") ]] || die "apt knows no archive with ${missing[*]}; Debian's has them"
    download_and_unpack "$("$list_sources")" "$architecture" "$folder" "$left_out" "${missing[@]}"
}

# link_packages FOLDER NAME: the presets look in build/packages/NAME.
link_packages() {
    mkdir -p build/packages
    [[ $(readlink "build/packages/$2") == "$1" ]] || ln -sfn "$1" "build/packages/$2"
}

# unpack_packages ARCHITECTURE PACKAGE...
# Provides another architecture's builds of this system's libraries, in build/packages/ARCHITECTURE.
unpack_packages() {
    local architecture=$1 folder
    shift
    if ! has_apt; then
        say "Unpack $architecture builds of these under build/packages/$architecture/usr: $*"
        return
    fi
    folder=$package_cache/$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)-$architecture
    # The C and C++ run times must be the cross compiler's own.
    unpack_missing arm_sources "$architecture" "$folder" '^(libc6|libgcc|libstdc\+\+|gcc-)' "$@"
    link_packages "$folder" "$architecture"
}

# unpack_debian_13 ARCHITECTURE FOLDER PACKAGE...
# For what Debian 12 lacks or has too old. The folder is a whole sysroot, with its own libc.
unpack_debian_13() {
    if ! has_apt; then
        say "Unpack Debian 13's $1 builds of these into $2: ${*:3}"
        return
    fi
    unpack_missing debian_13_sources "$1" "$2" '^$' "${@:3}"
    [[ ! -d $2 || -L $2/lib ]] || ln -sfn usr/lib "$2/lib"
}

# conda_packages NAME SPEC...
# Provides conda-forge's builds, such as zig=0.15, in build/packages/NAME. Nothing joins the PATH.
conda_packages() {
    local name=$1 folder=$package_cache/conda-$1
    shift
    if [[ ! -e $folder/.specs || $(<"$folder/.specs") != "$*" ]]; then
        may_get "$* from conda-forge, for $folder" || return 0
        command -v micromamba >/dev/null ||
            die "$* must come from conda-forge: put micromamba on the PATH, then try again"
        rm -rf "$folder"
        one_at_a_time conda micromamba create --yes --root-prefix "$package_cache/conda" \
            --prefix "$folder" --log-level error --override-channels --channel conda-forge "$@" >/dev/null
        echo "$*" >"$folder/.specs"
    fi
    link_packages "$folder" "$name"
}
