/* The portable min and max: the highest key, with one kernel for each width. */
#include "cpu/portable/reduce/types.h"

AC_INLINE void best_of_elements(ptrdiff_t width, const ac_reduce_args *args, const uint8_t *src,
                                ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length,
                                uint8_t *partials, bool accumulate)
{
    const ac_key_masks masks = ac_key_masks_of(width, args->order);
    for (; outputs > 0; outputs--, src += args->output, partials += width) {
        uint64_t best = accumulate ? ac_key_of(width, &masks, ac_load_bits(width, partials)) : 0;
        AC_FOR_EACH_TERM (term, args, src, rows, length) {
            const uint64_t key = ac_key_of(width, &masks, ac_load_bits(width, term));
            best = key > best ? key : best;
        }
        ac_store_bits(width, partials, ac_element_of_key(&masks, best));
    }
}

AC_DEFINE_REDUCE_KERNEL(static, best_of_1, best_of_elements, 1)
AC_DEFINE_REDUCE_KERNEL(static, best_of_2, best_of_elements, 2)
AC_DEFINE_REDUCE_KERNEL(static, best_of_4, best_of_elements, 4)
AC_DEFINE_REDUCE_KERNEL(static, best_of_8, best_of_elements, 8)

#define TABLE_ROW(type, width) [type].by[AC_BY_ELEMENTS] = best_of_##width,

const ac_reduce_kernels ac_portable_extremes = {.types = {AC_FOR_EACH_ORDERED_TYPE(TABLE_ROW)}};
