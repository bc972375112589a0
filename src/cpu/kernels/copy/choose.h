/* Choosing the micro-kernel of a copy, and the blocks that it is given. */
#ifndef AC_CPU_KERNELS_COPY_CHOOSE_H
#define AC_CPU_KERNELS_COPY_CHOOSE_H

#include "cpu/copy_kernels.h"
#include "cpu/kernels/space.h"

/* The axes of a kernel's block. */
enum { AC_BATCH, AC_ROWS, AC_COLUMNS, AC_BLOCK_AXES };

typedef struct ac_block_axis {
    ac_axis axis;
    ptrdiff_t step;  /* The most that one block takes of it, to suit the caches. */
    ptrdiff_t grain; /* What a thread's piece takes a multiple of. */
    ptrdiff_t least; /* What a block slides back to take, if the steps leave it less. */
} ac_block_axis;

typedef struct ac_copy_choice {
    ac_copy_kernel *kernel;
    ac_copy_pattern pattern;
    ac_backend backend;
    ac_block_axis block[AC_BLOCK_AXES];
    ac_copy_args args;
} ac_copy_choice;

/* Takes a kernel's axes out of a space that follows its output, and leaves the outer ones. The
 * kernel can take the whole of them in one call, and steps only help the caches. */
void ac_choose_copy(ac_space *space, uint32_t features, ac_copy_choice *choice);

const char *ac_copy_pattern_name(ac_copy_pattern pattern);

#endif
