/* Runs the model of make_model.py on random input, and compares each output of the custom
 * operators with the built-in ones' just before it.
 *
 * usage: compare MODEL.onnx CUSTOM_OPS.so */
#include <onnxruntime_c_api.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, MOST_TENSORS = 32, MOST_AXES = 8 };

/* Inputs lie in 0 to 1, where a mean is promised to be this near to the exact one, relatively. */
#define MEAN_TOLERANCE 1e-5F

static const OrtApi *ort;
static OrtAllocator *allocator;

static void check(OrtStatus *status)
{
    if (status) {
        fprintf(stderr, "compare: %s\n", ort->GetErrorMessage(status));
        exit(EXIT_FAILURE);
    }
}

static void require(bool condition, const char *message)
{
    if (!condition)
        check(ort->CreateStatus(ORT_FAIL, message));
}

/* Shows what the custom operators log, and counts the pieces that they gave to the pool. */
static void on_log(void *pieces, OrtLoggingLevel level, const char *category, const char *id,
                   const char *place, const char *message)
{
    static const char ours[] = "arm_compute_c: ";
    (void)category;
    (void)id;
    (void)place;
    if (strncmp(message, ours, strlen(ours)) == 0) {
        *(unsigned long *)pieces += strtoul(message + strlen(ours), NULL, 10);
        puts(message);
    } else if (level >= ORT_LOGGING_LEVEL_WARNING) {
        fprintf(stderr, "%s\n", message);
    }
}

typedef struct layout {
    ONNXTensorElementDataType type;
    size_t rank;
    int64_t extents[MOST_AXES];
    size_t count;
} layout;

static layout layout_of(const OrtTensorTypeAndShapeInfo *info)
{
    layout result = {0};
    check(ort->GetTensorElementType(info, &result.type));
    check(ort->GetDimensionsCount(info, &result.rank));
    check(ort->GetDimensions(info, result.extents, MOST_AXES));
    check(ort->GetTensorShapeElementCount(info, &result.count));
    require(result.rank <= MOST_AXES, "a tensor has too many axes");
    require(result.type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
                result.type == ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,
            "a tensor is neither float nor uint8");
    return result;
}

static OrtValue *random_input(const OrtSession *session, size_t index)
{
    OrtTypeInfo *type;
    const OrtTensorTypeAndShapeInfo *info;
    check(ort->SessionGetInputTypeInfo(session, index, &type));
    check(ort->CastTypeInfoToTensorInfo(type, &info));
    const layout form = layout_of(info);
    ort->ReleaseTypeInfo(type);

    OrtValue *value;
    void *data;
    check(ort->CreateTensorAsOrtValue(allocator, form.extents, form.rank, form.type, &value));
    check(ort->GetTensorMutableData(value, &data));
    for (size_t i = 0; i < form.count; i++) {
        if (form.type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
            ((float *)data)[i] = (float)rand() / (float)RAND_MAX;
        else
            ((uint8_t *)data)[i] = (uint8_t)rand();
    }
    return value;
}

static const void *open_value(OrtValue *value, layout *form)
{
    OrtTensorTypeAndShapeInfo *info;
    check(ort->GetTensorTypeAndShape(value, &info));
    *form = layout_of(info);
    ort->ReleaseTensorTypeAndShapeInfo(info);
    void *data;
    check(ort->GetTensorMutableData(value, &data));
    return data;
}

static float element(const layout *form, const void *data, size_t index)
{
    return form->type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ? ((const float *)data)[index]
                                                             : ((const uint8_t *)data)[index];
}

/* Only an output with "mean" in its name may differ at all. */
static bool matches(const char *name, OrtValue *built_in, OrtValue *custom)
{
    layout form, custom_form;
    const void *expected = open_value(built_in, &form);
    const void *actual = open_value(custom, &custom_form);
    if (form.type != custom_form.type || form.rank != custom_form.rank ||
        memcmp(form.extents, custom_form.extents, sizeof form.extents) != 0) {
        printf("%-15s DIFFERS in type or shape\n", name);
        return false;
    }

    const float tolerance = strstr(name, "mean") ? MEAN_TOLERANCE : 0;
    float largest = 0;
    bool close = true;
    for (size_t i = 0; i < form.count; i++) {
        const float difference = fabsf(element(&form, actual, i) - element(&form, expected, i));
        close &= difference <= tolerance * element(&form, expected, i);
        largest = difference > largest ? difference : largest;
    }
    printf("%-15s %s: %zu elements, largest difference %g\n", name, close ? "matches" : "DIFFERS",
           form.count, (double)largest);
    return close;
}

static bool run_and_compare(OrtSession *session)
{
    size_t input_count, output_count;
    check(ort->SessionGetInputCount(session, &input_count));
    check(ort->SessionGetOutputCount(session, &output_count));
    const size_t count = input_count + output_count;
    require(count <= MOST_TENSORS && output_count % 2 == 0, "not a model of make_model.py");

    /* The inputs, then the outputs. */
    char *names[MOST_TENSORS];
    OrtValue *values[MOST_TENSORS] = {NULL};
    for (size_t i = 0; i < input_count; i++) {
        check(ort->SessionGetInputName(session, i, allocator, &names[i]));
        values[i] = random_input(session, i);
    }
    for (size_t i = 0; i < output_count; i++)
        check(ort->SessionGetOutputName(session, i, allocator, &names[input_count + i]));
    check(ort->Run(session, NULL, (const char *const *)names, (const OrtValue *const *)values,
                   input_count, (const char *const *)names + input_count, output_count,
                   values + input_count));

    bool all_match = true;
    for (size_t i = input_count; i < count; i += 2)
        all_match &= matches(names[i + 1], values[i], values[i + 1]);
    for (size_t i = 0; i < count; i++) {
        ort->ReleaseValue(values[i]);
        check(ort->AllocatorFree(allocator, names[i]));
    }
    return all_match;
}

int main(int argc, char **argv)
{
    ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);
    require(argc == 3, "usage: compare MODEL.onnx CUSTOM_OPS.so");
    printf("ONNX Runtime %s, %d threads\n", OrtGetApiBase()->GetVersionString(), THREADS);

    unsigned long pieces = 0;
    OrtEnv *environment;
    OrtSessionOptions *options;
    OrtSession *session;
    check(ort->CreateEnvWithCustomLogger(on_log, &pieces, ORT_LOGGING_LEVEL_INFO, "compare",
                                         &environment));
    check(ort->GetAllocatorWithDefaultOptions(&allocator));
    check(ort->CreateSessionOptions(&options));
    check(ort->SetIntraOpNumThreads(options, THREADS));
    check(ort->RegisterCustomOpsLibrary_V2(options, argv[2]));
    check(ort->CreateSession(environment, argv[1], options, &session));

    require(run_and_compare(session), "the custom operators differ from the built-in ones");
    require(pieces > 1, "no work went to ONNX Runtime's thread pool");
    printf("All match; %lu pieces ran on ONNX Runtime's thread pool.\n", pieces);

    ort->ReleaseSession(session);
    ort->ReleaseSessionOptions(options);
    ort->ReleaseEnv(environment);
    return EXIT_SUCCESS;
}
