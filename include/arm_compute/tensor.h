/** @file
 *  Descriptions of tensors.
 *
 *  The library owns no tensor. A tensor is an #ac_tensor_info and, beside it, a pointer to element
 *  [0, ..., 0] in the caller's memory, aligned to the element's size. */
#ifndef AC_TENSOR_H
#define AC_TENSOR_H

#include <arm_compute/layout.h>
#include <arm_compute/shape.h>
#include <arm_compute/status.h>

/** The type of an element. */
typedef enum ac_type {
    AC_TYPE_UNKNOWN = 0, /**< Not set. No tensor has it. */
    AC_TYPE_BOOL = 1,    /**< One byte. */
    AC_TYPE_I8 = 2,      /**< `int8_t`; may be quantized. */
    AC_TYPE_U8 = 3,      /**< `uint8_t`; may be quantized. */
    AC_TYPE_I16 = 4,     /**< `int16_t`; may be quantized. */
    AC_TYPE_U16 = 5,     /**< `uint16_t`. */
    AC_TYPE_I32 = 6,     /**< `int32_t`. */
    AC_TYPE_U32 = 7,     /**< `uint32_t`. */
    AC_TYPE_I64 = 8,     /**< `int64_t`. */
    AC_TYPE_U64 = 9,     /**< `uint64_t`. */
    AC_TYPE_F16 = 10,    /**< IEEE 754 binary16. */
    AC_TYPE_BF16 = 11,   /**< bfloat16. */
    AC_TYPE_F32 = 12,    /**< IEEE 754 binary32. */
    AC_TYPE_F64 = 13,    /**< IEEE 754 binary64. */
} ac_type;

/** Says that a stored `q` stands for `(q - zero_point) * scale`. All zeros mean "none", which
 *  counts as scale 1 and zero point 0. */
typedef struct ac_quantization {
    float scale;        /**< Finite and positive. */
    int32_t zero_point; /**< Within the range of the type. */
} ac_quantization;

/** A box inside a tensor. */
typedef struct ac_region {
    ac_coordinates anchor; /**< Its first element. */
    ac_shape shape;        /**< Its extents. */
} ac_region;

/** Elements around the last two axes of a tensor: padding, or a border to leave out. */
typedef struct ac_border {
    ptrdiff_t top;    /**< Before the second-last axis. */
    ptrdiff_t right;  /**< After the last axis. */
    ptrdiff_t bottom; /**< After the second-last axis. */
    ptrdiff_t left;   /**< Before the last axis. */
} ac_border;

/** All about a tensor but its address. Start from a constructor or from zeros, then set fields. */
typedef struct ac_tensor_info {
    ac_shape shape; /**< The extents. */
    /** Bytes between neighbours on each axis: multiples of the element's size, of either sign.
     *  Stride 0 repeats an element (broadcast), which only an input may do. */
    ptrdiff_t strides[AC_MAX_RANK];
    ac_type type;                 /**< The type of the elements. */
    ac_layout layout;             /**< The meaning of the axes, if any. */
    ac_quantization quantization; /**< For i8, u8 and i16 only. */
    /** The part that holds meaningful values; all zeros mean the whole tensor. Read it through
     *  ac_valid_region(). Operators take the whole tensor, whatever it says. */
    ac_region valid_region;
} ac_tensor_info;

/** A tensor seen through other extents and strides, with no element moved.
 *
 *  Start with `ac_view view = {info, 0}`, then apply any `ac_*_view` functions: each edits the view
 *  in place, or on failure leaves it as it was. An edited view keeps the type and quantization, has
 *  no layout and is wholly valid. To read or write it, give an operator its `info` and
 *  ac_view_ptr(). */
typedef struct ac_view {
    ac_tensor_info info; /**< What the view looks like. */
    ptrdiff_t offset;    /**< Bytes from the tensor's first element to the view's. */
} ac_view;

/** The pointer that goes with `view->info`, where `data` is the first element of the tensor that
 *  the view started from. NULL stays NULL. As with `strchr`, the result may be written only if the
 *  tensor may. */
AC_INLINE void *ac_view_ptr(const ac_view *view, const void *data)
{
    const uintptr_t address = data ? (uintptr_t)data + (uintptr_t)view->offset : 0;
    return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

/** The size of an element in bytes, or 0 if `type` is not a type. */
AC_API size_t ac_type_size(ac_type type);

/** A constant name for `type`, such as "f32". Never NULL. */
AC_API const char *ac_type_name(ac_type type);

/** Describes a dense row-major tensor. */
AC_API ac_status ac_tensor_info_dense(ac_type type, const ac_shape *shape, ac_tensor_info *info,
                                      ac_error *error);

/** ac_tensor_info_dense() as an expression: `ac_dense(AC_TYPE_F32, AC_SHAPE(2, 3))`. A bad type or
 *  shape stays in the result, so the call that takes the result refuses it and names the cause. */
AC_API ac_tensor_info ac_dense(ac_type type, ac_shape shape);

/** Describes a tensor whose first `count` axes have these `strides`, in bytes, and whose other axes
 *  are dense. So a `count` of the rank gives every stride, and a `count` of 1 gives an HWC image
 *  its row pitch. A pitch that is shorter than the dense axes inside it is an error. */
AC_API ac_status ac_tensor_info_strided(ac_type type, const ac_shape *shape, size_t count,
                                        const ptrdiff_t *strides, ac_tensor_info *info,
                                        ac_error *error);

/** Describes a row-major tensor with `padding` around its last two axes. Allocate `*bytes` bytes;
 *  the first element lies `view->offset` bytes in. Padding on an axis that the shape lacks is an
 *  error. The last two axes of an HWC image are its width and its channels: for rows with a pitch,
 *  see ac_tensor_info_strided(). */
AC_API ac_status ac_tensor_info_padded(ac_type type, const ac_shape *shape,
                                       const ac_border *padding, ac_view *view, size_t *bytes,
                                       ac_error *error);

/** Checks an info as planning does: its type, shape and quantization, that its strides are whole
 *  elements, and that no offset overflows. Strides that lead to no element may be anything.
 *  For kernels that run over the valid region, it also checks that this lies inside the tensor. */
AC_API ac_status ac_tensor_info_validate(const ac_tensor_info *info, ac_error *error);

/** The bytes from the start of the lowest element to the end of the highest: for a dense tensor,
 *  the size to allocate. 0 if the tensor is empty or `info` is not sound. */
AC_API size_t ac_tensor_bytes(const ac_tensor_info *info);

/** The bytes from the first element to the one at `coordinates`, which must have the same rank. */
AC_API ptrdiff_t ac_tensor_offset(const ac_tensor_info *info, const ac_coordinates *coordinates);

/** The valid region, spelled out in the tensor's rank. */
AC_API ac_region ac_valid_region(const ac_tensor_info *info);

/** Stretches a view to `shape` by NumPy's rule: its axes line up with the last ones of `shape`, and
 *  an axis that is missing or has extent 1 gets stride 0, so an iterator stands still on it. */
AC_API ac_status ac_broadcast_view(ac_view *view, const ac_shape *shape, ac_error *error);

/** Reads a list of axes from a tensor of rank 0 or 1 and type i32, i64 or f32 (whole numbers). */
AC_API ac_status ac_axes_from_tensor(const ac_tensor_info *info, const void *data, ac_axes *axes,
                                     ac_error *error);

#endif
