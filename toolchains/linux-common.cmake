# What the Linux toolchains share. They set ac_processor, ac_triple and ac_qemu first.
#
#   AC_SYSROOT  a copy of the device's root file system; by default, the cross compiler's own
#   AC_CPU      a value for -mcpu, such as cortex-a76; by default, the architecture's baseline
#
# The environment variable QEMU_CPU chooses the emulated CPU each time that the tests run.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES AC_SYSROOT AC_CPU)

# CMake reads a toolchain file twice, so the flags start afresh.
set(CMAKE_C_FLAGS_INIT "")
if(AC_CPU)
    set(CMAKE_C_FLAGS_INIT -mcpu=${AC_CPU})
endif()
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")

cmake_host_system_information(RESULT ac_host_processor QUERY OS_PLATFORM)
string(REPLACE arm64 aarch64 ac_host_processor ${ac_host_processor})
if(ac_host_processor STREQUAL ac_processor AND NOT AC_SYSROOT)
    set(ac_cross FALSE)
    return()
endif()

set(ac_cross TRUE)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${ac_processor})
set(CMAKE_LIBRARY_ARCHITECTURE ${ac_triple})

if(AC_SYSROOT)
    set(CMAKE_SYSROOT ${AC_SYSROOT})
    set(ac_root ${AC_SYSROOT})

    # Debian's cross compilers search their own libc before the sysroot's, unless told otherwise.
    # C++ keeps their headers, which must follow libstdc++'s.
    set(ac_libraries " -B${ac_root}/usr/lib/${ac_triple} -B${ac_root}/usr/lib")
    set(ac_headers " -isystem ${ac_root}/usr/include/${ac_triple} -isystem ${ac_root}/usr/include")
    string(APPEND CMAKE_C_FLAGS_INIT ${ac_libraries} ${ac_headers})
    string(APPEND CMAKE_CXX_FLAGS_INIT ${ac_libraries})
else()
    set(ac_root /usr/${ac_triple})
    list(APPEND CMAKE_FIND_ROOT_PATH ${ac_root})
endif()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

find_program(AC_QEMU NAMES ${ac_qemu} ${ac_qemu}-static)
if(AC_QEMU)
    set(CMAKE_CROSSCOMPILING_EMULATOR ${AC_QEMU} -L ${ac_root})
endif()
