/* A constant as the engines take it. */
#ifndef AC_CORE_ELEMENT_BITS_H
#define AC_CORE_ELEMENT_BITS_H

#include <stdint.h>

/* One element as it lies in memory. The member of the element's width holds it. */
typedef union ac_element_bits {
    uint64_t u64;
    uint32_t u32;
    uint16_t u16;
    uint8_t u8;
} ac_element_bits;

#endif
