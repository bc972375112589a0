# Builds the dot product backend if the toolchain can, and otherwise leaves it out. For src/cpu.
include(CheckCSourceCompiles)
include(CheckSymbolExists)

# Before version 16, Clang declares the intrinsics only for a target that has the feature.
function(ac_get_dotprod_flags result)
    set(flags "")
    if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
        # GCC takes the pragma in neon/dotprod_target.h.
    elseif(APPLE)
        # One command may compile for several architectures, and these must not reach x86-64.
        foreach(architecture arm64 arm64e arm64_32)
            list(APPEND flags -Xarch_${architecture} -march=armv8.2-a+dotprod)
        endforeach()
        list(APPEND flags -Wno-unused-command-line-argument)
    else()
        # Adding the feature, unlike -march, goes along with whatever CPU the build names.
        check_symbol_exists(__aarch64__ "" AC_TARGET_IS_AARCH64)
        if(AC_TARGET_IS_AARCH64)
            set(flags -Xclang -target-feature -Xclang +dotprod)
        endif()
    endif()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(ac_add_dotprod_backend)
    # A toolchain for bare metal may not be able to link without the user's help.
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    ac_get_dotprod_flags(flags)

    list(JOIN flags " " CMAKE_REQUIRED_FLAGS)
    set(CMAKE_REQUIRED_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    check_c_source_compiles([[
        #include "cpu/neon/dotprod_target.h"
        #if AC_HAVE_NEON
        #include <arm_neon.h>
        uint32x4_t dot(uint32x4_t sum, uint8x16_t v);
        uint32x4_t dot(uint32x4_t sum, uint8x16_t v) { return vdotq_u32(sum, v, v); }
        #endif
        ]] AC_COMPILES_DOTPROD)

    if(AC_COMPILES_DOTPROD)
        set_property(SOURCE neon/reduce/dotprod.c TARGET_DIRECTORY arm_compute_c
            APPEND PROPERTY COMPILE_OPTIONS ${flags})
    else()
        message(NOTICE "arm_compute_c: this toolchain lacks the dot product, so that backend is left out")
        set_property(SOURCE cpu.c neon/reduce/dotprod.c TARGET_DIRECTORY arm_compute_c
            APPEND PROPERTY COMPILE_DEFINITIONS AC_HAVE_DOTPROD=0)
    endif()
endfunction()

ac_add_dotprod_backend()
