/* A case made ready to run: its tensors, and its steps spelled out. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "common/chain.h"
#include "harness/case_list.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A step with nothing left to resolve. A permute, a slice or a reduction has an output of the
 * input's rank. One that only renames dense elements is an AC_LAYER_RESHAPE. */
typedef struct stage {
    ac_layer_type kind;
    ac_shape input_shape;
    ac_shape output_shape;
    ac_axes axes; /* A permute's order; the axes of a reduction or a row, ascending. */
    ac_slice_bounds bounds[AC_MAX_RANK]; /* A slice's. */
} stage;

typedef struct workload {
    const bench_case *source;
    /* If the first input is i8 or u8 and reaches a mean, it is quantized, and the mean changes its
     * quantization to `after_mean`. */
    struct chain chain;
    ac_quantization after_mean;
    ac_tensor_info input_info; /* Of the first. */
    ac_tensor_info output_info;
    void *input;
    void *output;
    size_t input_room, output_room; /* Their bytes, which are also enough for memcpy's. */
    const void **inputs;            /* As a run of the chain's graph takes them. */
    /* What the next run reads: the same, until --cold replaces those that may hold any values. */
    const void **next_inputs;
    bool *holds_any_values; /* For each input: whether it is neither a table nor indices. */
    stage *stages;          /* One for each step. */
    size_t least_bytes;     /* What any implementation must read, plus what it must write. */
} workload;

/* `source` must outlive `result`, which needs workload_free() even after a failure. */
bool workload_make(const bench_case *source, workload *result, ac_error *error);

void workload_free(workload *work);

/* Whether it has YUV, a warp, or a resize that is cubic, by area or antialiased. Libraries round
 * those in many ways. */
bool is_camera_case(const workload *work);

/* Memory for a tensor: aligned to 64 bytes, with room after it for the peers that read past their
 * input. Needs free(). NULL if there is none. */
void *tensor_allocate(size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
