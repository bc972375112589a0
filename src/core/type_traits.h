/* Facts about element types that come down to constants once their caller is inlined. */
#ifndef AC_CORE_TYPE_TRAITS_H
#define AC_CORE_TYPE_TRAITS_H

#include <arm_compute/tensor.h>

enum { AC_TYPES = AC_TYPE_F64 + 1 }; /* The length of a table that a type indexes. */

AC_INLINE bool ac_is_float(ac_type type)
{
    return type == AC_TYPE_F16 || type == AC_TYPE_BF16 || type == AC_TYPE_F32 ||
           type == AC_TYPE_F64;
}

/* The floats whose arithmetic is done in f32. */
AC_INLINE bool ac_is_float_up_to_f32(ac_type type)
{
    return type == AC_TYPE_F32 || type == AC_TYPE_F16 || type == AC_TYPE_BF16;
}

AC_INLINE bool ac_is_integer(ac_type type)
{
    return type >= AC_TYPE_I8 && type <= AC_TYPE_U64;
}

AC_INLINE bool ac_is_signed_integer(ac_type type)
{
    return type == AC_TYPE_I8 || type == AC_TYPE_I16 || type == AC_TYPE_I32 || type == AC_TYPE_I64;
}

/* The bytes of an element; 0 if `type` is not an element type. */
AC_INLINE ptrdiff_t ac_width_of(ac_type type)
{
    switch (type) {
    case AC_TYPE_BOOL:
    case AC_TYPE_I8:
    case AC_TYPE_U8: return 1;
    case AC_TYPE_I16:
    case AC_TYPE_U16:
    case AC_TYPE_F16:
    case AC_TYPE_BF16: return 2;
    case AC_TYPE_I32:
    case AC_TYPE_U32:
    case AC_TYPE_F32: return 4;
    case AC_TYPE_I64:
    case AC_TYPE_U64:
    case AC_TYPE_F64: return 8;
    default: return 0;
    }
}

/* Whether f32 holds every value of the type. */
AC_INLINE bool ac_fits_f32(ac_type type)
{
    return ac_width_of(type) <= 2 || type == AC_TYPE_F32;
}

/* The range of an integer type. */
AC_INLINE uint64_t ac_highest(ac_type type)
{
    return UINT64_MAX >> ((64 - 8 * ac_width_of(type) + ac_is_signed_integer(type)) & 63);
}

AC_INLINE int64_t ac_lowest(ac_type type)
{
    return ac_is_signed_integer(type) ? -(int64_t)ac_highest(type) - 1 : 0;
}

#endif
