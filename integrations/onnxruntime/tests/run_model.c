/* Runs models through ONNX Runtime's C interface, on one thread, with the provider or without it.
 *
 *     run_model LIBRARY none|default|take_all RUNS FOLDER...
 *
 * A folder has model.onnx, whose shapes are fixed, and the bare elements of its inputs as input_0,
 * input_1 and so on. Its outputs are written likewise. The last run is a region for the counter. */
#include "region.h"

#include <onnxruntime_c_api.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { API_VERSION = 23, MAX_TENSORS = 512, MAX_RANK = 16, MAX_PATH_BYTES = 4096 };

static const OrtApi *ort;
static OrtAllocator *allocator;

static _Noreturn void die(const char *what, const char *detail)
{
    fprintf(stderr, "run_model: %s: %s\n", what, detail);
    exit(1);
}

static void check(OrtStatus *status)
{
    if (status)
        die("ONNX Runtime failed", ort->GetErrorMessage(status));
}

/* All that a C program needs to use the provider. The options may be left out. */
static void add_provider(OrtEnv *environment, OrtSessionOptions *options, const char *library,
                         bool take_all)
{
    const OrtEpDevice *const *devices;
    size_t count;
    check(ort->RegisterExecutionProviderLibrary(environment, "arm_compute_c", library));
    check(ort->GetEpDevices(environment, &devices, &count));

    const char *keys[] = {"log", "take_all"}, *values[] = {"1", take_all ? "1" : "0"};
    for (size_t i = 0; i < count; i++)
        if (strcmp(ort->EpDevice_EpName(devices[i]), "ArmComputeCExecutionProvider") == 0)
            check(ort->SessionOptionsAppendExecutionProvider_V2(options, environment, &devices[i],
                                                                1, keys, values, 2));
}

/* Reads a tensor's elements from FOLDER/input_INDEX, or writes them to FOLDER/output_INDEX. */
static void transfer(OrtValue *tensor, const char *folder, bool is_input, size_t index)
{
    void *data;
    size_t bytes;
    check(ort->GetTensorMutableData(tensor, &data));
    check(ort->GetTensorSizeInBytes(tensor, &bytes));
    char path[MAX_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s_%zu", folder, is_input ? "input" : "output", index);
    FILE *file = fopen(path, is_input ? "rb" : "wb");
    if (!file || (is_input ? fread(data, 1, bytes, file) : fwrite(data, 1, bytes, file)) != bytes ||
        fclose(file) != 0)
        die(is_input ? "cannot read" : "cannot write", path);
}

static OrtValue *read_input(const OrtSession *session, const char *folder, size_t index)
{
    OrtTypeInfo *type_info;
    const OrtTensorTypeAndShapeInfo *info;
    ONNXTensorElementDataType type;
    size_t rank;
    int64_t extents[MAX_RANK];
    check(ort->SessionGetInputTypeInfo(session, index, &type_info));
    check(ort->CastTypeInfoToTensorInfo(type_info, &info));
    check(ort->GetTensorElementType(info, &type));
    check(ort->GetDimensionsCount(info, &rank));
    if (rank > MAX_RANK)
        die(folder, "an input has too many axes");
    check(ort->GetDimensions(info, extents, rank));
    ort->ReleaseTypeInfo(type_info);

    OrtValue *tensor;
    check(ort->CreateTensorAsOrtValue(allocator, extents, rank, type, &tensor));
    transfer(tensor, folder, true, index);
    return tensor;
}

typedef struct tensors {
    size_t count;
    char *names[MAX_TENSORS];
    OrtValue *values[MAX_TENSORS];
} tensors;

static void release(tensors *list)
{
    for (size_t i = 0; i < list->count; i++) {
        allocator->Free(allocator, list->names[i]);
        ort->ReleaseValue(list->values[i]);
    }
}

static void run_folder(OrtSession *session, const char *folder, long runs)
{
    tensors in = {0}, out = {0};
    check(ort->SessionGetInputCount(session, &in.count));
    check(ort->SessionGetOutputCount(session, &out.count));
    if (in.count > MAX_TENSORS || out.count > MAX_TENSORS)
        die(folder, "the model has too many inputs or outputs");
    for (size_t i = 0; i < in.count; i++) {
        check(ort->SessionGetInputName(session, i, allocator, &in.names[i]));
        in.values[i] = read_input(session, folder, i);
    }
    for (size_t i = 0; i < out.count; i++)
        check(ort->SessionGetOutputName(session, i, allocator, &out.names[i]));

    for (long run = 1; run <= runs; run++) {
        if (run == runs)
            region_begin();
        check(ort->Run(session, NULL, (const char **)in.names, (const OrtValue **)in.values,
                       in.count, (const char **)out.names, out.count, out.values));
    }
    region_end();
    for (size_t i = 0; i < out.count; i++)
        transfer(out.values[i], folder, false, i);
    release(&in);
    release(&out);
}

int main(int argc, char **argv)
{
    const long runs = argc > 4 ? strtol(argv[3], NULL, 10) : 0;
    if (runs < 1)
        die("usage", "run_model LIBRARY none|default|take_all RUNS FOLDER...");
    ort = OrtGetApiBase()->GetApi(API_VERSION);
    if (!ort)
        die("ONNX Runtime is too old", OrtGetApiBase()->GetVersionString());

    OrtEnv *environment;
    OrtSessionOptions *options;
    check(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "run_model", &environment));
    check(ort->GetAllocatorWithDefaultOptions(&allocator));
    check(ort->CreateSessionOptions(&options));
    check(ort->SetIntraOpNumThreads(options, 1));
    if (strcmp(argv[2], "none") != 0)
        add_provider(environment, options, argv[1], strcmp(argv[2], "take_all") == 0);

    for (int i = 4; i < argc; i++) {
        char path[MAX_PATH_BYTES];
        OrtSession *session;
        snprintf(path, sizeof path, "%s/model.onnx", argv[i]);
        check(ort->CreateSession(environment, path, options, &session));
        run_folder(session, argv[i], runs);
        ort->ReleaseSession(session);
    }
    ort->ReleaseSessionOptions(options);
    ort->ReleaseEnv(environment);
    return 0;
}
