/* Runs models through ONNX Runtime's C interface, on one thread, with the provider or without it.
 *
 *     run_model LIBRARY none|default|take_all|optimised|save RUNS FOLDER...
 *
 * A folder has model.onnx, and the bare elements of its inputs as input_0, input_1 and so on. Its
 * outputs are written likewise. An input with unknown extents also has shape_0, a list of i64. If
 * there is a folder `earlier` inside, all runs but the last take their inputs from that. The last
 * run is a region for the counter.
 *
 * `take_all` and `optimised` set that option. `save` is `none`, and writes saved.onnx: the model as
 * ONNX Runtime has optimised it. */
#include "region.h"

#include <onnxruntime_c_api.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
                         const char *mode)
{
    const OrtEpDevice *const *devices;
    size_t count;
    check(ort->RegisterExecutionProviderLibrary(environment, "arm_compute_c", library));
    check(ort->GetEpDevices(environment, &devices, &count));

    const char *keys[] = {"log", mode}, *values[] = {"1", "1"};
    const size_t key_count = strcmp(mode, "default") == 0 ? 1 : 2;
    for (size_t i = 0; i < count; i++)
        if (strcmp(ort->EpDevice_EpName(devices[i]), "ArmComputeCExecutionProvider") == 0)
            check(ort->SessionOptionsAppendExecutionProvider_V2(options, environment, &devices[i],
                                                                1, keys, values, key_count));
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

static void read_extents(const char *folder, size_t index, int64_t *extents, size_t rank)
{
    char path[MAX_PATH_BYTES];
    snprintf(path, sizeof path, "%s/shape_%zu", folder, index);
    FILE *file = fopen(path, "rb");
    if (file && (fread(extents, sizeof *extents, rank, file) != rank || fclose(file) != 0))
        die("cannot read", path);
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
    read_extents(folder, index, extents, rank);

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

/* Replaces the inputs. The outputs go too, since their shapes may change. */
static void read_inputs(const OrtSession *session, const char *folder, tensors *in, tensors *out)
{
    for (size_t i = 0; i < in->count; i++) {
        ort->ReleaseValue(in->values[i]);
        in->values[i] = read_input(session, folder, i);
    }
    for (size_t i = 0; i < out->count; i++) {
        ort->ReleaseValue(out->values[i]);
        out->values[i] = NULL;
    }
}

static void run_folder(OrtSession *session, const char *folder, long runs)
{
    tensors in = {0}, out = {0};
    check(ort->SessionGetInputCount(session, &in.count));
    check(ort->SessionGetOutputCount(session, &out.count));
    if (in.count > MAX_TENSORS || out.count > MAX_TENSORS)
        die(folder, "the model has too many inputs or outputs");
    for (size_t i = 0; i < in.count; i++)
        check(ort->SessionGetInputName(session, i, allocator, &in.names[i]));
    for (size_t i = 0; i < out.count; i++)
        check(ort->SessionGetOutputName(session, i, allocator, &out.names[i]));

    char earlier[MAX_PATH_BYTES];
    snprintf(earlier, sizeof earlier, "%s/earlier", folder);
    const bool has_earlier = access(earlier, F_OK) == 0;
    read_inputs(session, has_earlier ? earlier : folder, &in, &out);
    for (long run = 1; run <= runs; run++) {
        if (run == runs && has_earlier)
            read_inputs(session, folder, &in, &out);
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
        die("usage", "run_model LIBRARY none|default|take_all|optimised|save RUNS FOLDER...");
    ort = OrtGetApiBase()->GetApi(API_VERSION);
    if (!ort)
        die("ONNX Runtime is too old", OrtGetApiBase()->GetVersionString());

    OrtEnv *environment;
    OrtSessionOptions *options;
    check(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "run_model", &environment));
    check(ort->GetAllocatorWithDefaultOptions(&allocator));
    check(ort->CreateSessionOptions(&options));
    check(ort->SetIntraOpNumThreads(options, 1));
    const bool saves = strcmp(argv[2], "save") == 0;
    if (!saves && strcmp(argv[2], "none") != 0)
        add_provider(environment, options, argv[1], argv[2]);

    for (int i = 4; i < argc; i++) {
        char path[MAX_PATH_BYTES];
        OrtSession *session;
        snprintf(path, sizeof path, "%s/saved.onnx", argv[i]);
        if (saves)
            check(ort->SetOptimizedModelFilePath(options, path));
        snprintf(path, sizeof path, "%s/model.onnx", argv[i]);
        check(ort->CreateSession(environment, path, options, &session));
        run_folder(session, argv[i], runs);
        ort->ReleaseSession(session);
    }
    ort->ReleaseSessionOptions(options);
    ort->ReleaseEnv(environment);
    return 0;
}
