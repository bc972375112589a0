# shellcheck shell=bash
# The builds of ONNX Runtime for the execution provider. Debian 12 and 13 have none with plug-ins.
source scripts/packages.sh

debian_14_sources() {
    debian_sources forky
}

# unpack_onnxruntime NAME: Debian's arm64 build, as a whole sysroot in build/packages/NAME.
unpack_onnxruntime() {
    local folder=$package_cache/debian-14-arm64
    has_apt || die "point CMake at ONNX Runtime's headers: see docs/onnxruntime.md"
    unpack_missing debian_14_sources arm64 "$folder" '^$' libonnxruntime-dev
    [[ ! -d $folder || -L $folder/lib ]] || ln -sfn usr/lib "$folder/lib"
    link_packages "$folder" "$1"
}

# This machine's build, for C and with a Python of its own, in build/packages/onnxruntime. It is the
# oldest that is to be had, since a newer interface would hide a call that older ones lack.
install_onnxruntime() {
    conda_packages onnxruntime 'onnxruntime=1.24.*=*cpu' 'onnxruntime-cpp>=1.23=*cpu' 'onnx>=1.17'
}

# get_onnxruntime PRESET: building takes only the headers, which are the same for every machine.
get_onnxruntime() {
    if [[ $1 == aarch64* ]]; then
        unpack_onnxruntime onnxruntime-arm64
    elif command -v micromamba >/dev/null; then
        install_onnxruntime
    else
        unpack_onnxruntime onnxruntime
    fi
}
