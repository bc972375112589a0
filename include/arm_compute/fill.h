/** @file
 *  Fill: one value into every element of any view. See plan.h for the forms. It has no input, and
 *  so no output to infer. */
#ifndef AC_FILL_H
#define AC_FILL_H

#include <arm_compute/plan.h>

/** One element, as it is stored: `{.f32 = 0.5f}`. Set the member for the tensor's type, and leave
 *  the others at zero: a value in another member is #AC_ERROR_INVALID. `{0}` is zero in every type.
 *
 *  f16 and bf16 take either `f32`, which is rounded to nearest even, or their bits in `u16`. */
typedef struct ac_element {
    uint64_t u64; /**< For #AC_TYPE_U64. */
    int64_t i64;  /**< For #AC_TYPE_I64. */
    double f64;   /**< For #AC_TYPE_F64. */
    uint32_t u32; /**< For #AC_TYPE_U32. */
    int32_t i32;  /**< For #AC_TYPE_I32. */
    float f32;    /**< For #AC_TYPE_F32, #AC_TYPE_F16 and #AC_TYPE_BF16. */
    uint16_t u16; /**< For #AC_TYPE_U16, and the bits of an f16 or a bf16. */
    int16_t i16;  /**< For #AC_TYPE_I16. */
    uint8_t u8;   /**< For #AC_TYPE_U8 and #AC_TYPE_BOOL. */
    int8_t i8;    /**< For #AC_TYPE_I8. */
} ac_element;

/** The member that holds the bits of a `type`, or NULL if that is not a type. As with `strchr`, it
 *  may be written only if `element` may. This sets an element whose type is known only at run time:
 *  `memcpy(ac_element_member(&element, type), data, ac_type_size(type))`. */
AC_API void *ac_element_member(const ac_element *element, ac_type type);

/** Plans a fill. The plan reads no input, so ac_plan_run() may be given NULL for it. */
AC_API ac_status ac_fill_plan(const ac_tensor_info *output_info, const ac_element *value,
                              const ac_plan_options *options, ac_plan *plan, ac_error *error);

/** Fills in one call. */
AC_API ac_status ac_fill(const ac_tensor_info *output_info, void *output, const ac_element *value,
                         const ac_scheduler *scheduler, ac_error *error);

#endif
