# shellcheck shell=bash
# What each CMake preset needs, and how to build and test it. Source it from the project's root.
source scripts/packages.sh
source scripts/onnxruntime.sh

# get_compiler PRESET: enough to build the library and to run a C program.
get_compiler() {
    local packages=(cmake ninja-build)
    if [[ $1 == arm ]]; then
        packages+=(gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user)
    elif [[ $1 == aarch64* ]] && ! is_aarch64; then
        packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
    else
        packages+=(gcc libc6-dev)
    fi
    case $1 in
    aarch64-clang | host-simde) packages+=(clang libomp-dev) ;;
    aarch64-bare) packages+=(picolibc-aarch64-linux-gnu) ;;
    host-asan | host-simde-asan) packages+=(clang libomp-dev libclang-rt-dev llvm) ;;
    esac
    install_packages "${packages[@]}"
    if [[ $1 == host-simde* ]] && ! is_aarch64; then
        unpack_debian_13 amd64 "$package_cache/debian-13-simde" libsimde-dev
        link_packages "$package_cache/debian-13-simde" simde
    fi
}

# get_dependencies PRESET: what the tests and the benchmarks need besides.
get_dependencies() {
    local libraries=(libcmocka-dev libpthreadpool-dev libdlpack-dev)
    local test_data=(libonnx-testdata python3-numpy python3-onnx)
    if [[ $1 == aarch64-shared || $1 == aarch64-bare ]]; then
        return
    elif [[ $1 == *onnxruntime ]]; then
        get_onnxruntime "$1"
    elif [[ $1 == arm ]]; then
        install_packages "${test_data[@]}"
        unpack_packages armhf "${libraries[@]}"
    elif [[ $1 == aarch64* ]] && ! is_aarch64; then
        install_packages "${test_data[@]}" g++-aarch64-linux-gnu
        unpack_packages arm64 "${libraries[@]}" libbenchmark-dev
    else
        # The tests call OpenCV's library itself, since python3-opencv would bring 100 MB more.
        install_packages "${test_data[@]}" g++ "${libraries[@]}" libbenchmark-dev \
            python3-pil libopencv-imgproc-dev
    fi
}

# get_preset PRESET: all that it needs.
get_preset() {
    local presets
    presets=$(sed -n 's/.*"configurePreset": "\([^"]*\)".*/\1/p' CMakePresets.json | sort -u | xargs)
    [[ " $presets " == *" $1 "* ]] || die "there is no preset '$1'; choose from: $presets"
    get_compiler "$1"
    get_dependencies "$1"
}

# configure_preset PRESET [CMAKE_ARGUMENT...]
configure_preset() {
    get_together get_preset "$1"
    cmake --log-level=WARNING --preset "$@" >/dev/null
}

# build_preset PRESET [TARGET...]
build_preset() {
    configure_preset "$1"
    say "Building $1"
    cmake --build --preset "$1" ${2:+--target} "${@:2}"
}

# QEMU's own default has every extension, and is slow. This CPU has all that the library uses.
default_cpu=${QEMU_CPU:-neoverse-n1}

# test_preset PRESET [CPU...]: builds it, then runs its tests as each emulated CPU. The caller may
# set the array `ctest_options`.
ctest_options=()
test_preset() {
    local preset=$1 cpu
    shift
    build_preset "$preset"
    local ctest=(ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)")
    ctest+=(${ctest_options[@]+"${ctest_options[@]}"})
    if [[ $preset != aarch64* ]] || is_aarch64; then
        say "Testing $preset"
        env -u QEMU_CPU "${ctest[@]}"
        return
    fi
    for cpu in "${@:-$default_cpu}"; do
        say "Testing $preset under QEMU, as $cpu"
        QEMU_CPU=$cpu "${ctest[@]}"
    done
}

# run_aarch64 PROGRAM [ARGUMENT...]
run_aarch64() {
    if is_aarch64; then
        "$@"
    else
        qemu-aarch64 -cpu "$default_cpu" -L /usr/aarch64-linux-gnu "$@"
    fi
}

# make_scratch: sets `scratch` to a folder outside the checkout that goes when the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# write_script FILE COMMANDS
write_script() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# run_steps PREFIX 'STEP...' [CHOSEN...]: calls PREFIX_STEP for the chosen steps, or else for all.
run_steps() {
    local prefix=$1 all step start
    read -ra all <<<"$2"
    shift 2
    for step; do
        [[ " ${all[*]} " == *" $step "* ]] || die "'$step' is not one of: ${all[*]}"
    done
    for step in "${@:-${all[@]}}"; do
        say "$prefix $step"
        start=$SECONDS
        "${prefix}_$step"
        say "$prefix $step passed in $((SECONDS - start)) s"
    done
}
