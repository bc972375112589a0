/* Where a tensor's elements lie, whatever its shape.
 *
 * Write an element's row-major index as a mixed-radix number whose digits have the factors'
 * extents: its address is `offset` plus each digit times that factor's stride. Since the shape
 * plays no part, every reshape keeps the factors as they are, even one that no strides of its own
 * axes could express. Channels [116] shuffled in 2 groups are the factors (58, 1) and (2, 58). */
#ifndef AC_GRAPH_FACTORS_H
#define AC_GRAPH_FACTORS_H

#include <arm_compute/tensor.h>

typedef struct ac_factor {
    ptrdiff_t extent; /* Never 1. */
    ptrdiff_t stride;
} ac_factor;

typedef struct ac_factors {
    int count;
    ac_factor at[AC_MAX_RANK]; /* Outermost first. */
    ptrdiff_t offset;
} ac_factors;

#define AC_ALL_AXES (~0U)

/* The fewest factors for those axes of a tensor, which is not empty, whose bits are in `axes`. */
ac_factors ac_factors_of(const ac_tensor_info *info, unsigned axes);

/* Joins the neighbours that one stride can serve. */
void ac_factors_merge(ac_factors *factors);

/* Puts the factors of `inner` behind those of `outer`; false if they are too many. */
bool ac_factors_append(ac_factors *outer, const ac_factors *inner);

/* Picks elements from `tensor`, whose factors are merged. The addresses that `picks` gives are
 * row-major indices into it. Each factor of `picks` becomes one or more neighbours in `result`.
 * False if the picks cut across the tensor's factors, or the result has too many. */
bool ac_factors_compose(const ac_factors *tensor, const ac_factors *picks, ac_factors *result);

/* Splits the merged factors of two tensors with as many elements until their extents are the same.
 * False, with neither changed, if there is no such split. */
bool ac_factors_match(ac_factors *a, ac_factors *b);

/* The factors as the axes of a tensor with the type and quantization of `like`. */
ac_tensor_info ac_factors_info(const ac_factors *factors, const ac_tensor_info *like);

#endif
