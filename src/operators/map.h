#ifndef AC_OPERATORS_MAP_H
#define AC_OPERATORS_MAP_H

#include <arm_compute/map.h>

/* The types that a descriptor lists, up to the first that is not set. */
static inline int ac_count_map_inputs(const ac_map_desc *desc)
{
    int count = 0;
    while (count < AC_MAX_MAP_INPUTS && desc->input_types[count] != AC_TYPE_UNKNOWN)
        count++;
    return count;
}

#endif
