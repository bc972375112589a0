#ifndef AC_CPU_PAIR_H
#define AC_CPU_PAIR_H

#include <stddef.h>

/* A number of bytes for each operand: a width, a stride or an offset. */
typedef struct ac_pair {
    ptrdiff_t src, dst;
} ac_pair;

#endif
