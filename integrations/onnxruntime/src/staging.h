/* ONNX Runtime accepts two kinds of buffer that the library refuses, so a copy stands in for each:
 *
 * - One that is not aligned to its elements. A file of external weights is mapped as it is, so
 *   floats that follow three bytes there lie at an odd address.
 * - An output that shares memory with an input, as when a user binds the old and the new state of a
 *   streaming model to one buffer. */
#ifndef EP_STAGING_H
#define EP_STAGING_H

#include "arena.h"

#include <arm_compute/compiled_graph.h>

/* The addresses of a run's tensors, in the order of the graph's inputs and outputs. */
typedef struct run_buffers {
    const void **inputs;
    void **outputs;       /* Where the graph writes. */
    void **given_outputs; /* Where ONNX Runtime expects the results. */
    size_t input_count, output_count;
} run_buffers;

/* Replaces each input that needs it by a copy, and fills `outputs`. Fails if there is no memory. */
bool stage_buffers(const ac_compiled_graph *graph, run_buffers *buffers, arena *memory);

/* After the run, copies each result that was written elsewhere to its given output. */
void deliver_outputs(const ac_compiled_graph *graph, const run_buffers *buffers);

#endif
