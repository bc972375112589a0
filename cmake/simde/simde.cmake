# For the host-simde presets, in development only: compiles the NEON backend for an x86-64 host.
# SIMDe is a set of headers that spells each NEON intrinsic in the host's own instructions.

# The other files then compile as in a build without SIMDe, and ccache serves both.
function(ac_compile_neon_for_this_cpu)
    get_target_property(sources arm_compute_c SOURCES)
    list(FILTER sources INCLUDE REGEX "/src/cpu/neon/")
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -march=native)
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    find_path(AC_SIMDE_INCLUDE_DIR simde/arm/neon.h
        HINTS ${CMAKE_CURRENT_LIST_DIR}/../../build/packages/simde/usr/include REQUIRED)
    include_directories(SYSTEM ${CMAKE_CURRENT_LIST_DIR} ${AC_SIMDE_INCLUDE_DIR})
    add_compile_definitions(AC_HAVE_NEON=1 AC_HAVE_FP16=0 __ARM_FEATURE_DOTPROD=1)
    cmake_language(DEFER CALL ac_compile_neon_for_this_cpu)
endif()
