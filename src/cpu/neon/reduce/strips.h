/* Walking over columns in strips of four vectors, for a kernel that serves AC_BY_COLUMNS and
 * AC_BY_NARROW_COLUMNS with one loop.
 *
 * The vectors of a strip lie at offsets that are fixed for a call. They are neighbours in one run,
 * or else one from each of four runs. The last strips slide back, and in a run of under four
 * vectors some lie on top of each other:
 *
 *     one run of 40 bytes      0 16 24 24
 *     one run of 100 bytes     0 16 32 48,  36 52 68 84
 *
 * A min or a max does not mind a lane that comes twice. A sum asks which lanes are fresh. */
#ifndef AC_CPU_NEON_REDUCE_STRIPS_H
#define AC_CPU_NEON_REDUCE_STRIPS_H

#include "core/arithmetic.h"
#include "cpu/reduce_kernels.h"

enum {
    AC_STRIP = 4,
    /* A kernel that only takes one instruction for a vector first takes what it can in wide strips,
     * whose neighbouring vectors load in pairs. */
    AC_WIDE_STRIP = 8,
    AC_WIDE_STRIP_BYTES = AC_WIDE_STRIP * AC_VECTOR_BYTES,
};

/* Offsets and strides are in bytes. A `dst` is where a lane's partial would lie if it had the width
 * of an element, so a kernel scales it to its own partials. */
typedef struct ac_strips {
    ac_pair vectors[AC_STRIP];
    ac_pair run;                       /* Strides. */
    ptrdiff_t runs, bytes;             /* Of the block. */
    ptrdiff_t strip_runs, strip_bytes; /* Of a strip. */
} ac_strips;

void ac_plan_strips(const ac_reduce_args *args, ptrdiff_t outputs, ptrdiff_t width,
                    ac_strips *strips);

/* Where a strip would start if it did not slide back. */
typedef struct ac_strip {
    ptrdiff_t run, at;
} ac_strip;

/* Runs the statement that follows for each strip from byte `first` of the runs on. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define AC_FOR_EACH_STRIP(strip, strips, first)                                                    \
    for (ac_strip strip = {0, 0}; strip.run < (strips)->runs; strip.run += (strips)->strip_runs)   \
        for (strip.at = (first); strip.at < (strips)->bytes; strip.at += (strips)->strip_bytes)
// NOLINTEND(bugprone-macro-parentheses)

/* What the offsets of a strip's vectors are added to. */
AC_INLINE ac_pair ac_strip_origin(const ac_strips *strips, ac_strip strip)
{
    const ptrdiff_t run = ac_min(strip.run, strips->runs - strips->strip_runs);
    const ptrdiff_t at = ac_min(strip.at, strips->bytes - strips->strip_bytes);
    return (ac_pair){run * strips->run.src + at, run * strips->run.dst + at};
}

/* For each vector of a strip, how many of its last bytes no vector before it had. */
void ac_fresh_bytes(const ac_strips *strips, ac_strip strip, ptrdiff_t fresh[AC_STRIP]);

#endif
