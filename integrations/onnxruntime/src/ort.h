/* ONNX Runtime's C interface. It hands us its functions on loading, so we need no link to it. */
#ifndef EP_ORT_H
#define EP_ORT_H

#include <arm_compute/tensor.h>

#include <onnxruntime_c_api.h>

#define PROVIDER_NAME "ArmComputeCExecutionProvider"

/* That of ONNX Runtime 1.23, the first with plug-ins. Nothing newer is called, so one build serves
 * that version and all later ones, whichever headers it saw. */
enum { API_VERSION = 23 };

extern const OrtApi *ort;

/* Returns from the calling function if `call` gives an OrtStatus, which means that it failed. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        OrtStatus *failure = (call);                                                               \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

/* A status whose message starts with the provider's name. */
__attribute__((format(printf, 2, 3), returns_nonnull)) OrtStatus *fail(OrtErrorCode code,
                                                                       const char *format, ...);

static inline OrtStatus *out_of_memory(void)
{
    return fail(ORT_FAIL, "out of memory");
}

/* AC_TYPE_UNKNOWN for a type that the library lacks. */
ac_type type_from_onnx(ONNXTensorElementDataType type);

/* An extent that is not known is AC_UNKNOWN_EXTENT. A rank above AC_MAX_RANK is kept, with the
 * first extents only. */
OrtStatus *read_shape(const OrtTensorTypeAndShapeInfo *info, ac_shape *shape);

#endif
