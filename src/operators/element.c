#include "operators/element.h"

#include "core/checks.h"
#include "core/error.h"
#include "cpu/portable/float16.h"

#include <string.h>

void *ac_element_member(const ac_element *element, ac_type type)
{
    ac_element *members = (ac_element *)(uintptr_t)element; // NOLINT(performance-no-int-to-ptr)
    switch (type) {
    case AC_TYPE_BOOL:
    case AC_TYPE_U8: return &members->u8;
    case AC_TYPE_I8: return &members->i8;
    case AC_TYPE_F16:
    case AC_TYPE_BF16:
    case AC_TYPE_U16: return &members->u16;
    case AC_TYPE_I16: return &members->i16;
    case AC_TYPE_U32: return &members->u32;
    case AC_TYPE_I32: return &members->i32;
    case AC_TYPE_F32: return &members->f32;
    case AC_TYPE_U64: return &members->u64;
    case AC_TYPE_I64: return &members->i64;
    case AC_TYPE_F64: return &members->f64;
    default: return NULL;
    }
}

/* The type that gives its name to the member for `type`. */
static ac_type member_for(ac_type type)
{
    if (type == AC_TYPE_F16 || type == AC_TYPE_BF16)
        return AC_TYPE_U16;
    return type == AC_TYPE_BOOL ? AC_TYPE_U8 : type;
}

static uint32_t member_bit(ac_type member, bool is_set)
{
    return (uint32_t)is_set << member;
}

/* A bit for each member that is set, at its ac_type. A float of -0 counts as set. */
static uint32_t set_members(const ac_element *value)
{
    return member_bit(AC_TYPE_U8, value->u8) | member_bit(AC_TYPE_I8, value->i8) |
           member_bit(AC_TYPE_U16, value->u16) | member_bit(AC_TYPE_I16, value->i16) |
           member_bit(AC_TYPE_U32, value->u32) | member_bit(AC_TYPE_I32, value->i32) |
           member_bit(AC_TYPE_U64, value->u64) | member_bit(AC_TYPE_I64, value->i64) |
           member_bit(AC_TYPE_F32, !ac_is_zero(&value->f32, sizeof value->f32)) |
           member_bit(AC_TYPE_F64, !ac_is_zero(&value->f64, sizeof value->f64));
}

bool ac_element_is_set(const ac_element *value)
{
    return set_members(value) != 0;
}

ac_status ac_encode_element(const ac_element *value, ac_type type, const char *name,
                            ac_element_bits *bits, ac_error *error)
{
    const bool is_half = type == AC_TYPE_F16 || type == AC_TYPE_BF16;
    const bool from_f32 = is_half && value->u16 == 0;
    const ac_type member = from_f32 ? AC_TYPE_F32 : member_for(type);
    const uint32_t others = set_members(value) & ~member_bit(member, true);
    if (others)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "%s sets .%s, but the tensor has type %s: set only .%s%s", name,
                       ac_type_name((ac_type)__builtin_ctz(others)), ac_type_name(type),
                       is_half ? "f32, or only the bits in ." : "", ac_type_name(member_for(type)));

    *bits = (ac_element_bits){0};
    if (from_f32)
        bits->u16 = type == AC_TYPE_F16 ? ac_f32_to_f16(value->f32) : ac_f32_to_bf16(value->f32);
    else
        memcpy(bits, ac_element_member(value, type), ac_type_size(type));
    return AC_OK;
}
