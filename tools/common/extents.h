/* The extents of a shape as text: "2, 3, 4". */
#ifndef AC_TOOLS_EXTENTS_H
#define AC_TOOLS_EXTENTS_H

#include <arm_compute/shape.h>

#include <stdio.h>

typedef struct extents_text {
    char text[AC_MAX_RANK * sizeof ", -9223372036854775808"];
} extents_text;

static inline extents_text format_extents(const ac_shape *shape)
{
    extents_text result = {{0}};
    size_t length = 0;
    for (int i = 0; i < shape->rank; i++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length,
                                   i ? ", %td" : "%td", shape->extents[i]);
    return result;
}

#endif
