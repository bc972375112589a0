#include "staging.h"

#include <stdint.h>
#include <string.h>

typedef struct span {
    uintptr_t start, end;
} span;

static size_t bytes_of(const ac_tensor_info *dense)
{
    return (size_t)ac_shape_elements(&dense->shape) * ac_type_size(dense->type);
}

static span span_of(const void *data, const ac_tensor_info *dense)
{
    return (span){(uintptr_t)data, (uintptr_t)data + bytes_of(dense)};
}

static bool is_aligned(const void *data, const ac_tensor_info *info)
{
    return (uintptr_t)data % ac_type_size(info->type) == 0;
}

static bool meets_any(span one, const span *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (one.start < others[i].end && others[i].start < one.end)
            return true;
    return false;
}

bool stage_buffers(const ac_compiled_graph *graph, run_buffers *buffers, arena *memory)
{
    span *read = arena_array(memory, buffers->input_count, sizeof *read);
    if (!read)
        return false;
    for (size_t i = 0; i < buffers->input_count; i++) {
        const ac_tensor_info *info = ac_compiled_graph_input_info(graph, i);
        if (!is_aligned(buffers->inputs[i], info)) {
            void *copy = arena_array(memory, bytes_of(info), 1);
            if (!copy)
                return false;
            buffers->inputs[i] = memcpy(copy, buffers->inputs[i], bytes_of(info));
        }
        read[i] = span_of(buffers->inputs[i], info);
    }
    for (size_t i = 0; i < buffers->output_count; i++) {
        const ac_tensor_info *info = ac_compiled_graph_output_info(graph, i);
        void *given = buffers->given_outputs[i];
        buffers->outputs[i] = given;
        if (is_aligned(given, info) && !meets_any(span_of(given, info), read, buffers->input_count))
            continue;
        buffers->outputs[i] = arena_array(memory, bytes_of(info), 1);
        if (!buffers->outputs[i])
            return false;
    }
    return true;
}

void deliver_outputs(const ac_compiled_graph *graph, const run_buffers *buffers)
{
    for (size_t i = 0; i < buffers->output_count; i++)
        if (buffers->outputs[i] != buffers->given_outputs[i])
            memcpy(buffers->given_outputs[i], buffers->outputs[i],
                   bytes_of(ac_compiled_graph_output_info(graph, i)));
}
