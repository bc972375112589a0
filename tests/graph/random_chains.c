#include "graph/random_chains.h"

#include "graph/random_layers.h"
#include "operators/resizes.h"
#include "support/oracle.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

static void add_step(random_chain *chain, ac_layer_desc desc, test_tensor result)
{
    chain->last = add(chain->graph, chain->last, desc, NULL);
    tensor_free(&chain->expected);
    chain->expected = result;
}

static void add_movement(random_chain *chain, ac_layer_desc desc)
{
    add_step(chain, desc, oracle_layer(&chain->expected, &desc, (ac_quantization){0}));
}

static ac_type random_common_type(test_random *random)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_U8, AC_TYPE_I8};
    return random_one_in(random, 4) ? random_type(random) : RANDOM_PICK(random, types);
}

static void add_conversion(test_random *random, ac_type type, random_chain *chain)
{
    test_conversion *conversion = &chain->conversions[chain->conversion_count++];
    *conversion = random_conversion(random, &chain->expected.info, type);
    const test_tensor result = tensor_dense(type, chain->expected.info.shape);
    assert_ok(conversion_run(conversion, &chain->expected, &result, NULL, NULL, &error));
    add_step(chain, (ac_layer_desc){AC_LAYER_CONVERT, .convert = conversion->desc}, result);
    for (size_t i = 0; i < conversion->table_count; i++) {
        ac_layer *table = add_input(chain->graph, conversion->tables[i].info);
        assert_ok(ac_layer_connect(table, chain->last, 1 + i, &error));
        chain->inputs[chain->input_count++] = conversion->tables[i].data;
    }
}

static void add_reduction(test_random *random, random_chain *chain)
{
    const test_tensor *x = &chain->expected;
    const ac_layer_desc desc = {AC_LAYER_REDUCE, .reduce = random_reduce(random, &x->info)};
    ac_tensor_info info;
    if (ac_reduce_infer(&x->info, &desc.reduce, &info, NULL) != AC_OK)
        return;
    const ac_reduction with = desc.reduce.reduction;
    const bool is_extreme = with == AC_REDUCE_MIN || with == AC_REDUCE_MAX ||
                            with == AC_REDUCE_ARGMIN || with == AC_REDUCE_ARGMAX;
    if (!is_extreme && (element_is_float(x->info.type) || with == AC_REDUCE_VARIANCE)) {
        chain->ends_in_a_sum = true;
        chain->sum = desc.reduce;
        chain->last = add(chain->graph, chain->last, desc, NULL);
        chain->output = random_output(random, &info);
        return;
    }
    const test_tensor result = tensor_create(&info);
    assert_ok(ac_reduce(&x->info, x->data, &info, result.data, &desc.reduce, NULL, &error));
    add_step(chain, desc, result);
}

static void add_resize(test_random *random, ptrdiff_t budget, random_chain *chain)
{
    const test_tensor *x = &chain->expected;
    const ac_layer_desc desc = {AC_LAYER_RESIZE, .resize = random_resize(random, &x->info, budget)};
    ac_tensor_info info;
    assert_ok(ac_resize_infer(&x->info, &desc.resize, &info, &error));
    const test_tensor result = tensor_create(&info);
    assert_ok(ac_resize(&x->info, x->data, &info, result.data, &desc.resize, NULL, &error));
    add_step(chain, desc, result);
}

void chain_create(test_random *random, chain_core core, ptrdiff_t budget, random_chain *chain)
{
    const ac_shape shape = core == RESIZES || random_one_in(random, 2)
                               ? random_image_shape(random, budget)
                               : random_shape(random, budget);
    const ac_type type = random_common_type(random);
    *chain = (random_chain){.input = core == RESIZES ? tensor_dense(type, shape)
                                                     : random_input(random, type, shape),
                            .input_count = 1};
    (core == NO_CORE ? fill_random_bits : fill_random_values)(random, &chain->input);
    chain->input.info.quantization = (ac_quantization){0};
    chain->inputs[0] = chain->input.data;
    chain->expected = oracle_copy(&chain->input);
    assert_ok(ac_graph_create(NULL, &chain->graph, &error));
    chain->last = add_input(chain->graph, chain->input.info);

    const int steps = 1 + random_below(random, MOST_CHAIN_STEPS);
    const int core_step = core == NO_CORE ? -1 : random_below(random, steps < 4 ? steps : 4);
    for (int step = 0; step < steps && !chain->ends_in_a_sum; step++) {
        const ac_tensor_info *info = &chain->expected.info;
        const bool is_small = shape_count(&info->shape) <= budget;
        if (step == core_step && core == RESIZES)
            add_resize(random, budget, chain);
        else if (step == core_step && info->type != AC_TYPE_BOOL)
            add_reduction(random, chain);
        /* A resize blends in an order that follows the strides, so no view goes before one. */
        else if (random_one_in(random, 2) || (core == RESIZES && step < core_step))
            add_conversion(random, random_common_type(random), chain);
        else if (random_one_in(random, 8) && is_small)
            add_movement(chain, (ac_layer_desc){AC_LAYER_PAD, .pad = random_pad(random, info)});
        else if (random_one_in(random, 12) && is_small)
            add_movement(chain, (ac_layer_desc){AC_LAYER_BROADCAST, .broadcast = random_broadcast(
                                                                        random, &info->shape)});
        else
            add_movement(chain, random_view_layer(random, &info->shape));
    }
    if (!chain->ends_in_a_sum)
        chain->output = random_output(random, &chain->expected.info);
    declare(add(chain->graph, chain->last, OUTPUT, "y"), chain->output.info);
}

void chain_free(random_chain *chain)
{
    for (size_t i = 0; i < chain->conversion_count; i++)
        conversion_free(&chain->conversions[i]);
    ac_graph_destroy(chain->graph);
    tensor_free(&chain->input);
    tensor_free(&chain->expected);
    tensor_free(&chain->output);
}

bool chain_has_its_result(const random_chain *chain)
{
    return tensor_gaps_intact(&chain->output) &&
           (chain->ends_in_a_sum
                ? oracle_accepts_reduce(&chain->expected, &chain->sum, &chain->output)
                : same_but_for_nans(&chain->output, &chain->expected));
}
