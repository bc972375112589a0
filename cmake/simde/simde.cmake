# For the host-simde presets, in development only: compiles the NEON backend for an x86-64 host.
# SIMDe is a set of headers that spells each NEON intrinsic in the host's own instructions.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    find_path(AC_SIMDE_INCLUDE_DIR simde/arm/neon.h
        HINTS ${CMAKE_CURRENT_LIST_DIR}/../../build/packages/simde/usr/include REQUIRED)
    include_directories(SYSTEM ${CMAKE_CURRENT_LIST_DIR} ${AC_SIMDE_INCLUDE_DIR})
    add_compile_definitions(AC_HAVE_NEON=1 __ARM_FEATURE_DOTPROD=1)
    add_compile_options(-march=native)
endif()
