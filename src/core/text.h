/* Text built piece by piece in a buffer of the caller's, with the contract of snprintf. */
#ifndef AC_CORE_TEXT_H
#define AC_CORE_TEXT_H

#include "core/compiler.h"

#include <arm_compute/shape.h>

typedef struct ac_text {
    char *buffer; /* May be NULL if `size` is 0. */
    size_t size;
    size_t length; /* Of the whole text, whether or not it fits. */
} ac_text;

AC_PRINTF(2, 3) void ac_text_append(ac_text *text, const char *format, ...);

/* Appends "[2,3,4]". */
void ac_text_append_list(ac_text *text, const ptrdiff_t *values, int count);

/* A shape as "[2,3,4]", for messages: `ac_format_shape(&shape).text`. Its rank must be in range. */
typedef struct ac_shape_text {
    char text[AC_MAX_RANK * 21 + 2];
} ac_shape_text;

ac_shape_text ac_format_shape(const ac_shape *shape);

#endif
