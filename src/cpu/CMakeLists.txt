target_sources(arm_compute_c PRIVATE
    cpu.c
    kernels/blocking.c
    kernels/copy_choice.c
    kernels/copy_engine.c
    kernels/pieces.c
    kernels/plan.c
    kernels/plan_head.c
    kernels/reduce_plan.c
    kernels/reduce_run.c
    kernels/reflow_engine.c
    kernels/scaling.c
    kernels/shuffle.c
    kernels/totals.c
    kernels/walk.c
    portable/copy.c
    portable/reduce.c
    # These are empty unless the compiler's target is AArch64.
    neon/copy.c
    neon/dotprod.c
    neon/finish.c
    neon/planes.c
    neon/reduce.c
    neon/short_runs.c
    neon/shuffle.c
    neon/sum_columns.c
    neon/sum_rows.c
    neon/transpose.c)

# Clang declares the dot product's intrinsics only for a target that has it. Adding the feature,
# unlike -march, goes along with whatever CPU or architectures the rest of the build names.
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    include(CheckSymbolExists)
    if(APPLE)
        set(dotprod_flags -Xarch_arm64 -march=armv8.2-a+dotprod)
    else()
        check_symbol_exists(__aarch64__ "" AC_TARGET_IS_AARCH64)
        if(AC_TARGET_IS_AARCH64)
            set(dotprod_flags -Xclang -target-feature -Xclang +dotprod)
        endif()
    endif()
    set_source_files_properties(neon/dotprod.c TARGET_DIRECTORY arm_compute_c
        PROPERTIES COMPILE_OPTIONS "${dotprod_flags}")
endif()

# Clang would fuse the last zip before a store into st2, which takes twice as long on big cores. It
# would also take a loop over an array of vectors for a memcpy, and then keep them in memory.
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    set_source_files_properties(neon/planes.c neon/transpose.c TARGET_DIRECTORY arm_compute_c
        PROPERTIES COMPILE_OPTIONS "-mllvm;-lower-interleaved-accesses=false;-fno-builtin-memcpy")
endif()

# A loop steps once past its last element, to an address that it never uses. With 32 bits and a
# stride of hundreds of megabytes, that step can wrap.
set_source_files_properties(portable/copy.c portable/reduce.c TARGET_DIRECTORY arm_compute_c
    PROPERTIES COMPILE_OPTIONS -fno-strict-overflow)
