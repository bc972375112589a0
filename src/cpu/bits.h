/* An element of 1, 2, 4 or 8 bytes as the low bits of a word. */
#ifndef AC_CPU_BITS_H
#define AC_CPU_BITS_H

#include <arm_compute/api.h>

#include <stddef.h>
#include <stdint.h>
#include <string.h>

AC_INLINE uint64_t ac_low_bytes(ptrdiff_t width, uint64_t bits)
{
    return bits & (UINT64_MAX >> (64 - 8 * width));
}

/* The bits of an element, which need not be aligned. */
AC_INLINE uint64_t ac_load_bits(ptrdiff_t width, const void *src)
{
#define LOAD(word) (*(word *)memcpy(&(word){0}, src, sizeof(word)))
    return width == 1   ? LOAD(uint8_t)
           : width == 2 ? LOAD(uint16_t)
           : width == 4 ? LOAD(uint32_t)
                        : LOAD(uint64_t);
#undef LOAD
}

AC_INLINE void ac_store_bits(ptrdiff_t width, void *dst, uint64_t bits)
{
    switch (width) {
    case 1: memcpy(dst, &(uint8_t){(uint8_t)bits}, 1); break;
    case 2: memcpy(dst, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(dst, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(dst, &bits, 8); break;
    }
}

#endif
