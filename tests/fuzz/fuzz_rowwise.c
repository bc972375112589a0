/* Feeds any infos and descriptors to softmax and the norms. A refusal must be explained and write
 * nothing. The call must agree with the planner, and both must give the bits of the rows alone. */
#include "fuzz/planning.h"
#include "operators/rows.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

enum { INPUT, WEIGHT, BIAS, OUTPUT, TENSORS };

/* The last axes of `shape`, some of them with extent 1. */
static ac_shape take_term_shape(byte_stream *in, const ac_shape *shape)
{
    ac_shape term = {.rank = take_byte(in) % (shape->rank + 1)};
    const int ones = take_byte(in);
    for (int a = 0; a < term.rank; a++)
        term.extents[a] = ones >> a & 1 ? 1 : shape->extents[shape->rank - term.rank + a];
    return term;
}

static ac_status call(const ac_tensor_info *const *infos, const test_tensor *t,
                      const ac_rowwise_desc *desc)
{
    test_scheduler pool;
    return ac_rowwise(infos[INPUT], t[INPUT].data, infos[WEIGHT], t[WEIGHT].data, infos[BIAS],
                      t[BIAS].data, infos[OUTPUT], t[OUTPUT].data, desc,
                      reversed_scheduler(&pool, 4), NULL);
}

static void check_runs(test_random *random, const ac_tensor_info *const *infos,
                       const ac_rowwise_desc *desc, const ac_plan *plan)
{
    test_tensor t[TENSORS] = {0};
    const void *inputs[TENSORS];
    size_t count = 0;
    for (int k = 0; k < OUTPUT; k++) {
        if (!infos[k])
            continue;
        t[k] = tensor_allocate(infos[k], 0, 0xFF);
        fill_random_rows(random, &t[k], true);
        inputs[count++] = t[k].data;
    }
    test_tensor expected = rowwise_by_single_rows(&t[INPUT], infos[WEIGHT] ? &t[WEIGHT] : NULL,
                                                  infos[BIAS] ? &t[BIAS] : NULL, desc);
    t[OUTPUT] = tensor_create(infos[OUTPUT]);
    REQUIRE(ac_plan_run_inputs(plan, inputs, count, t[OUTPUT].data, NULL, NULL) == AC_OK);
    REQUIRE(floats_match(&t[OUTPUT], &expected) && tensor_gaps_intact(&t[OUTPUT]));
    tensor_reset(&t[OUTPUT]);
    REQUIRE(call(infos, t, desc) == AC_OK);
    REQUIRE(floats_match(&t[OUTPUT], &expected) && tensor_gaps_intact(&t[OUTPUT]));
    tensor_free(&expected);
    for (int k = 0; k < TENSORS; k++)
        tensor_free(&t[k]);
}

/* The pointers are sound, and lead to too little for any tensor that is not. */
static void check_refusal(const ac_tensor_info *const *infos, const ac_rowwise_desc *desc,
                          ac_status status)
{
    static float memory[TENSORS][MOST_ELEMENTS];
    test_tensor t[TENSORS] = {0};
    for (int k = 0; k < TENSORS; k++)
        t[k].data = infos[k] ? memory[k] : NULL;
    REQUIRE(call(infos, t, desc) == status);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16};
    byte_stream in = {data, size};
    test_random random = {take_bits(&in, 2)};
    const int choices = take_byte(&in);
    const ac_shape shape = take_shape(&in);
    const bool has_rank = shape.rank > 0 && shape.rank <= AC_MAX_RANK;
    ac_rowwise_desc desc = random_rowwise(&random, has_rank ? shape.rank : 1);
    if (choices & 1)
        desc.axes = take_axes(&in);
    if (choices >= 240) {
        const uint32_t bits = take_bits(&in, 4);
        memcpy(&desc.eps, &bits, sizeof bits);
        desc.function = (ac_rowwise_function)take_count(&in, AC_ROWWISE_L2_NORM);
    }

    ac_tensor_info given[TENSORS];
    const ac_tensor_info *infos[TENSORS];
    bool are_small = true;
    for (int k = 0; k < TENSORS; k++) {
        const bool is_term = k == WEIGHT || k == BIAS;
        ac_tensor_info *info = &given[k];
        infos[k] = !is_term || (choices >> k & 1) ? info : NULL;
        *info = (ac_tensor_info){is_term && has_rank ? take_term_shape(&in, &shape) : shape,
                                 .type = types[choices / 16 % 3]};
        (void)ac_copy_infer(info, info, NULL);
        if (is_small(info) && (choices & 8))
            *info = random_layout(&random, info->type, info->shape, k != OUTPUT);
        mutate_info(&in, info);
        are_small = are_small && (!infos[k] || is_small(info));
    }

    static const ac_plan before;
    ac_plan plan = before;
    ac_error error = {""};
    const ac_status status = ac_rowwise_plan(infos[INPUT], infos[WEIGHT], infos[BIAS],
                                             infos[OUTPUT], &desc, NULL, &plan, &error);
    if (!succeeded(status, &error, &plan, &before, sizeof plan)) {
        check_refusal(infos, &desc, status);
        return 0;
    }
    REQUIRE(ac_plan_describe(&plan, NULL, 0) > 0);
    if (are_small)
        check_runs(&random, infos, &desc, &plan);
    return 0;
}
