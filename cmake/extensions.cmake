# Builds the backend of each extension of Armv8.2 if the toolchain can, and otherwise leaves it out.
# For src/cpu.
include(CheckCSourceCompiles)
include(CheckSymbolExists)

# Before version 16, Clang declares the intrinsics only for a target that has the feature.
function(ac_get_extension_flags name llvm_feature result)
    set(flags "")
    if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
        # GCC takes the pragma in neon/extension.h.
    elseif(APPLE)
        # One command may compile for several architectures, and these must not reach x86-64.
        foreach(architecture arm64 arm64e arm64_32)
            list(APPEND flags -Xarch_${architecture} -march=armv8.2-a+${name})
        endforeach()
        list(APPEND flags -Wno-unused-command-line-argument)
    else()
        # Adding the feature, unlike -march, goes along with whatever CPU the build names.
        check_symbol_exists(__aarch64__ "" AC_TARGET_IS_AARCH64)
        if(AC_TARGET_IS_AARCH64)
            set(flags -Xclang -target-feature -Xclang +${llvm_feature})
        endif()
    endif()
    set(${result} ${flags} PARENT_SCOPE)
endfunction()

# `trial` is an expression of the `vector` v that needs the extension. The first of the files that
# follow has the kernels, and the rest only ask whether those are there.
function(ac_add_extension name llvm_feature vector trial kernels)
    # A toolchain for bare metal may not be able to link without the user's help.
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    ac_get_extension_flags(${name} ${llvm_feature} flags)
    string(TOUPPER ${name} NAME)

    list(JOIN flags " " CMAKE_REQUIRED_FLAGS)
    set(CMAKE_REQUIRED_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    check_c_source_compiles("
        #define AC_USES_${NAME}
        #include \"cpu/neon/extension.h\"
        #if AC_HAVE_NEON
        #include <arm_neon.h>
        ${vector} trial(${vector} v);
        ${vector} trial(${vector} v) { return ${trial}; }
        #endif
        " AC_COMPILES_${NAME})

    if(AC_COMPILES_${NAME})
        set_property(SOURCE ${kernels} TARGET_DIRECTORY arm_compute_c
            APPEND PROPERTY COMPILE_OPTIONS ${flags})
    else()
        message(NOTICE "arm_compute_c: this toolchain lacks ${name}, so that backend is left out")
        set_property(SOURCE cpu.c ${kernels} ${ARGN} TARGET_DIRECTORY arm_compute_c
            APPEND PROPERTY COMPILE_DEFINITIONS AC_HAVE_${NAME}=0)
    endif()
endfunction()

ac_add_extension(dotprod dotprod uint32x4_t "vdotq_u32(v, (uint8x16_t)v, (uint8x16_t)v)"
    neon/reduce/dotprod.c)
ac_add_extension(fp16 fullfp16 float16x8_t "vaddq_f16(v, v)"
    neon/arithmetic/fp16.c kernels/ops/binary.c kernels/ops/unary.c)
