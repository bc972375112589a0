/* Choosing the micro-kernel of a copy, and the blocks that it is given. */
#ifndef AC_CPU_KERNELS_COPY_CHOICE_H
#define AC_CPU_KERNELS_COPY_CHOICE_H

#include "cpu/copy_kernels.h"
#include "cpu/kernels/walk.h"

/* The axes of a kernel's block. */
enum { AC_PLANES, AC_ROWS, AC_COLUMNS, AC_BLOCK_AXES };

typedef struct ac_copy_choice {
    const ac_copy_backend *backend;
    ac_copy_pattern pattern;
    ac_axis axes[AC_BLOCK_AXES];
    ptrdiff_t steps[AC_BLOCK_AXES];  /* The largest block that suits the caches. */
    ptrdiff_t grains[AC_BLOCK_AXES]; /* The smallest part of it that suits the kernel. */
} ac_copy_choice;

/* Takes a kernel's axes out of a walk that follows its output, and leaves the outer ones. */
void ac_choose_copy(ac_walk *walk, uint32_t features, ac_copy_choice *choice, ac_copy_args *args);

#endif
