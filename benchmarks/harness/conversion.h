/* What a conversion may give, by this library's promises and with none of its code. */
#ifndef BENCH_CONVERSION_H
#define BENCH_CONVERSION_H

#include <arm_compute/convert.h>

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The least and the greatest value that an element may have. */
typedef struct bounds {
    double low, high;
} bounds;

/* Bounds of NaN say nothing: the element may be a NaN, or come from one. */
static inline bool is_unknown(bounds x)
{
    return isnan(x.low) || isnan(x.high);
}

/* One channel of a conversion: (x - offset) x scale, and for an integer the zero point after it. */
typedef struct affine {
    double offset, scale, zero_point;
} affine;

/* The terms of a step's descriptor, whose input has no scale. `tables` holds that channel's value
 * from each of its tables. */
affine conversion_terms(const ac_convert_desc *desc, ptrdiff_t channel, const double *tables);

/* The channel of the element with this row-major index; 0 if the conversion has none. */
ptrdiff_t conversion_channel(const ac_convert_desc *desc, const ac_shape *shape, size_t index);

bounds conversion_bounds(ac_type from, const ac_convert_desc *desc, affine terms, bounds x);

/* How much of its promised error the reference allows a resize, a warp or YUV. */
typedef enum leeway { LEEWAY_NONE = 0, LEEWAY_PROMISED = 1 } leeway;

/* What a blend `y` may be stored as, if it is off by up to `error` before it is rounded. */
bounds stored_bounds(ac_type type, bounds y, double error);

/* The error that leaves an integer within one level, once it is rounded. */
#define WITHIN_A_LEVEL (0.5 + 0x1p-30)

/* `sum` plus `weight` times `x`. */
static inline bounds add_weighted(bounds sum, double weight, bounds x)
{
    sum.low += weight * (weight < 0 ? x.high : x.low);
    sum.high += weight * (weight < 0 ? x.low : x.high);
    return sum;
}

/* The values of an integer type. */
bounds range_of(ac_type type);

#ifdef __cplusplus
}
#endif

#endif
