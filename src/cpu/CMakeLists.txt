target_sources(arm_compute_c PRIVATE
    arithmetic/padded.c
    backends.c
    cpu.c
    kernels/canvas.c
    kernels/move.c
    kernels/operands.c
    kernels/pieces.c
    kernels/plan.c
    kernels/plan_head.c
    kernels/scheduler.c
    kernels/space.c
    kernels/tiling.c
    kernels/copy/blocking.c
    kernels/copy/choose.c
    kernels/copy/costs.c
    kernels/copy/lookup.c
    kernels/copy/nested.c
    kernels/copy/plan.c
    kernels/copy/row_major.c
    kernels/copy/run.c
    kernels/copy/shuffle.c
    kernels/filter/long.c
    kernels/filter/paint.c
    kernels/filter/plan.c
    kernels/filter/weights.c
    kernels/map/conversion.c
    kernels/map/driver.c
    kernels/map/operator.c
    kernels/map/plan.c
    kernels/map/run.c
    kernels/map/staging.c
    kernels/map/tiles.c
    kernels/ops/arithmetic.c
    kernels/ops/binary.c
    kernels/ops/bytes.c
    kernels/ops/callback.c
    kernels/ops/constants.c
    kernels/ops/convert.c
    kernels/ops/fusions.c
    kernels/ops/line.c
    kernels/ops/list.c
    kernels/ops/plan.c
    kernels/ops/quantized.c
    kernels/ops/select.c
    kernels/ops/sweeps.c
    kernels/ops/tables.c
    kernels/ops/unary.c
    kernels/place/backends.c
    kernels/place/concat.c
    kernels/place/gather.c
    kernels/place/indices.c
    kernels/place/mix.c
    kernels/place/mix_step.c
    kernels/place/pad.c
    kernels/place/pick.c
    kernels/place/table.c
    kernels/reduce/blocks.c
    kernels/reduce/careful.c
    kernels/reduce/choose.c
    kernels/reduce/combine.c
    kernels/reduce/costs.c
    kernels/reduce/load.c
    kernels/reduce/methods/extremes.c
    kernels/reduce/methods/finish_args.c
    kernels/reduce/methods/indices.c
    kernels/reduce/methods/mean.c
    kernels/reduce/methods/sound_sums.c
    kernels/reduce/methods/sums.c
    kernels/reduce/methods/variance.c
    kernels/reduce/methods/wide_sums.c
    kernels/reduce/plan.c
    kernels/reduce/reductions.c
    kernels/reduce/run.c
    kernels/reduce/streams.c
    kernels/reduce/tiles.c
    kernels/resize/tiles.c
    kernels/resize/axes.c
    kernels/resize/choose.c
    kernels/resize/plan.c
    kernels/resize/run.c
    kernels/resize/tables.c
    kernels/rows/careful.c
    kernels/rows/chunks.c
    kernels/rows/plan.c
    kernels/rows/run.c
    kernels/rows/tiles.c
    portable/arithmetic/loop.c
    portable/arithmetic/shared.c
    portable/arithmetic/typed.c
    kernels/top_k/heap.c
    kernels/top_k/keys.c
    kernels/top_k/plan.c
    kernels/top_k/sieve.c
    kernels/warp/paint.c
    kernels/warp/plan.c
    kernels/yuv/plan.c
    portable/convert/kernels.c
    portable/copy/kernels.c
    portable/filter/kernels.c
    portable/lanes.c
    portable/place/kernels.c
    portable/reduce/casts.c
    portable/reduce/extremes.c
    portable/reduce/moments.c
    portable/reduce/ranks.c
    portable/reduce/squares.c
    portable/reduce/sums.c
    portable/reduce/wide_sums.c
    portable/resize/kernels.c
    portable/top_k/kernels.c
    portable/rows/kernels.c
    portable/yuv/kernels.c
    # These are empty unless the compiler's target is AArch64.
    neon/arithmetic/binary.c
    neon/arithmetic/fp16.c
    neon/arithmetic/fused.c
    neon/arithmetic/table.c
    neon/arithmetic/typed.c
    neon/arithmetic/unary.c
    neon/convert/affine.c
    neon/convert/bytes.c
    neon/convert/integers.c
    neon/convert/kernels.c
    neon/convert/quantize.c
    neon/convert/wide.c
    neon/copy/interleave.c
    neon/copy/kernels.c
    neon/copy/large_transpose.c
    neon/copy/lookup.c
    neon/copy/nested_transpose.c
    neon/copy/repeat.c
    neon/copy/short_runs.c
    neon/copy/shuffle.c
    neon/copy/transpose.c
    neon/copy/upsample.c
    neon/filter/kernels.c
    neon/place/kernels.c
    neon/place/mix.c
    neon/place/table.c
    neon/reduce/casts.c
    neon/reduce/dotprod.c
    neon/reduce/extremes.c
    neon/reduce/finish.c
    neon/reduce/kernels.c
    neon/reduce/moments.c
    neon/reduce/ranks.c
    neon/reduce/squares.c
    neon/reduce/strips.c
    neon/reduce/sum_columns.c
    neon/reduce/sum_rows.c
    neon/top_k/kernels.c
    neon/resize/kernels.c
    neon/rows/kernels.c
    neon/warp/kernels.c
    neon/yuv/kernels.c)

include(${PROJECT_SOURCE_DIR}/cmake/extensions.cmake)

# Clang would fuse the last zip before a store into st2, which takes twice as long on big cores. It
# would also take a loop over an array of vectors for a memcpy, and then keep them in memory.
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    set_source_files_properties(neon/copy/interleave.c neon/copy/nested_transpose.c
        neon/copy/transpose.c TARGET_DIRECTORY arm_compute_c
        PROPERTIES COMPILE_OPTIONS "-mllvm;-lower-interleaved-accesses=false;-fno-builtin-memcpy")
endif()

# A loop steps once past its last element, to an address that it never uses. With 32 bits and a
# stride of hundreds of megabytes, that step can wrap.
get_target_property(strided_loops arm_compute_c SOURCES)
list(FILTER strided_loops INCLUDE REGEX "/src/cpu/portable/(copy|reduce)/")
set_property(SOURCE ${strided_loops} TARGET_DIRECTORY arm_compute_c
    APPEND PROPERTY COMPILE_OPTIONS -fno-strict-overflow)

# On 32-bit Arm, Clang would give vectors of floats to NEON, which flushes subnormals there.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_symbol_exists(__arm__ "" AC_TARGET_IS_ARM32)
if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND AC_TARGET_IS_ARM32)
    get_target_property(lanes arm_compute_c SOURCES)
    list(FILTER lanes INCLUDE REGEX "/src/cpu/portable/(arithmetic/|rows/|lanes)")
    set_property(SOURCE ${lanes} TARGET_DIRECTORY arm_compute_c
        APPEND PROPERTY COMPILE_OPTIONS -Xclang -target-feature -Xclang -neon)
endif()

# Kernels and engines count on the optimiser to keep arrays in registers and frames small. Without
# it, one can take 60 KiB of stack, so a debug build optimises them too. No stack is promised under
# a sanitizer.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    get_target_property(engines arm_compute_c SOURCES)
    list(FILTER engines INCLUDE REGEX "/src/cpu/(arithmetic|kernels|neon|portable)/")
    set_property(SOURCE ${engines} TARGET_DIRECTORY arm_compute_c
        APPEND PROPERTY COMPILE_OPTIONS -O2)
endif()
