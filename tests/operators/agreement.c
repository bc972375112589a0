#include "operators/agreement.h"

#include "support/paths.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <math.h>
#include <string.h>

ptrdiff_t random_budget(test_random *random)
{
    if (random_one_in(random, 60))
        return 200000;
    return random_one_in(random, 5) ? 12000 : 1200;
}

/* What the descriptions of the plans must come to mention, on NEON. */
static test_paths paths = {.words = {"copy|kernel memcpy",
                                     "copy|kernel repeat",
                                     "copy|kernel shuffle",
                                     "copy|kernel deinterleave",
                                     "copy|kernel interleave",
                                     "copy|kernel large_transpose",
                                     "copy|kernel transpose",
                                     "copy|kernel nested_transpose",
                                     "copy|kernel short_runs",
                                     "copy|kernel lookup",
                                     "row-major|(neon)",
                                     "kernel sum_narrow_columns",
                                     "kernel sum_channels",
                                     "sum_columns|(neon), combine",
                                     "streams, finish",
                                     "streams, totals",
                                     "streams|store",
                                     "combine and pack",
                                     "combine|store",
                                     "combine|totals",
                                     "totals|store",
                                     "load|sum_columns",
                                     "load|sum_columns|combine",
                                     "load|sum_channels",
                                     "load|sum_short_rows",
                                     "load|sum_long_rows",
                                     "load|totals",
                                     "load|store",
                                     "load lookup",
                                     "load shuffle",
                                     "load deinterleave",
                                     "load transpose",
                                     "store lookup",
                                     "store transpose",
                                     "store nested_transpose"}};

static void note_paths_of(const ac_plan *plan)
{
    char text[512];
    ac_plan_describe(plan, text, sizeof text);
    note_paths(&paths, text);
}

void plan_and_run(const operator_call *call, const test_backend *backend, const test_tensor *input,
                  test_tensor *output, const ac_scheduler *scheduler, ac_plan *plan)
{
    tensor_reset(output);
    assert_ok(call_plan(call, &input->info, &output->info, &backend->options, plan, &error));
    assert_ok(ac_plan_run(plan, input->data, output->data, scheduler, &error));
}

void expect_of_plan(bool holds, const char *what, const ac_plan *plan)
{
    if (holds)
        return;
    char text[512];
    ac_plan_describe(plan, text, sizeof text);
    fail_msg("%s: %s", what, text);
}

/* Canaries included. */
static bool same_bytes(const test_tensor *a, const test_tensor *b)
{
    return memcmp(a->block, b->block, a->block_size) == 0;
}

static test_tensor twin_of(const test_tensor *tensor)
{
    test_tensor twin = *tensor;
    twin.block = allocate_or_exit(tensor->block_size, 1);
    twin.data = twin.block + ((unsigned char *)tensor->data - tensor->block);
    return twin;
}

static bool may_differ_by_backend(const operator_call *call, ac_type type)
{
    if (call->kind != CALL_REDUCE)
        return call->kind == CALL_MEAN && element_is_float(type);
    switch (call->reduce.reduction) {
    case AC_REDUCE_MIN:
    case AC_REDUCE_MAX:
    case AC_REDUCE_ARGMIN:
    case AC_REDUCE_ARGMAX: return false;
    case AC_REDUCE_VARIANCE: return true;
    default: return element_is_float(type);
    }
}

static bool holds_nan(const test_tensor *tensor)
{
    FOR_EACH_ELEMENT (cursor, tensor)
        if (isnan(element_load(tensor->info.type, cursor.element)))
            return true;
    return false;
}

void check_call(test_random *random, const operator_call *call, const test_tensor *input)
{
    ac_tensor_info info;
    assert_ok(call_infer(call, &input->info, &info, &error));
    const bool gives_values =
        call->kind == CALL_MEAN ||
        (call->kind == CALL_REDUCE && call->reduce.reduction < AC_REDUCE_ARGMIN);
    if (gives_values && random_one_in(random, 2))
        info.quantization = random_quantization(random, info.type);
    test_tensor output = random_output(random, &info);
    test_tensor other = twin_of(&output);
    bool bits_may_differ = may_differ_by_backend(call, input->info.type);
    test_scheduler pool;
    const ac_scheduler *scheduler = reversed_scheduler(&pool, 2 + (size_t)random_below(random, 31));

    FOR_EACH_BACKEND (backend) {
        ac_plan plan;
        if (backend == first_backend() || bits_may_differ) {
            plan_and_run(call, backend, input, &output, NULL, &plan);
            expect_of_plan(call_answered(call, input, &output), "wrong answer", &plan);
            bits_may_differ |= call->kind == CALL_REDUCE && holds_nan(&output);
        } else {
            plan_and_run(call, backend, input, &other, NULL, &plan);
            expect_of_plan(tensors_match(&other, &output) && same_bytes(&other, &output),
                           "not the portable backend's bits", &plan);
        }
        plan_and_run(call, backend, input, &other, scheduler, &plan);
        expect_of_plan(same_bytes(&other, &output), "other bits with a scheduler", &plan);
        note_paths_of(&plan);
    }
    tensor_free(&other);
    tensor_free(&output);
}

void assert_calls_took_every_path(void)
{
    assert_paths_taken(&paths);
}
