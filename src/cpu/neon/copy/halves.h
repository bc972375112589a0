#include "cpu/neon/vector.h"
AC_INLINE void ac_store_halves(uint8_t *lows, uint8_t *highs, ac_vector a, ac_vector b,
                               ptrdiff_t turn)
{
    typedef uint8_t line[AC_VECTOR_BYTES];
#define STORE(first, second)                                                                       \
    do {                                                                                           \
        register ac_vector x __asm__(first) = a;                                                   \
        register ac_vector y __asm__(second) = b;                                                  \
        __asm__("stp %d2, %d3, %0\n\tst2 {%2.d, %3.d}[1], %1"                                      \
                : "=Q"(*(line *)lows), "=Q"(*(line *)highs)                                        \
                : "w"(x), "w"(y));                                                                 \
    } while (0)
    switch (turn % 4) {
    case 0: STORE("v24", "v25"); break;
    case 1: STORE("v26", "v27"); break;
    case 2: STORE("v28", "v29"); break;
    default: STORE("v30", "v31"); break;
    }
}
