# Linux on AArch64, with GCC. Native on an AArch64 machine. Options are in linux-common.cmake.
set(ac_processor aarch64)
set(ac_triple aarch64-linux-gnu)
set(ac_qemu qemu-aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/linux-common.cmake)

if(ac_cross)
    set(CMAKE_C_COMPILER ${ac_triple}-gcc)
    set(CMAKE_CXX_COMPILER ${ac_triple}-g++)
else()
    set(CMAKE_C_COMPILER gcc)
    set(CMAKE_CXX_COMPILER g++)
endif()
