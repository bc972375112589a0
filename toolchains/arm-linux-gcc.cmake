# Linux on 32-bit Arm, with GCC and the portable backend. Options are in linux-common.cmake.
set(ac_processor arm)
set(ac_triple arm-linux-gnueabihf)
set(ac_qemu qemu-arm)
include(${CMAKE_CURRENT_LIST_DIR}/linux-common.cmake)

set(CMAKE_C_COMPILER ${ac_triple}-gcc)
set(CMAKE_CXX_COMPILER ${ac_triple}-g++)
