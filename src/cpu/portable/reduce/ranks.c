/* The portable argmin and argmax: the highest rank, with one kernel for each width. */
#include "cpu/portable/reduce/types.h"

/* One axis is reduced, so a block has one row. */
AC_INLINE void rank_elements(ptrdiff_t width, const ac_reduce_args *args, const uint8_t *src,
                             ptrdiff_t outputs, ptrdiff_t rows, ptrdiff_t length, void *ranks,
                             ptrdiff_t held)
{
    (void)rows;
    const ac_order order = args->order;
    const ac_key_masks masks = ac_key_masks_of(width, order);
    /* It walks from the end that wins ties. */
    const ptrdiff_t first = order.last ? length - 1 : 0;
    const ptrdiff_t step = order.last ? -1 : 1;
    for (ptrdiff_t o = 0; o < outputs; o++, src += args->output) {
        uint64_t best = 0;
        ptrdiff_t index = first;
        for (ptrdiff_t e = first; e != first + length * step; e += step) {
            const uint64_t element = ac_load_bits(width, src + e * args->element);
            const uint64_t key = ac_rank_key_of(width, &masks, element);
            index = key > best ? e : index;
            best = key > best ? key : best;
        }
        ac_put_rank(width, ranks, o, (ac_rank){ac_place_of(order, (uint64_t)(held + index)), best},
                    held > 0);
    }
}

AC_INLINE void finish(ptrdiff_t width, const ac_finish_args *args, const void *ranks,
                      ptrdiff_t count, uint8_t *dst)
{
    const uint64_t extent = (uint64_t)args->reversed_extent;
    const ptrdiff_t index_width = ac_width_of(args->to);
    for (ptrdiff_t i = 0; i < count; i++) {
        uint64_t index = ac_index_of(width, args->order, ac_load_rank(width, ranks, i));
        index = extent > 0 ? extent - 1 - index : index;
        ac_store_bits(index_width, dst + i * index_width, index);
    }
}

#define DEFINE_KERNELS(width)                                                                      \
    AC_DEFINE_REDUCE_KERNEL(static, rank_##width, rank_elements, width)                            \
    AC_DEFINE_FINISH_KERNEL(static, finish_##width, finish, width)

DEFINE_KERNELS(1)
DEFINE_KERNELS(2)
DEFINE_KERNELS(4)
DEFINE_KERNELS(8)

#define TABLE_ROW(type, width)                                                                     \
    [type] = {{[AC_BY_ELEMENTS] = rank_##width}, .finish = finish_##width},

const ac_reduce_kernels ac_portable_ranks = {.types = {AC_FOR_EACH_ORDERED_TYPE(TABLE_ROW)}};
