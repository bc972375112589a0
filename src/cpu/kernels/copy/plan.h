/* The plan of a copy: a kernel, and the loops around its blocks. */
#ifndef AC_CPU_KERNELS_COPY_PLAN_H
#define AC_CPU_KERNELS_COPY_PLAN_H

#include "cpu/kernels/copy/choose.h"
#include "cpu/kernels/nest.h"
#include "cpu/kernels/records.h"

/* The loops around the blocks of a copy. */
typedef struct ac_copy_loops {
    ptrdiff_t bytes;
    ptrdiff_t least[AC_BLOCK_AXES]; /* As in ac_block_axis. */
    int places[AC_BLOCK_AXES];      /* Of the block's axes in the nest, or -1. */
    /* The outer axes, and then those of the block that are longer than 1. Its steps are the grains
     * in which threads may share them. */
    ac_nest nest;
} ac_copy_loops;

/* A planned copy of any size. A plan keeps only its first `size` bytes, which are the arguments
 * that the kernel takes and then the loops. */
typedef struct AC_MAY_ALIAS ac_planned_copy {
    _Alignas(AC_RECORD_ALIGNMENT) ac_copy_kernel *kernel;
    uint8_t pattern, backend;
    uint16_t size;
    ac_link loops; /* None if the copy is one block, too small for threads. */
    ac_pair offset;
    ptrdiff_t block[AC_BLOCK_AXES]; /* The most that one call of the kernel takes. */
    ac_copy_args args;
    ac_copy_loops room_for_loops;
} ac_planned_copy;

/* Plans the copy of a space that is not empty and follows its output. It uses the space up. */
void ac_plan_copy_of_space(ac_space *space, uint32_t features, ac_planned_copy *copy);

/* Appends "kernel transpose (neon)". */
void ac_describe_copy(const ac_planned_copy *copy, ac_text *text);

/* Runs a copy that has loops. The pointers have been moved by its offset. */
void ac_run_copy_loops(const ac_planned_copy *copy, const uint8_t *src, uint8_t *dst,
                       const ac_scheduler *scheduler);

static inline void ac_run_copy(const ac_planned_copy *copy, const uint8_t *src, uint8_t *dst,
                               const ac_scheduler *scheduler)
{
    src += copy->offset.src;
    dst += copy->offset.dst;
    if (ac_is_linked(&copy->loops))
        ac_run_copy_loops(copy, src, dst, scheduler);
    else
        copy->kernel(&copy->args, src, dst, copy->block[AC_BATCH], copy->block[AC_ROWS],
                     copy->block[AC_COLUMNS]);
}

#endif
