#ifndef AC_CPU_PAIR_H
#define AC_CPU_PAIR_H

#include <stddef.h>

/* A number of bytes for each operand: a width, a stride or an offset. */
typedef struct ac_pair {
    ptrdiff_t src, dst;
} ac_pair;

enum { AC_SRC, AC_DST, AC_SIDES }; /* The same two, as indices. */

#endif
