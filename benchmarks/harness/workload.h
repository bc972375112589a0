/* A case made ready to run: its tensors, and its steps spelled out. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "harness/case_list.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A permute, a slice or a mean, with nothing left to resolve and an output of the input's rank. The
 * other steps only rename dense elements, and so have no stage. */
typedef struct stage {
    ac_layer_type kind;
    ac_shape input_shape;
    ac_shape output_shape;
    ac_axes axes;                        /* A permute's order; a mean's axes, ascending. */
    ac_slice_bounds bounds[AC_MAX_RANK]; /* A slice's. */
} stage;

typedef struct workload {
    const bench_case *source;
    /* Dense. i8 and u8 are quantized, and a mean changes their quantization. */
    ac_tensor_info input_info;
    ac_tensor_info output_info;
    void *input;
    void *output; /* With room for half of `least_bytes` too, which memcpy writes there. */
    size_t stage_count;
    stage *stages;
    size_t mean_length; /* The elements in each mean, or 0 if no step is a mean. */
    size_t least_bytes; /* What any implementation must read, plus what it must write. */
} workload;

/* `source` must outlive `result`, which needs workload_free() even after a failure. */
bool workload_make(const bench_case *source, workload *result, ac_error *error);

void workload_free(workload *work);

/* Memory for a tensor: aligned to 64 bytes, with room after it for the peers that read past their
 * input. Needs free(). NULL if there is none. */
void *tensor_allocate(size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
