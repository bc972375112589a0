#include "ort.h"

#include <arm_compute/layer.h>

#include <stdarg.h>
#include <stdio.h>

const OrtApi *ort;

OrtStatus *fail(OrtErrorCode code, const char *format, ...)
{
    char message[1024] = PROVIDER_NAME ": ";
    const size_t start = sizeof PROVIDER_NAME + 1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - start, format, arguments);
    va_end(arguments);
    return ort->CreateStatus(code, message);
}

ac_type type_from_onnx(ONNXTensorElementDataType type)
{
    switch (type) {
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL: return AC_TYPE_BOOL;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8: return AC_TYPE_I8;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8: return AC_TYPE_U8;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16: return AC_TYPE_I16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT16: return AC_TYPE_U16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32: return AC_TYPE_I32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT32: return AC_TYPE_U32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64: return AC_TYPE_I64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT64: return AC_TYPE_U64;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16: return AC_TYPE_F16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16: return AC_TYPE_BF16;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT: return AC_TYPE_F32;
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE: return AC_TYPE_F64;
    default: return AC_TYPE_UNKNOWN;
    }
}

OrtStatus *read_shape(const OrtTensorTypeAndShapeInfo *info, ac_shape *shape)
{
    size_t rank;
    int64_t extents[AC_MAX_RANK];
    TRY(ort->GetDimensionsCount(info, &rank));
    const size_t kept = rank < AC_MAX_RANK ? rank : AC_MAX_RANK;
    TRY(ort->GetDimensions(info, extents, kept));
    *shape = (ac_shape){.rank = (int)rank};
    for (size_t axis = 0; axis < kept; axis++)
        shape->extents[axis] = extents[axis] < 0 ? AC_UNKNOWN_EXTENT : (ptrdiff_t)extents[axis];
    return NULL;
}
