/* The contract between the reduce engine and its micro-kernels.
 *
 * Every sum kernel adds a block of the input to some partial sums:
 *
 *     for (o < outputs) for (r < rows) for (e < length)
 *         sums[o] += src[o x args.output + r x args.row + e x args.element]
 *
 * They differ in the strides and the least extents that they assume, which a pattern names. A block
 * is no deeper than its pattern's depth. A kernel reads only between the block's lowest and highest
 * element, but where its pattern says otherwise. A finish kernel then turns sums into means. */
#ifndef AC_CPU_REDUCE_KERNELS_H
#define AC_CPU_REDUCE_KERNELS_H

#include "core/compiler.h"
#include "core/type_traits.h"
#include "cpu/backends.h"

typedef enum ac_reduce_pattern {
    /* Any strides. The portable one is the twin of every other kernel. */
    AC_BY_ELEMENTS,
    /* The outputs' elements are neighbours, so vectors add lane by lane. They fill a vector, or
     * else they are accumulated, and the kernel may touch the whole vector that ends with them, in
     * the input and in the sums. A sum's order of additions does not depend on its place. */
    AC_BY_COLUMNS,
    /* At least four runs of such columns, each at least a vector wide, that are summed side by
     * side. An "output" is a run of `args.run_lanes`, whose sums lie `args.run_pitch` after those
     * of the run before. It never accumulates. */
    AC_BY_NARROW_COLUMNS,
    /* Rows of 2 to 4 contiguous elements, less than a vector, follow each other with no gap from
     * one output to the next. The outputs fill a vector. */
    AC_BY_CHANNELS,
    /* Rows are contiguous. If one is shorter than a vector, the kernel may read the whole vector
     * that ends with it. There are at least four outputs, which are summed at once, and at most
     * AC_COLUMN_DEPTH rows. */
    AC_BY_SHORT_ROWS,
    /* The same rows, for any number of outputs, which are summed one by one. */
    AC_BY_LONG_ROWS,
    AC_REDUCE_PATTERNS
} ac_reduce_pattern;

/* How large a block may be. A kernel adds to each of its accumulators at most once for each step
 * along a row, and a block has at most `depth` steps. That bounds the error of an f32 accumulator,
 * and lets 8-bit elements be summed in 16 bits. */
enum {
    AC_SHORT_ROW_STEP_BYTES = 32,
    AC_LONG_ROW_STEP_BYTES = 256, /* Half that for a type whose sums are wider. */
    AC_ROW_DEPTH = 120,
    /* For the other patterns a step is one element, and so may be one cache line, which a kernel
     * should still find in the cache when it comes back for the next outputs. */
    AC_COLUMN_DEPTH = 64,
};

/* AC_BY_COLUMNS of bytes may go twice as deep: their sums are exact, and cost more to store. */
AC_INLINE ptrdiff_t ac_column_depth(ptrdiff_t usual_depth, ptrdiff_t width)
{
    return width == 1 ? 2 * usual_depth : usual_depth;
}

/* Expands `X(suffix, type)` for each type that has a mean. */
#define AC_FOR_EACH_MEAN_TYPE(X)                                                                   \
    X(i8, AC_TYPE_I8)                                                                              \
    X(u8, AC_TYPE_U8)                                                                              \
    X(i16, AC_TYPE_I16)                                                                            \
    X(i32, AC_TYPE_I32)                                                                            \
    X(f16, AC_TYPE_F16)                                                                            \
    X(bf16, AC_TYPE_BF16)                                                                          \
    X(f32, AC_TYPE_F32)                                                                            \
    X(f64, AC_TYPE_F64)

/* The type that the sums of `type` have. */
AC_INLINE ac_type ac_sum_type(ac_type type)
{
    switch (type) {
    case AC_TYPE_I8:
    case AC_TYPE_U8:
    case AC_TYPE_I16: return AC_TYPE_I32;
    case AC_TYPE_I32: return AC_TYPE_I64;
    case AC_TYPE_F64: return AC_TYPE_F64;
    default: return AC_TYPE_F32;
    }
}

/* The elements in a step of AC_BY_LONG_ROWS. */
AC_INLINE ptrdiff_t ac_long_row_step(ac_type type)
{
    const ptrdiff_t width = ac_width_of(type);
    AC_ASSUME(width > 0);
    return AC_LONG_ROW_STEP_BYTES / width / (ac_sum_type(type) == type ? 1 : 2);
}

typedef struct ac_reduce_args ac_reduce_args;

/* Stores the block's sums in the dense array `sums`, or with `accumulate` adds them to it. */
typedef void ac_reduce_kernel(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,
                              ptrdiff_t rows, ptrdiff_t length, void *sums, bool accumulate);

struct ac_reduce_args {
    ptrdiff_t output, row, element; /* Byte strides, none negative. */
    union {
        struct {
            int32_t run_lanes, run_pitch; /* For AC_BY_NARROW_COLUMNS, in sums. */
        };
        struct {
            ac_reduce_kernel *columns; /* For the engine's ac_sum_in_streams(). */
            ptrdiff_t streams;
        };
    };
};

/* What turns a sum into a mean. For integers it depends on the count and the quantization alone, so
 * that backends and strides cannot change a result. */
typedef struct ac_finish_args {
    int64_t count; /* Of the elements in a sum. */
    int64_t bias;  /* The count times the input's zero point. */
    /* The input's scale over the output's scale and the count. For integers it is nudged up where
     * that makes ties and whole quotients come out right: see finish_args.c. */
    double factor;
    /* For floats, two positive terms that add up to `factor`: a mean that f32 can hold comes out
     * exact, and an infinity stays one. With `fits_f32`, the first is `factor` itself. */
    float factor_high, factor_low;
    int32_t zero_point; /* Of the output. */
    /* Whether the mean is by definition the sum over the count, in integers. Multiplying by
     * `factor` gives the same for any count whose sums need no totals. */
    bool divides;
    /* For 8-bit types: whether `factor` is an f32, no product is a tie, and all fit in 16 bits. */
    bool fits_f32;
} ac_finish_args;

/* Writes `count` contiguous means, which may take the place of their sums. It may read the sums of
 * a whole vector of means, if there are fewer. */
typedef void ac_finish_kernel(const ac_finish_args *args, const void *sums, ptrdiff_t count,
                              uint8_t *dst);

/* NULL where the backend has none. */
typedef struct ac_mean_kernels {
    ac_reduce_kernel *sum[AC_REDUCE_PATTERNS];
    ac_finish_kernel *finish;
} ac_mean_kernels;

/* One backend's kernels. */
typedef struct ac_reduce_kernels {
    /* The depth, up to AC_COLUMN_DEPTH, at which its AC_BY_COLUMNS does best. A deep block stores
     * its sums less often; a shallow one reads fewer streams at once, which suits a prefetcher. */
    ptrdiff_t column_depth;
    ac_mean_kernels types[AC_TYPES];
} ac_reduce_kernels;

extern const ac_reduce_kernels ac_reduce_portable, ac_reduce_neon, ac_reduce_dotprod;
extern const ac_reduce_kernels *const ac_reduce_backends[AC_BACKENDS];

/* Defines the sum kernel `name` as an always-inline `body`, which takes the constants that follow
 * it here before the kernel's own arguments. */
#define AC_DEFINE_REDUCE_KERNEL(linkage, name, body, ...)                                          \
    linkage void name(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,           \
                      ptrdiff_t rows, ptrdiff_t length, void *sums, bool accumulate)               \
    {                                                                                              \
        body(__VA_ARGS__, args, src, outputs, rows, length, sums, accumulate);                     \
    }

/* Likewise for a finish kernel. */
#define AC_DEFINE_FINISH_KERNEL(linkage, name, body, type)                                         \
    linkage void name(const ac_finish_args *args, const void *sums, ptrdiff_t count, uint8_t *dst) \
    {                                                                                              \
        body(type, args, sums, count, dst);                                                        \
    }

#endif
