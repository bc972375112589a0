/* The arithmetic of random chains, and the side branches that feed it. */
#include "graph/random_chains.h"

#include "graph/random_layers.h"
#include "support/oracle.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"
#include "support/user_function.h"

#include <string.h>

/* A later conversion would refuse an extreme scale. */
static ac_quantization ordinary_quantization(test_random *random, ac_type type)
{
    const ac_quantization any = random_quantization(random, type);
    return any.scale > 1e-6F && any.scale < 1e6F ? any : (ac_quantization){0};
}

static const chain_value *add_fresh_input(test_random *random, random_chain *chain,
                                          const ac_tensor_info *like, ac_shape shape)
{
    test_tensor tensor = chain->keeps_strides || random_one_in(random, 2)
                             ? tensor_dense(like->type, shape)
                             : random_input(random, like->type, shape);
    fill_random_values(random, &tensor);
    tensor.info.quantization = like->quantization;
    return chain_add_input(chain, tensor);
}

/* An f32 if that may stand beside `like`, and else of its type. */
static const chain_value *add_scalar(test_random *random, random_chain *chain,
                                     const ac_tensor_info *like)
{
    const bool is_real = element_is_float(like->type) && like->type != AC_TYPE_F64;
    test_tensor tensor = tensor_dense(is_real ? AC_TYPE_F32 : like->type, (ac_shape){0});
    fill_random_values(random, &tensor);
    if (tensor.info.type == AC_TYPE_BOOL)
        *(uint8_t *)tensor.data &= 1;
    tensor.info.quantization = like->quantization;
    ac_layer_desc desc = {AC_LAYER_SCALAR,
                          .scalar = {tensor.info.type, .quantization = like->quantization}};
    memcpy(ac_element_member(&desc.scalar.value, tensor.info.type), tensor.data,
           element_size(tensor.info.type));
    return chain_add(chain, VALUES(NULL), desc, tensor);
}

static const chain_value *add_unary(test_random *random, random_chain *chain, const chain_value *x)
{
    ac_unary_desc desc = {
        .function = (ac_unary_function)random_between(random, AC_UNARY_NEG, AC_UNARY_HARDSIGMOID)};
    if (random_one_in(random, 3)) /* These have fused kernels. */
        desc.function = RANDOM_PICK(
            random, ((const ac_unary_function[]){AC_UNARY_RELU, AC_UNARY_CLIP, AC_UNARY_SILU,
                                                 AC_UNARY_GELU, AC_UNARY_SQUARE, AC_UNARY_NEG}));
    if (desc.function == AC_UNARY_CLIP) {
        desc.min = (float)random_real(random) - 1;
        desc.max = 6;
    }
    desc.alpha = desc.function == AC_UNARY_LEAKY_RELU ? 0.1F : 0;
    desc.quantization = ordinary_quantization(random, x->tensor.info.type);
    ac_tensor_info info;
    if (ac_unary_infer(&x->tensor.info, &desc, &info, NULL) != AC_OK)
        return x;
    const test_tensor y = tensor_create(&info);
    assert_ok(ac_unary(&x->tensor.info, x->tensor.data, &info, y.data, &desc, NULL, &error));
    return chain_add(chain, VALUES(x), (ac_layer_desc){AC_LAYER_UNARY, .unary = desc}, y);
}

static bool broadcasts_to(const ac_shape *from, const ac_shape *to)
{
    bool holds = from->rank <= to->rank;
    for (int back = 1; holds && back <= from->rank; back++)
        holds = from->extents[from->rank - back] == 1 ||
                from->extents[from->rank - back] == to->extents[to->rank - back];
    return holds;
}

/* The latest value, from a random one back, that could stand beside `x`; else `x`. */
static const chain_value *pick_earlier(test_random *random, const random_chain *chain,
                                       const chain_value *x)
{
    for (int i = random_below(random, (int)chain->value_count); i >= 0; i--) {
        const ac_tensor_info *info = &chain->values[i].tensor.info;
        if (info->type == x->tensor.info.type && broadcasts_to(&info->shape, &x->tensor.info.shape))
            return &chain->values[i];
    }
    return x;
}

static const chain_value *add_concat(test_random *random, random_chain *chain,
                                     const ac_tensor_info *like, ac_shape shape)
{
    const int axis = random_below(random, shape.rank);
    const ptrdiff_t extent = shape.extents[axis];
    shape.extents[axis] = random_between(random, 0, extent);
    const chain_value *a = add_unary(random, chain, add_fresh_input(random, chain, like, shape));
    shape.extents[axis] = extent - shape.extents[axis];
    const chain_value *b = add_fresh_input(random, chain, &a->tensor.info, shape);
    const ac_layer_desc desc = CONCAT(2, axis);
    return chain_add(
        chain, VALUES(a, b), desc,
        oracle_layer((test_tensor[]){a->tensor, b->tensor}, &desc, like->quantization));
}

/* The highest along one axis, which is exact in any order. */
static const chain_value *add_maximum(test_random *random, random_chain *chain,
                                      const ac_tensor_info *like, ac_shape shape)
{
    const int axis = random_below(random, shape.rank);
    if (shape.extents[axis] != 1)
        return add_fresh_input(random, chain, like, shape);
    shape.extents[axis] = 3;
    const chain_value *x = add_fresh_input(random, chain, like, shape);
    const ac_layer_desc desc = REDUCE(MAX, .axes = LIST(axis), .keep_dims = true);
    return chain_add(chain, VALUES(x), desc, oracle_layer(&x->tensor, &desc, like->quantization));
}

/* One of x's type that broadcasts to it. */
static const chain_value *add_operand(test_random *random, random_chain *chain,
                                      const chain_value *x)
{
    const ac_tensor_info *like = &x->tensor.info;
    const ac_shape shape = random_broadcast_source(random, &like->shape);
    const bool may_move = !chain->keeps_strides && shape.rank > 0 && like->type != AC_TYPE_BOOL;
    switch (random_below(random, may_move ? 11 : 8)) {
    case 0: return add_scalar(random, chain, like);
    case 1: return pick_earlier(random, chain, x);
    case 2: return add_unary(random, chain, pick_earlier(random, chain, x));
    case 3: return add_unary(random, chain, add_fresh_input(random, chain, like, shape));
    case 8: return add_concat(random, chain, like, shape);
    case 9: return add_maximum(random, chain, like, shape);
    case 10: { /* Regrouped from other axes, which it may have no factors in common with. */
        ac_shape reversed = shape;
        for (int a = 0; a < shape.rank; a++)
            reversed.extents[a] = shape.extents[shape.rank - 1 - a];
        return chain_add_movement(chain, add_fresh_input(random, chain, like, reversed),
                                  (ac_layer_desc){AC_LAYER_RESHAPE, .reshape.shape = shape});
    }
    default: return add_fresh_input(random, chain, like, shape);
    }
}

/* NULL if the types have no such function. */
static const chain_value *add_binary(test_random *random, random_chain *chain,
                                     ac_binary_function function, const chain_value *x)
{
    ac_binary_desc desc = {function, ordinary_quantization(random, x->tensor.info.type)};
    ac_tensor_info info;
    if (ac_binary_infer(&x->tensor.info, &x->tensor.info, &desc, &info, NULL) != AC_OK)
        return NULL;
    const chain_value *other = add_operand(random, chain, x);
    const chain_value *a = random_one_in(random, 3) ? other : x;
    const chain_value *b = a == x ? other : x;
    assert_ok(ac_binary_infer(&a->tensor.info, &b->tensor.info, &desc, &info, &error));
    const test_tensor y = tensor_create(&info);
    assert_ok(ac_binary(&a->tensor.info, a->tensor.data, &b->tensor.info, b->tensor.data, &info,
                        y.data, &desc, NULL, &error));
    return chain_add(chain, VALUES(a, b), (ac_layer_desc){AC_LAYER_BINARY, .binary = desc}, y);
}

static const chain_value *add_select(test_random *random, random_chain *chain, const chain_value *x)
{
    const ac_binary_function comparison =
        (ac_binary_function)random_between(random, AC_BINARY_EQUAL, AC_BINARY_GREATER_EQUAL);
    const chain_value *when =
        random_one_in(random, 2) ? add_binary(random, chain, comparison, x) : NULL;
    if (!when)
        when = add_fresh_input(random, chain, &(ac_tensor_info){.type = AC_TYPE_BOOL},
                               random_broadcast_source(random, &x->tensor.info.shape));
    const chain_value *b = add_operand(random, chain, x);
    ac_tensor_info info;
    if (ac_select_infer(&when->tensor.info, &x->tensor.info, &b->tensor.info, &info, NULL) != AC_OK)
        return x;
    const test_tensor y = tensor_create(&info);
    assert_ok(ac_select(&when->tensor.info, when->tensor.data, &x->tensor.info, x->tensor.data,
                        &b->tensor.info, b->tensor.data, &info, y.data, NULL, &error));
    return chain_add(chain, VALUES(when, x, b), (ac_layer_desc){.type = AC_LAYER_SELECT}, y);
}

static const chain_value *add_map(test_random *random, random_chain *chain, const chain_value *x)
{
    ac_map_desc *desc = &chain->maps[chain->map_count++];
    random_user_function(random, x->tensor.info.type, desc);
    const chain_value *sources[AC_MAX_MAP_INPUTS + 1] = {x};
    test_tensor inputs[AC_MAX_MAP_INPUTS] = {x->tensor};
    for (int k = 1; k < user_function_inputs(desc); k++) {
        sources[k] = add_operand(random, chain, x);
        inputs[k] = sources[k]->tensor;
        desc->input_types[k] = inputs[k].info.type;
    }
    return chain_add(chain, sources, (ac_layer_desc){AC_LAYER_MAP, .map = *desc},
                     oracle_user_function(desc, inputs, &x->tensor.info.shape));
}

const chain_value *chain_add_arithmetic(test_random *random, random_chain *chain,
                                        const chain_value *x)
{
    if (random_one_in(random, 10))
        return add_map(random, chain, x);
    if (random_one_in(random, 3))
        return add_unary(random, chain, x);
    const ac_binary_function last = random_one_in(random, 2) ? AC_BINARY_MUL : AC_BINARY_MINIMUM;
    const chain_value *y =
        random_one_in(random, 8)
            ? NULL
            : add_binary(random, chain,
                         (ac_binary_function)random_between(random, AC_BINARY_ADD, last), x);
    return y ? y : add_select(random, chain, x);
}
