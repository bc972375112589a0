# Linux on AArch64, with Clang. Native on an AArch64 machine. Options are in linux-common.cmake.
# A cross build takes libc and the linker from the GCC cross toolchain.
set(ac_processor aarch64)
set(ac_triple aarch64-linux-gnu)
set(ac_qemu qemu-aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/linux-common.cmake)

set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
if(ac_cross)
    set(CMAKE_C_COMPILER_TARGET ${ac_triple})
    set(CMAKE_CXX_COMPILER_TARGET ${ac_triple})
endif()
