/** @file
 *  Conversion to and from DLPack tensors, with no copy. Optional: it needs `dlpack/dlpack.h`, of
 *  version 0.6 or later, and the library itself does not.
 *
 *  Ownership stays with the caller, who calls a managed tensor's deleter. Give a
 *  `DLManagedTensorVersioned` to ac_tensor_from_dlpack_versioned(), and the `dl_tensor` member of a
 *  `DLManagedTensor` to ac_tensor_from_dlpack(). DLPack carries no quantization, layout or valid
 *  region. */
#ifndef AC_DLPACK_H
#define AC_DLPACK_H

#include <arm_compute/tensor.h>

#include <dlpack/dlpack.h>

#include <stdio.h>

/** The arrays that an exported `DLTensor` points at. They must outlive it. */
typedef struct ac_dlpack_storage {
    int64_t shape[AC_MAX_RANK];   /**< The extents. */
    int64_t strides[AC_MAX_RANK]; /**< The strides, in elements. */
} ac_dlpack_storage;

/** @cond */
#define AC_PRIVATE_DLPACK_FAIL(error, status, ...)                                                 \
    ((error) ? (void)snprintf((error)->message, sizeof(error)->message, __VA_ARGS__) : (void)0,    \
     (status))

AC_INLINE DLDataType ac_private_dlpack_dtype(ac_type type)
{
    DLDataType dtype = {kDLOpaqueHandle, (uint8_t)(8 * ac_type_size(type)), 1};
    switch (type) {
    case AC_TYPE_BOOL: dtype.code = 6; break; /* kDLBool, which DLPack names from 0.8 on. */
    case AC_TYPE_I8:
    case AC_TYPE_I16:
    case AC_TYPE_I32:
    case AC_TYPE_I64: dtype.code = kDLInt; break;
    case AC_TYPE_U8:
    case AC_TYPE_U16:
    case AC_TYPE_U32:
    case AC_TYPE_U64: dtype.code = kDLUInt; break;
    case AC_TYPE_F16:
    case AC_TYPE_F32:
    case AC_TYPE_F64: dtype.code = kDLFloat; break;
    case AC_TYPE_BF16: dtype.code = kDLBfloat; break;
    case AC_TYPE_UNKNOWN: break;
    }
    return dtype;
}

AC_INLINE ac_type ac_private_dlpack_type(DLDataType dtype)
{
    for (int type = AC_TYPE_BOOL; type <= AC_TYPE_F64; type++) {
        const DLDataType ours = ac_private_dlpack_dtype((ac_type)type);
        if (ours.code == dtype.code && ours.bits == dtype.bits && ours.lanes == dtype.lanes)
            return (ac_type)type;
    }
    return AC_TYPE_UNKNOWN;
}

static inline ac_status ac_private_dlpack_dense(const DLTensor *tensor, ac_tensor_info *info,
                                                ac_error *error)
{
    const ac_type type = ac_private_dlpack_type(tensor->dtype);
    if (type == AC_TYPE_UNKNOWN)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_UNSUPPORTED,
                                      "tensor has dtype code %d with %d bits and %d lanes",
                                      tensor->dtype.code, tensor->dtype.bits, tensor->dtype.lanes);
    if (tensor->ndim < 0)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_INVALID, "tensor has rank %d",
                                      (int)tensor->ndim);
    ac_shape shape;
    const ac_status status =
        ac_shape_from_int64(tensor->shape, (size_t)tensor->ndim, &shape, error);
    return status == AC_OK ? ac_tensor_info_dense(type, &shape, info, error) : status;
}

/* DLPack's producers put anything in the strides that lead to no element. Those stay dense. */
static inline ac_status ac_private_dlpack_strides(const DLTensor *tensor, ac_tensor_info *info,
                                                  ac_error *error)
{
    const int64_t *strides = tensor->strides;
    if (!strides || ac_shape_elements(&info->shape) == 0)
        return AC_OK;
    const ptrdiff_t size = (ptrdiff_t)ac_type_size(info->type);
    for (int axis = 0; axis < tensor->ndim; axis++) {
        if (tensor->shape[axis] == 1)
            continue;
        if (strides[axis] > PTRDIFF_MAX / size || strides[axis] < PTRDIFF_MIN / size)
            return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_OVERFLOW,
                                          "tensor has stride %lld on axis %d, which overflows",
                                          (long long)strides[axis], axis);
        info->strides[axis] = (ptrdiff_t)strides[axis] * size;
    }
    return ac_tensor_info_validate(info, error);
}
/** @endcond */

/** Describes a DLPack tensor, and sets `*data` to its first element. A device other than the CPU
 *  is #AC_ERROR_UNSUPPORTED, and so are a type that #ac_type lacks and a rank above #AC_MAX_RANK.
 *  Pinned host memory and CUDA's managed memory count as the CPU's; the caller must wait for any
 *  device that still uses them. */
static inline ac_status ac_tensor_from_dlpack(const DLTensor *tensor, ac_tensor_info *info,
                                              void **data, ac_error *error)
{
    if (!tensor || !info || !data)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_INVALID, "%s is NULL",
                                      !tensor ? "tensor" : (!info ? "info" : "data"));
    const DLDeviceType device = tensor->device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost &&
        device != kDLCUDAManaged)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_UNSUPPORTED,
                                      "tensor is on device type %d, not on the CPU", (int)device);
    if (tensor->byte_offset > PTRDIFF_MAX)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_OVERFLOW,
                                      "tensor has byte offset %llu, which overflows",
                                      (unsigned long long)tensor->byte_offset);
    ac_tensor_info result;
    ac_status status = ac_private_dlpack_dense(tensor, &result, error);
    if (status == AC_OK)
        status = ac_private_dlpack_strides(tensor, &result, error);
    if (status != AC_OK)
        return status;
    *info = result;
    *data = tensor->data ? (char *)tensor->data + (ptrdiff_t)tensor->byte_offset : NULL;
    return AC_OK;
}

#ifdef DLPACK_MAJOR_VERSION
/** As ac_tensor_from_dlpack(), for a managed tensor of DLPack 1.0 or later. One of another major
 *  version may have any layout, so it is #AC_ERROR_UNSUPPORTED, and only its version is read.
 *  `for_output` says that it will be written, which is #AC_ERROR_INVALID if it is read-only. */
static inline ac_status ac_tensor_from_dlpack_versioned(const DLManagedTensorVersioned *managed,
                                                        bool for_output, ac_tensor_info *info,
                                                        void **data, ac_error *error)
{
    if (!managed)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_INVALID, "managed is NULL");
    if (managed->version.major != DLPACK_MAJOR_VERSION)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_UNSUPPORTED,
                                      "managed has DLPack's major version %lu, not %d",
                                      (unsigned long)managed->version.major, DLPACK_MAJOR_VERSION);
    if (for_output && (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY))
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_INVALID,
                                      "managed is read-only, so it cannot be an output");
    return ac_tensor_from_dlpack(&managed->dl_tensor, info, data, error);
}
#endif

/** Fills `tensor` with a DLPack view of the tensor whose first element is at `data`. Its shape and
 *  strides point into `storage`, and its byte offset is 0. A quantized tensor goes out as its
 *  stored integers, and an empty one with a NULL pointer, as DLPack asks. */
static inline ac_status ac_tensor_to_dlpack(const ac_tensor_info *info, void *data,
                                            ac_dlpack_storage *storage, DLTensor *tensor,
                                            ac_error *error)
{
    if (!storage || !tensor)
        return AC_PRIVATE_DLPACK_FAIL(error, AC_ERROR_INVALID, "%s is NULL",
                                      !storage ? "storage" : "tensor");
    const ac_status status = ac_tensor_info_validate(info, error);
    if (status != AC_OK)
        return status;
    for (int axis = 0; axis < info->shape.rank; axis++) {
        storage->shape[axis] = info->shape.extents[axis];
        storage->strides[axis] = info->strides[axis] / (ptrdiff_t)ac_type_size(info->type);
    }
    tensor->data = ac_shape_elements(&info->shape) > 0 ? data : NULL;
    tensor->device.device_type = kDLCPU;
    tensor->device.device_id = 0;
    tensor->ndim = info->shape.rank;
    tensor->dtype = ac_private_dlpack_dtype(info->type);
    tensor->shape = storage->shape;
    tensor->strides = storage->strides;
    tensor->byte_offset = 0;
    return AC_OK;
}

#undef AC_PRIVATE_DLPACK_FAIL

#endif
