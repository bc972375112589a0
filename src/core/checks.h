/* The checks that every entry point shares. `name` is the argument's name, for the message. */
#ifndef AC_CORE_CHECKS_H
#define AC_CORE_CHECKS_H

#include <arm_compute/tensor.h>

#include <string.h>

/* Whether `size` bytes, at least 1, are all zero. */
bool ac_is_zero(const void *bytes, size_t size);

/* For a struct at `owner` whose member `count` is 0: checks that its member `list` is all zeros.
 * An entry there means that the caller forgot the count, as in `{.at = {1}}`. */
#define AC_CHECK_UNCOUNTED(owner, list, count, name, error)                                        \
    (ac_is_zero(&(owner)->list, sizeof(owner)->list)                                               \
         ? AC_OK                                                                                   \
         : AC_FAIL(error, AC_ERROR_INVALID, "%s: .%s is set, but .%s is 0", name, #list, #count))

/* The shape is there, its rank and extents are in range, and its elements can be counted. */
ac_status ac_check_shape(const ac_shape *shape, const char *name, ac_error *error);

/* The type is one that an element can have. */
ac_status ac_check_type(ac_type type, const char *name, ac_error *error);

/* The info is there and sound: its shape, type and quantization; and unless it is empty, on each
 * axis longer than 1 the stride is a multiple of the element's size, and both its span and the
 * size of its dense copy fit in ptrdiff_t. */
ac_status ac_check_info(const ac_tensor_info *info, const char *name, ac_error *error);

/* No two elements of a sound output can overlap. Sort its axes that are longer than 1 by |stride|:
 * each must have |stride| >= width + the sum of (extent - 1) x |stride| over those before it. */
ac_status ac_check_disjoint(const ac_tensor_info *output, ac_error *error);

/* The quantization with "none" spelled out as scale 1. */
static inline ac_quantization ac_effective_quantization(const ac_tensor_info *info)
{
    return info->quantization.scale == 0 ? (ac_quantization){1, 0} : info->quantization;
}

static inline bool ac_same_quantization(const ac_tensor_info *a, const ac_tensor_info *b)
{
    const ac_quantization first = ac_effective_quantization(a);
    const ac_quantization second = ac_effective_quantization(b);
    return first.scale == second.scale && first.zero_point == second.zero_point;
}

/* The argument `count`, of entries that each stand for an axis, is at most the rank. */
ac_status ac_check_count(size_t count, int rank, ac_error *error);

/* Makes an info that of a scalar. Member by member, that takes no call of memset. */
static inline void ac_begin_info(ac_type type, ac_tensor_info *info)
{
    info->shape = (ac_shape){0};
    memset(info->strides, 0, sizeof info->strides);
    info->type = type;
    info->layout = AC_LAYOUT_NONE;
    info->quantization = (ac_quantization){0};
    info->valid_region = (ac_region){0};
}

/* tensor.c: describes a dense tensor of a sound type and shape, which is not the info's own.
 * Returns its elements, or -1 if its bytes overflow. */
ptrdiff_t ac_lay_out_densely(ac_type type, const ac_shape *shape, ac_tensor_info *info);

/* Describes the row-major indices of a sound shape, as a dense tensor of bytes. */
static inline void ac_describe_indices(const ac_shape *shape, ac_tensor_info *indices)
{
    (void)ac_lay_out_densely(AC_TYPE_U8, shape, indices); /* Its bytes are its elements. */
}

#endif
