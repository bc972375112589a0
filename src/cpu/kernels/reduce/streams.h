/* Reducing the columns of a tensor that no cache holds.
 *
 * A column kernel goes down a block in narrow strips, so each of the block's rows is a stream of
 * its own, and a core prefetches only a few of them, no two in one page. So a block is
 * taken in passes of few rows that lie far apart. With 3 streams, a block of 12 rows goes as
 *
 *     pass 0: rows 0 4 8      pass 1: rows 1 5 9      pass 2: rows 2 6 10      pass 3: rows 3 7 11
 *
 * and if the rows follow each other in memory, each stream just carries on from pass to pass. */
#ifndef AC_CPU_KERNELS_REDUCE_STREAMS_H
#define AC_CPU_KERNELS_REDUCE_STREAMS_H

#include "cpu/kernels/reduce/choose.h"

/* The rows that a pass should take, or 0 if the block is better taken whole. */
ptrdiff_t ac_streams_for(const ac_reduce_problem *problem, const ac_reduce_choice *choice);

/* The passes that a block should have, if its rows lie `pitch` bytes apart. */
ptrdiff_t ac_passes_for(ptrdiff_t pitch);

/* Stands in for `args->columns`, and calls it on `args->streams` steps of the length at a time. */
ac_reduce_kernel ac_reduce_in_streams;

#endif
