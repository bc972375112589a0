/* An ONNX Runtime custom-operator library. It offers Transpose, Slice and ReduceMean in the domain
 * "arm_compute_c", with the attributes and inputs of ONNX's own at opset 13, and the later
 * attribute noop_with_empty_axes. They give the answers of ONNX Runtime's own operators, work on
 * its buffers and threads, and follow shapes that change from run to run. */
#include <arm_compute/ac.h>

#include <onnxruntime_c_api.h>

#include <stdio.h>
#include <stdlib.h>

/* The first version that lends its threads. */
enum { API_VERSION = 17 };

static const OrtApi *ort;

/* Returns from the calling function if `call` gives an OrtStatus, which means that it failed. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        OrtStatus *failure = (call);                                                               \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

static OrtStatus *to_ort(ac_status status, const ac_error *error)
{
    if (status == AC_OK)
        return NULL;
    return ort->CreateStatus(status == AC_ERROR_UNSUPPORTED ? ORT_NOT_IMPLEMENTED
                                                            : ORT_INVALID_ARGUMENT,
                             error->message);
}

/* Tensors */

typedef struct tensor {
    ac_tensor_info info;
    void *data; /* NULL for an optional input that was left out, and perhaps for an empty one. */
} tensor;

static bool is_given(const tensor *input)
{
    return input->info.type != AC_TYPE_UNKNOWN;
}

static ac_type type_of(ONNXTensorElementDataType type)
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

static OrtStatus *describe(const OrtTensorTypeAndShapeInfo *source, ac_tensor_info *info)
{
    ONNXTensorElementDataType type;
    size_t rank;
    int64_t extents[AC_MAX_RANK];
    TRY(ort->GetTensorElementType(source, &type));
    TRY(ort->GetDimensionsCount(source, &rank));
    TRY(ort->GetDimensions(source, extents, AC_MAX_RANK));

    ac_shape shape;
    ac_error error;
    TRY(to_ort(ac_shape_from_int64(extents, rank, &shape, &error), &error));
    return to_ort(ac_tensor_info_dense(type_of(type), &shape, info, &error), &error);
}

static OrtStatus *get_input(const OrtKernelContext *context, size_t index, tensor *input)
{
    *input = (tensor){0};
    const OrtValue *value;
    TRY(ort->KernelContext_GetInput(context, index, &value));
    if (!value)
        return NULL;
    TRY(ort->GetTensorMutableData((OrtValue *)value, &input->data));

    OrtTensorTypeAndShapeInfo *source;
    TRY(ort->GetTensorTypeAndShape(value, &source));
    OrtStatus *status = describe(source, &input->info);
    ort->ReleaseTensorTypeAndShapeInfo(source);
    return status;
}

static OrtStatus *allocate_output(OrtKernelContext *context, tensor *output)
{
    const ac_shape *shape = &output->info.shape;
    int64_t extents[AC_MAX_RANK];
    for (int axis = 0; axis < shape->rank; axis++)
        extents[axis] = shape->extents[axis];
    OrtValue *value;
    TRY(ort->KernelContext_GetOutput(context, 0, extents, (size_t)shape->rank, &value));
    return ort->GetTensorMutableData(value, &output->data);
}

/* Threads */

typedef struct borrowed_pool {
    const OrtKernelContext *context;
    size_t pieces;
    OrtStatus *failure;
} borrowed_pool;

static void parallel_for(void *context, size_t count, ac_task *task, void *argument)
{
    borrowed_pool *pool = context;
    pool->pieces += count;
    if (!pool->failure)
        pool->failure = ort->KernelContext_ParallelFor(pool->context, task, count, 0, argument);
}

static OrtStatus *log_run(const borrowed_pool *pool, const ac_plan *plan)
{
    const OrtLogger *logger;
    OrtLoggingLevel level;
    TRY(ort->KernelContext_GetLogger(pool->context, &logger));
    TRY(ort->Logger_GetLoggingSeverityLevel(logger, &level));
    if (level > ORT_LOGGING_LEVEL_INFO)
        return NULL;

    char message[512];
    const size_t used = (size_t)snprintf(message, sizeof message,
                                         "arm_compute_c: %zu pieces on the pool: ", pool->pieces);
    ac_plan_describe(plan, message + used, sizeof message - used);
    return ort->Logger_LogMessage(logger, ORT_LOGGING_LEVEL_INFO, message, __FILE__, __LINE__,
                                  __func__);
}

/* Gives `output` its memory, and fills it. */
static OrtStatus *run(OrtKernelContext *context, const ac_plan *plan, const tensor *input,
                      tensor *output)
{
    TRY(allocate_output(context, output));
    borrowed_pool pool = {.context = context};
    const ac_scheduler scheduler = {.parallel_for = parallel_for, .context = &pool};
    ac_error error;
    TRY(to_ort(ac_plan_run(plan, input->data, output->data, &scheduler, &error), &error));
    return pool.failure ? pool.failure : log_run(&pool, plan);
}

/* Operators. Each node keeps only its attributes, so many runs may share it. */

typedef struct attributes {
    ac_permute_desc transpose;
    ac_reduce_desc mean;
} attributes;

static OrtStatus *compute_transpose(void *node, OrtKernelContext *context)
{
    const ac_permute_desc *desc = &((const attributes *)node)->transpose;
    tensor input, output;
    TRY(get_input(context, 0, &input));

    ac_plan plan;
    ac_error error;
    TRY(to_ort(ac_permute_infer(&input.info, desc, &output.info, &error), &error));
    TRY(to_ort(ac_permute_plan(&input.info, &output.info, desc, NULL, &plan, &error), &error));
    return run(context, &plan, &input, &output);
}

static OrtStatus *compute_mean(void *node, OrtKernelContext *context)
{
    const ac_reduce_desc *params = &((const attributes *)node)->mean;
    tensor input, output;
    TRY(get_input(context, 0, &input));

    ac_reduce_desc desc;
    ac_plan plan;
    ac_error error;
    TRY(to_ort(ac_reduce_from_onnxruntime(&input.info.shape, params, &desc, &error), &error));
    TRY(to_ort(ac_reduce_infer(&input.info, &desc, &output.info, &error), &error));
    TRY(to_ort(ac_reduce_plan(&input.info, &output.info, &desc, NULL, &plan, &error), &error));
    return run(context, &plan, &input, &output);
}

enum { STARTS = 1, ENDS, AXES, STEPS, SLICE_INPUTS };

static OrtStatus *compute_slice(void *node, OrtKernelContext *context)
{
    (void)node;
    tensor inputs[SLICE_INPUTS], output;
    for (size_t i = 0; i < SLICE_INPUTS; i++)
        TRY(get_input(context, i, &inputs[i]));
    const ptrdiff_t count = ac_shape_elements(&inputs[STARTS].info.shape);
    for (size_t i = ENDS; i < SLICE_INPUTS; i++) {
        if (is_given(&inputs[i]) && ac_shape_elements(&inputs[i].info.shape) != count)
            return ort->CreateStatus(ORT_INVALID_ARGUMENT,
                                     "starts, ends, axes and steps differ in length");
    }

    const ac_tensor_info *info = &inputs[0].info;
    ac_strided_slice_desc desc;
    ac_plan plan;
    ac_error error;
    TRY(to_ort(ac_strided_slice_from_onnxruntime(&info->shape, (size_t)count, inputs[STARTS].data,
                                                 inputs[ENDS].data, inputs[AXES].data,
                                                 inputs[STEPS].data, &desc, &error),
               &error));
    TRY(to_ort(ac_strided_slice_infer(info, &desc, &output.info, &error), &error));
    TRY(to_ort(ac_strided_slice_plan(info, &output.info, &desc, NULL, &plan, &error), &error));
    return run(context, &plan, &inputs[0], &output);
}

/* ONNX Runtime reports an attribute that is absent as a failure. */
static bool present(OrtStatus *status)
{
    ort->ReleaseStatus(status);
    return !status;
}

static OrtStatus *read_axes(const OrtKernelInfo *info, const char *name, ac_axes *axes)
{
    size_t count;
    if (!present(ort->KernelInfoGetAttributeArray_int64(info, name, NULL, &count)))
        return NULL;
    count = AC_MAX_AXES;
    TRY(ort->KernelInfoGetAttributeArray_int64(info, name, axes->at, &count));
    axes->count = (int)count;
    return NULL;
}

static bool read_flag(const OrtKernelInfo *info, const char *name, bool otherwise)
{
    int64_t value;
    return present(ort->KernelInfoGetAttribute_int64(info, name, &value)) ? value != 0 : otherwise;
}

static OrtStatus *create_node(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info,
                              void **node)
{
    (void)op;
    (void)api;
    attributes read = {.mean.reduction = AC_REDUCE_MEAN};
    TRY(read_axes(info, "perm", &read.transpose.order));
    TRY(read_axes(info, "axes", &read.mean.axes));
    read.mean.keep_dims = read_flag(info, "keepdims", true);
    read.mean.empty_means_none = read_flag(info, "noop_with_empty_axes", false);

    attributes *kept = malloc(sizeof *kept);
    if (!kept)
        return ort->CreateStatus(ORT_FAIL, "out of memory");
    *kept = read;
    *node = kept;
    return NULL;
}

/* Registration */

typedef struct custom_op {
    OrtCustomOp base;
    const char *name;
    size_t input_count;
} custom_op;

static const char *get_name(const OrtCustomOp *op)
{
    return ((const custom_op *)op)->name;
}

static const char *get_provider(const OrtCustomOp *op)
{
    (void)op;
    return "CPUExecutionProvider";
}

static size_t get_input_count(const OrtCustomOp *op)
{
    return ((const custom_op *)op)->input_count;
}

static size_t get_output_count(const OrtCustomOp *op)
{
    (void)op;
    return 1;
}

/* The first input may have any type, which the output then has too. */
static ONNXTensorElementDataType get_type(const OrtCustomOp *op, size_t index)
{
    (void)op;
    return index == 0 ? ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED
                      : ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64;
}

static OrtCustomOpInputOutputCharacteristic get_characteristic(const OrtCustomOp *op, size_t index)
{
    (void)op;
    return index < AXES ? INPUT_OUTPUT_REQUIRED : INPUT_OUTPUT_OPTIONAL;
}

static OrtMemType get_memory_type(const OrtCustomOp *op, size_t index)
{
    (void)op;
    (void)index;
    return OrtMemTypeDefault;
}

#define CALLBACKS(compute)                                                                         \
    {                                                                                              \
        .version = API_VERSION, .GetName = get_name, .GetExecutionProviderType = get_provider,     \
        .GetInputTypeCount = get_input_count, .GetOutputTypeCount = get_output_count,              \
        .GetInputType = get_type, .GetOutputType = get_type,                                       \
        .GetInputCharacteristic = get_characteristic,                                              \
        .GetOutputCharacteristic = get_characteristic, .GetInputMemoryType = get_memory_type,      \
        .CreateKernelV2 = create_node, .KernelComputeV2 = (compute), .KernelDestroy = free,        \
    }

static const custom_op ops[] = {
    {CALLBACKS(compute_transpose), "Transpose", 1},
    {CALLBACKS(compute_slice), "Slice", SLICE_INPUTS},
    {CALLBACKS(compute_mean), "ReduceMean", 1},
};

/* Sessions keep a pointer to the domain, so it lives as long as this library is loaded. */
static OrtCustomOpDomain *domain;

__attribute__((destructor)) static void release_domain(void)
{
    if (domain)
        ort->ReleaseCustomOpDomain(domain);
}

/* What ONNX Runtime looks for in the library. One thread at a time may register it. */
OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base);

OrtStatus *RegisterCustomOps(OrtSessionOptions *options, const OrtApiBase *base)
{
    if (!base->GetApi(API_VERSION))
        return base->GetApi(1)->CreateStatus(ORT_FAIL, "ONNX Runtime 1.17 or later is needed");
    if (!domain) {
        ort = base->GetApi(API_VERSION);
        TRY(ort->CreateCustomOpDomain("arm_compute_c", &domain));
        for (size_t i = 0; i < sizeof ops / sizeof *ops; i++)
            TRY(ort->CustomOpDomain_Add(domain, &ops[i].base));
    }
    return ort->AddCustomOpDomain(options, domain);
}
