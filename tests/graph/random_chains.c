#include "graph/random_chains.h"

#include "graph/random_layers.h"
#include "operators/resizes.h"
#include "operators/rows.h"
#include "support/oracle.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

const chain_value *chain_add(random_chain *chain, const chain_value *const *sources,
                             ac_layer_desc desc, test_tensor result)
{
    assert_true(chain->value_count < MOST_CHAIN_LAYERS);
    chain_value *value = &chain->values[chain->value_count++];
    *value = (chain_value){add(chain->graph, NULL, desc, NULL), result};
    for (size_t slot = 0; sources[slot]; slot++)
        assert_ok(ac_layer_connect(sources[slot]->layer, value->layer, slot, &error));
    return value;
}

const chain_value *chain_add_input(random_chain *chain, test_tensor tensor)
{
    const chain_value *value = chain_add(chain, VALUES(NULL), INPUT, tensor);
    declare(value->layer, tensor.info);
    chain->inputs[chain->input_count++] = tensor.data;
    return value;
}

const chain_value *chain_add_movement(random_chain *chain, const chain_value *x, ac_layer_desc desc)
{
    return chain_add(chain, VALUES(x), desc, oracle_layer(&x->tensor, &desc, (ac_quantization){0}));
}

static ac_type random_common_type(test_random *random)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_U8, AC_TYPE_I8};
    return random_one_in(random, 4) ? random_type(random) : RANDOM_PICK(random, types);
}

static const chain_value *add_conversion(test_random *random, random_chain *chain,
                                         const chain_value *x)
{
    const ac_type type = random_common_type(random);
    test_conversion *conversion = &chain->conversions[chain->conversion_count++];
    *conversion = random_conversion(random, &x->tensor.info, type);
    const test_tensor result = tensor_dense(type, x->tensor.info.shape);
    assert_ok(conversion_run(conversion, &x->tensor, &result, NULL, NULL, &error));
    const chain_value *y = chain_add(
        chain, VALUES(x), (ac_layer_desc){AC_LAYER_CONVERT, .convert = conversion->desc}, result);
    for (size_t i = 0; i < conversion->table_count; i++) {
        ac_layer *table = add_input(chain->graph, conversion->tables[i].info);
        assert_ok(ac_layer_connect(table, y->layer, 1 + i, &error));
        chain->inputs[chain->input_count++] = conversion->tables[i].data;
    }
    return y;
}

static void add_output(test_random *random, random_chain *chain, ac_layer *layer,
                       const ac_tensor_info *info, const chain_value *expected)
{
    const size_t index = chain->output_count++;
    chain->expected[index] = expected;
    chain->outputs[index] = random_output(random, info);
    chain->output_data[index] = chain->outputs[index].data;
    declare(add(chain->graph, layer, OUTPUT, "y"), chain->outputs[index].info);
}

static const chain_value *add_reduction(test_random *random, random_chain *chain,
                                        const chain_value *value)
{
    const test_tensor *x = &value->tensor;
    const ac_layer_desc desc = {AC_LAYER_REDUCE, .reduce = random_reduce(random, &x->info)};
    ac_tensor_info info;
    if (ac_reduce_infer(&x->info, &desc.reduce, &info, NULL) != AC_OK)
        return value;
    const ac_reduction with = desc.reduce.reduction;
    const bool is_extreme = with == AC_REDUCE_MIN || with == AC_REDUCE_MAX ||
                            with == AC_REDUCE_ARGMIN || with == AC_REDUCE_ARGMAX;
    if (!is_extreme && (element_is_float(x->info.type) || with == AC_REDUCE_VARIANCE)) {
        chain->ends_in_a_sum = true;
        chain->sum = desc.reduce;
        add_output(random, chain, add(chain->graph, value->layer, desc, NULL), &info, value);
        return value;
    }
    const test_tensor result = tensor_create(&info);
    assert_ok(ac_reduce(&x->info, x->data, &info, result.data, &desc.reduce, NULL, &error));
    return chain_add(chain, VALUES(value), desc, result);
}

static const chain_value *add_resize(test_random *random, ptrdiff_t budget, random_chain *chain,
                                     const chain_value *value)
{
    const test_tensor *x = &value->tensor;
    const ac_layer_desc desc = {AC_LAYER_RESIZE, .resize = random_resize(random, &x->info, budget)};
    ac_tensor_info info;
    assert_ok(ac_resize_infer(&x->info, &desc.resize, &info, &error));
    const test_tensor result = tensor_create(&info);
    assert_ok(ac_resize(&x->info, x->data, &info, result.data, &desc.resize, NULL, &error));
    return chain_add(chain, VALUES(value), desc, result);
}

static const chain_value *add_rowwise(test_random *random, random_chain *chain,
                                      const chain_value *value)
{
    const test_tensor *x = &value->tensor;
    if (x->info.shape.rank == 0)
        return value;
    const ac_layer_desc desc = {AC_LAYER_ROWWISE,
                                .rowwise = random_rowwise(random, x->info.shape.rank)};
    ac_tensor_info info;
    if (ac_rowwise_infer(&x->info, &desc.rowwise, &info, NULL) != AC_OK)
        return value;
    const test_tensor result = tensor_create(&info);
    assert_ok(ac_rowwise(&x->info, x->data, NULL, NULL, NULL, NULL, &info, result.data,
                         &desc.rowwise, NULL, &error));
    return chain_add(chain, VALUES(value), desc, result);
}

static const chain_value *add_movement(test_random *random, ptrdiff_t budget, random_chain *chain,
                                       const chain_value *x)
{
    const ac_tensor_info *info = &x->tensor.info;
    const bool is_small = shape_count(&info->shape) <= budget;
    if (random_one_in(random, 8) && is_small)
        return chain_add_movement(chain, x,
                                  (ac_layer_desc){AC_LAYER_PAD, .pad = random_pad(random, info)});
    if (random_one_in(random, 12) && is_small)
        return chain_add_movement(chain, x,
                                  (ac_layer_desc){AC_LAYER_BROADCAST, .broadcast = random_broadcast(
                                                                          random, &info->shape)});
    return chain_add_movement(chain, x, random_view_layer(random, &info->shape));
}

static const chain_value *add_core(test_random *random, chain_core core, ptrdiff_t budget,
                                   random_chain *chain, const chain_value *x)
{
    switch (core) {
    case REDUCTIONS: return add_reduction(random, chain, x);
    case RESIZES: return add_resize(random, budget, chain, x);
    case ROWS: return add_rowwise(random, chain, x);
    default: return chain_add_image_layer(random, core, budget, chain, x);
    }
}

static test_tensor first_input(test_random *random, chain_core core, bool has_arithmetic,
                               ptrdiff_t budget)
{
    const ac_shape shape = core == RESIZES || random_one_in(random, 2)
                               ? random_image_shape(random, budget)
                               : random_shape(random, budget);
    const ac_type type = core == YUV ? AC_TYPE_U8 : random_common_type(random);
    test_tensor input =
        core == RESIZES ? tensor_dense(type, shape) : random_input(random, type, shape);
    (core == NO_CORE && !has_arithmetic ? fill_random_bits : fill_random_values)(random, &input);
    input.info.quantization = (ac_quantization){0};
    return input;
}

void chain_create(test_random *random, chain_core core, bool has_arithmetic, ptrdiff_t budget,
                  random_chain *chain)
{
    if (core >= FILTERS && budget > 8000) /* Their elements cost more. */
        budget = 8000;
    const test_tensor input = first_input(random, core, has_arithmetic, budget);
    chain->value_count = chain->input_count = chain->conversion_count = chain->output_count = 0;
    chain->map_count = 0;
    chain->ends_in_a_sum = false;
    assert_ok(ac_graph_create(NULL, &chain->graph, &error));
    const chain_value *x = chain_add_input(chain, input);

    const int steps = 1 + random_below(random, MOST_CHAIN_STEPS);
    const int core_step = core == NO_CORE ? -1 : random_below(random, steps < 4 ? steps : 4);
    for (int step = 0; step < steps && !chain->ends_in_a_sum; step++) {
        /* A resize blends in an order that follows the strides, so no view goes before one. */
        chain->keeps_strides = core == RESIZES && step < core_step;
        if (step == core_step && (core != REDUCTIONS || x->tensor.info.type != AC_TYPE_BOOL))
            x = add_core(random, core, budget, chain, x);
        else if (has_arithmetic && !random_one_in(random, 3))
            x = chain_add_arithmetic(random, chain, x);
        else if (random_one_in(random, 2) || chain->keeps_strides)
            x = add_conversion(random, chain, x);
        else
            x = add_movement(random, budget, chain, x);
    }
    if (!chain->ends_in_a_sum)
        add_output(random, chain, x->layer, &x->tensor.info, x);
    if (has_arithmetic && random_one_in(random, 6)) {
        x = &chain->values[random_below(random, (int)chain->value_count)];
        add_output(random, chain, x->layer, &x->tensor.info, x);
    }
}

void chain_free(random_chain *chain)
{
    for (size_t i = 0; i < chain->conversion_count; i++)
        conversion_free(&chain->conversions[i]);
    for (size_t i = 0; i < chain->value_count; i++)
        tensor_free(&chain->values[i].tensor);
    for (size_t i = 0; i < chain->output_count; i++)
        tensor_free(&chain->outputs[i]);
    ac_graph_destroy(chain->graph);
}

bool chain_has_its_result(const random_chain *chain)
{
    bool holds = true;
    for (size_t i = 0; holds && i < chain->output_count; i++) {
        const test_tensor *expected = &chain->expected[i]->tensor;
        const test_tensor *output = &chain->outputs[i];
        holds =
            tensor_gaps_intact(output) &&
            (chain->ends_in_a_sum && i == 0 ? oracle_accepts_reduce(expected, &chain->sum, output)
                                            : same_but_for_nans(output, expected));
    }
    return holds;
}
