#include "fallback.h"

#include <string.h>

static OrtStatus *open_session(fallback *self, OrtSessionOptions *options)
{
    TRY(ort->SetIntraOpNumThreads(options, 1));
    TRY(ort->SetSessionGraphOptimizationLevel(options, ORT_DISABLE_ALL));
    TRY(ort->SetSessionLogSeverityLevel(options, ORT_LOGGING_LEVEL_FATAL));
    TRY(ort->DisableCpuMemArena(options));
    if (!self->environment) /* A process has only one, so this is the user's. */
        TRY(ort->CreateEnv(ORT_LOGGING_LEVEL_WARNING, PROVIDER_NAME, &self->environment));
    return ort->CreateSessionFromArray(self->environment, self->file.bytes, self->file.size,
                                       options, &self->session);
}

static OrtStatus *ensure_session(fallback *self)
{
    OrtSessionOptions *options;
    TRY(ort->CreateSessionOptions(&options));
    pthread_mutex_lock(&self->lock);
    OrtStatus *status = self->session ? NULL : open_session(self, options);
    pthread_mutex_unlock(&self->lock);
    ort->ReleaseSessionOptions(options);
    return status;
}

static const char **names_of(value_list values, arena *memory)
{
    const char **names = arena_array(memory, values.count, sizeof *names);
    for (size_t i = 0; names && i < values.count; i++)
        names[i] = values.at[i]->name;
    return names;
}

/* Makes an output of the fused node that has the shape of `result`. Its rank may be any. */
static OrtStatus *make_like(OrtKernelContext *context, size_t index,
                            const OrtTensorTypeAndShapeInfo *result, arena *memory,
                            OrtValue **output)
{
    size_t rank;
    TRY(ort->GetDimensionsCount(result, &rank));
    int64_t *extents = arena_array(memory, rank, sizeof *extents);
    if (!extents)
        return out_of_memory();
    TRY(ort->GetDimensions(result, extents, rank));
    return ort->KernelContext_GetOutput(context, index, extents, rank, output);
}

static OrtStatus *deliver(OrtKernelContext *context, size_t index, const OrtValue *result,
                          arena *memory)
{
    OrtTensorTypeAndShapeInfo *info;
    OrtValue *output;
    TRY(ort->GetTensorTypeAndShape(result, &info));
    OrtStatus *status = make_like(context, index, info, memory, &output);
    ort->ReleaseTensorTypeAndShapeInfo(info);
    TRY(status);

    const void *from;
    void *to;
    size_t bytes;
    TRY(ort->GetTensorData(result, &from));
    TRY(ort->GetTensorMutableData(output, &to));
    TRY(ort->GetTensorSizeInBytes(result, &bytes));
    if (bytes)
        memmove(to, from, bytes);
    return NULL;
}

OrtStatus *fallback_run(fallback *self, OrtKernelContext *context, arena *memory)
{
    const char **input_names = names_of(self->inputs, memory);
    const char **output_names = names_of(self->outputs, memory);
    const OrtValue **inputs = arena_array(memory, self->inputs.count, sizeof(OrtValue *));
    OrtValue **results = arena_array(memory, self->outputs.count, sizeof(OrtValue *));
    if (!input_names || !output_names || !inputs || !results)
        return out_of_memory();
    TRY(ensure_session(self));
    for (size_t i = 0; i < self->inputs.count; i++)
        TRY(ort->KernelContext_GetInput(context, i, &inputs[i]));

    OrtStatus *status = ort->Run(self->session, NULL, input_names, inputs, self->inputs.count,
                                 output_names, self->outputs.count, results);
    for (size_t i = 0; i < self->outputs.count; i++) {
        if (!status)
            status = deliver(context, i, results[i], memory);
        ort->ReleaseValue(results[i]);
    }
    return status;
}

void fallback_free(fallback *self)
{
    ort->ReleaseSession(self->session);
    ort->ReleaseEnv(self->environment);
    pthread_mutex_destroy(&self->lock);
}
