/* An operator with its descriptor as one value, so that a check is written once for them all. */
#ifndef AC_TESTS_OPERATORS_CALLS_H
#define AC_TESTS_OPERATORS_CALLS_H

#include "support/oracle.h"
#include "support/random.h"

typedef enum call_kind {
    CALL_COPY,
    CALL_PERMUTE,
    CALL_SLICE,
    CALL_UNSQUEEZE,
    CALL_SQUEEZE,
    CALL_RESHAPE,
    CALL_WINDOWS,
    CALL_MEAN,
    CALL_REDUCE,
    CALL_KINDS
} call_kind;

typedef struct operator_call {
    call_kind kind;
    union {
        ac_permute_desc permute;
        ac_strided_slice_desc slice;
        ac_unsqueeze_desc unsqueeze;
        ac_squeeze_desc squeeze;
        ac_reshape_desc reshape;
        ac_sliding_windows_desc windows;
        ac_mean_desc mean;
        ac_reduce_desc reduce;
    };
    bool no_desc; /* Pass NULL for the descriptor. */
} operator_call;

/* Each takes the initialisers of its descriptor. */
#define COPY           (&(operator_call){.kind = CALL_COPY})
#define PERMUTE(...)   (&(operator_call){.kind = CALL_PERMUTE, .permute = {__VA_ARGS__}})
#define SLICE(...)     (&(operator_call){.kind = CALL_SLICE, .slice = {__VA_ARGS__}})
#define UNSQUEEZE(...) (&(operator_call){.kind = CALL_UNSQUEEZE, .unsqueeze = {__VA_ARGS__}})
#define SQUEEZE(...)   (&(operator_call){.kind = CALL_SQUEEZE, .squeeze = {__VA_ARGS__}})
#define RESHAPE(...)   (&(operator_call){.kind = CALL_RESHAPE, .reshape = {__VA_ARGS__}})
#define MEAN(...)      (&(operator_call){.kind = CALL_MEAN, .mean = {__VA_ARGS__}})
#define WINDOWS(...)   (&(operator_call){.kind = CALL_WINDOWS, .windows = {__VA_ARGS__}})

/* REDUCE(MAX, .axes = AXES(0)) */
#define REDUCE(name, ...)                                                                          \
    (&(operator_call){.kind = CALL_REDUCE, .reduce = {.reduction = AC_REDUCE_##name, __VA_ARGS__}})

/* A call that is valid for an input of `shape`. A reduce needs the type too: see random_reduce().
 */
operator_call random_call(test_random *random, call_kind kind, const ac_shape *shape);

bool call_has_view(const operator_call *call);

ac_status call_infer(const operator_call *call, const ac_tensor_info *input_info,
                     ac_tensor_info *output_info, ac_error *error);
ac_status call_view(const operator_call *call, ac_view *view, ac_error *error);
ac_status call_plan(const operator_call *call, const ac_tensor_info *input_info,
                    const ac_tensor_info *output_info, const ac_plan_options *options,
                    ac_plan *plan, ac_error *error);
ac_status call_once(const operator_call *call, const ac_tensor_info *input_info, const void *input,
                    const ac_tensor_info *output_info, void *output, const ac_scheduler *scheduler,
                    ac_error *error);

/* The oracle's answer, in the input's quantization. */
test_tensor call_oracle(const operator_call *call, const test_tensor *input);

/* Whether `output` is a right answer, with its gaps intact. Prints why not. */
bool call_answered(const operator_call *call, const test_tensor *input, const test_tensor *output);

/* What a view of `tensor` shows, as a tensor that owns nothing. */
test_tensor seen_through(const test_tensor *tensor, const ac_view *view);

#endif
