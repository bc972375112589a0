/* Choosing the kernel of a conversion, and what it may leave out. The choice never changes a bit of
 * the result, which depends on the types and the terms alone. */
#ifndef AC_CPU_KERNELS_CONVERT_CHOOSE_H
#define AC_CPU_KERNELS_CONVERT_CHOOSE_H

#include "core/conversion.h"
#include "cpu/convert_kernels.h"

typedef struct ac_convert_choice {
    ac_convert_kernel *kernel;
    ac_convert_args args;
    ac_pair width; /* Of the two types. */
    uint8_t pattern, backend;
    bool has_tables;
    union {
        ac_constants listed[AC_MAX_LISTED_CHANNELS]; /* If it has none. */
        ac_term terms[AC_TERMS];
    };
} ac_convert_choice;

/* It fails if the listed terms fold to constants beyond f32. */
ac_status ac_choose_convert(const ac_conversion *conversion, ptrdiff_t elements, uint32_t features,
                            ac_convert_choice *choice, ac_error *error);

#endif
