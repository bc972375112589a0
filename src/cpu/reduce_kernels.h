/* The contract between the reduce engine and its micro-kernels.
 *
 * Every kernel takes a block of the input into some partial results, or "partials". For a sum:
 *
 *     for (o < outputs) for (r < rows) for (e < length)
 *         partials[o] += src[o x args.output + r x args.row + e x args.element]
 *
 * Kernels come in families, each with its own kind of partial:
 *
 *     sums, squares   a sum of ac_sum_type(), or for u16, u32, i64 and u64 that of wide_sum.h
 *     min, max        an element
 *     argmin, argmax  a rank, which packs an element's key with its index: see order.h
 *     moments         a count, a mean and the squares about it: see moments.h
 *
 * Within a family they differ in the strides and the least extents that they assume, which a
 * pattern names. A block is no deeper than its pattern's depth. A kernel reads only between the
 * block's lowest and highest element, but where its pattern says otherwise. A finish kernel then
 * turns partials into results. */
#ifndef AC_CPU_REDUCE_KERNELS_H
#define AC_CPU_REDUCE_KERNELS_H

#include "core/compiler.h"
#include "core/type_traits.h"
#include "cpu/backends.h"
#include "cpu/order.h"
#include "cpu/pair.h"

typedef enum ac_reduce_pattern {
    /* Any strides. The portable one is the twin of every other kernel. */
    AC_BY_ELEMENTS,
    /* The outputs' elements are neighbours, so vectors work lane by lane. They fill a vector, or
     * else they are accumulated, and the kernel may touch the whole vector that ends with them, in
     * the input and in the partials; a min or a max may even take those lanes in. An output's order
     * of operations does not depend on its place. */
    AC_BY_COLUMNS,
    /* At least four runs of such columns, each at least a vector wide, that are taken side by
     * side. An "output" is a run of `args.run_lanes`, whose partials lie `args.run_pitch` after
     * those of the run before. It never accumulates, unless AC_BY_COLUMNS has the same kernel. */
    AC_BY_NARROW_COLUMNS,
    /* Rows of 2 to 4 contiguous elements, less than a vector, follow each other with no gap from
     * one output to the next. The outputs fill a vector. */
    AC_BY_CHANNELS,
    /* Rows are contiguous. If one is shorter than a vector, the kernel may read the whole vector
     * that ends with it. There are at least four outputs, which are taken at once, and at most
     * AC_COLUMN_DEPTH rows. */
    AC_BY_SHORT_ROWS,
    /* The same rows, for any number of outputs, which are taken one by one. */
    AC_BY_LONG_ROWS,
    AC_REDUCE_PATTERNS
} ac_reduce_pattern;

/* How large a block may be. A kernel adds to each of its accumulators at most once for each step
 * along a row, and a block has at most `depth` steps. That bounds the error of an f32 accumulator,
 * and lets 8-bit elements be summed in 16 bits. */
enum {
    AC_SHORT_ROW_STEP_BYTES = 32,
    AC_LONG_ROW_STEP_BYTES = 256, /* Half that for a type whose sums are wider. */
    AC_SQUARES_STEP = 32,         /* Elements in a step of a long row of squares or moments. */
    AC_RANKS_STEP_BYTES = 128,    /* In a step of a long row of argmin or argmax. */
    AC_MOST_SHORT_RANKS = 256,    /* Elements in a short row of those: a byte must count them. */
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

/* Expands `X(suffix, type)` for each type that ac_mean() takes. */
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

/* The elements in a step of a sum by AC_BY_LONG_ROWS. */
AC_INLINE ptrdiff_t ac_long_row_step(ac_type type)
{
    const ptrdiff_t width = ac_width_of(type);
    AC_ASSUME(width > 0);
    return AC_LONG_ROW_STEP_BYTES / width / (ac_sum_type(type) == type ? 1 : 2);
}

typedef struct ac_reduce_args ac_reduce_args;

/* Takes a block into the dense array `partials`, which holds `held` terms of each output so far. If
 * that is 0, the array is overwritten. Argmin and argmax count the block's indices on from `held`;
 * the other families only ask whether it is 0. */
typedef void ac_reduce_kernel(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,
                              ptrdiff_t rows, ptrdiff_t length, void *partials, ptrdiff_t held);

struct ac_reduce_args {
    ptrdiff_t output, row, element; /* Byte strides, none negative. */
    int16_t run_lanes, run_pitch;   /* For AC_BY_NARROW_COLUMNS, in partials; else 0. */
    int16_t zero_point;             /* That 8-bit elements lose before they are squared. */
    ac_order order;  /* All families have its type; extremes and ranks have the rest. */
    uint8_t streams; /* This and the next are for ac_reduce_in_streams(). */
    ac_reduce_kernel *columns;
};

/* Runs the statement that follows with `term` at each element of one output's block. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define AC_FOR_EACH_TERM(term, args, src, rows, length)                                            \
    for (ptrdiff_t row = 0, left = (length); row < (rows); row++, left = (length))                 \
        for (const uint8_t *term = (src) + row * (args)->row; left > 0;                            \
             left--, term += (args)->element)
// NOLINTEND(bugprone-macro-parentheses)

/* What turns a sum into a result. For integers it depends on the count and the quantization alone,
 * so that backends and strides cannot change a result. */
typedef struct ac_sum_finish {
    int64_t divisor; /* The count of a mean, and 1 for a sum. */
    int64_t bias;    /* The count times the input's zero point. */
    /* The input's scale over the output's scale and the divisor. For integers it is nudged up where
     * that makes ties and whole quotients come out right: see finish_args.c. */
    double factor;
    /* For floats, two positive terms that add up to `factor`: a mean that f32 can hold comes out
     * exact, and an infinity stays one. With `fits_f32`, the first is `factor` itself. */
    float factor_high, factor_low;
    int32_t zero_point; /* Of the output. */
    /* Whether the result is by definition the sum over the divisor, in integers. Multiplying by
     * `factor` gives the same for any count whose sums need no totals. */
    bool divides;
    /* For 8-bit types: whether `factor` is an f32, no product is a tie, and all fit in 16 bits. */
    bool fits_f32;
} ac_sum_finish;

typedef struct ac_finish_args {
    uint8_t from, to; /* The types of the reduction's input and output. */
    ac_order order;
    union {
        ac_sum_finish sum; /* A variance is finished as a sum of squares is. */
        /* For ranks: the axis's extent, if the engine runs along it from its end; else 0. */
        int64_t reversed_extent;
    };
} ac_finish_args;

/* Writes `count` contiguous results. They may take the place of their partials, unless they are
 * wider. It may read beyond the last partial: as many as fill a vector with results, or make a
 * group of four. */
typedef void ac_finish_kernel(const ac_finish_args *args, const void *partials, ptrdiff_t count,
                              uint8_t *dst);

/* A finish to means that have the float type of their sums. It is true only if all sums are finite.
 * It may be false needlessly, where they are so large that their products overflow. */
typedef bool ac_checked_finish_kernel(const ac_finish_args *args, const void *sums, ptrdiff_t count,
                                      uint8_t *dst);

/* NULL where the backend has none. */
typedef struct ac_type_kernels {
    ac_reduce_kernel *by[AC_REDUCE_PATTERNS];
    ac_finish_kernel *finish;
    ac_checked_finish_kernel *checked_finish; /* It gives the results of `finish`. */
} ac_type_kernels;

/* One backend's kernels of one family. */
typedef struct ac_reduce_kernels {
    /* The depth at which its AC_BY_COLUMNS does best: up to AC_COLUMN_DEPTH, or twice that for
     * ranks. A deep block stores its partials less often; a shallow one reads fewer streams at
     * once, which suits a prefetcher. */
    ptrdiff_t column_depth;
    ac_type_kernels types[AC_TYPES];
} ac_reduce_kernels;

/* A family's kernels on each backend. */
typedef const ac_reduce_kernels *const ac_reduce_family[AC_BACKENDS];

/* Each table is in an object file of its own family, so a static link takes only those in use. */
extern const ac_reduce_kernels ac_portable_sums, ac_neon_sums, ac_dotprod_sums;
extern const ac_reduce_kernels ac_portable_squares, ac_neon_squares;
extern const ac_reduce_kernels ac_portable_extremes, ac_neon_min, ac_neon_max;
extern const ac_reduce_kernels ac_portable_ranks, ac_neon_argmin, ac_neon_argmax;
extern const ac_reduce_kernels ac_portable_moments, ac_neon_moments;
extern const ac_reduce_kernels ac_portable_wide_sums;
/* These have only finishes: of the sums of a type, to f32, i32 or i64. */
extern const ac_reduce_kernels ac_portable_casts, ac_neon_casts;

/* Defines the kernel `name` as an always-inline `body`, which takes the constants that follow it
 * here before the kernel's own arguments. */
#define AC_DEFINE_REDUCE_KERNEL(linkage, name, body, ...)                                          \
    linkage void name(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,           \
                      ptrdiff_t rows, ptrdiff_t length, void *partials, ptrdiff_t held)            \
    {                                                                                              \
        body(__VA_ARGS__, args, src, outputs, rows, length, partials, held);                       \
    }

/* Likewise for a finish kernel. */
#define AC_DEFINE_FINISH_KERNEL(linkage, name, body, type)                                         \
    linkage void name(const ac_finish_args *args, const void *partials, ptrdiff_t count,           \
                      uint8_t *dst)                                                                \
    {                                                                                              \
        body(type, args, partials, count, dst);                                                    \
    }

#endif
