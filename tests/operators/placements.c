#include "operators/placements.h"

#include "support/random_operators.h"
#include "support/random_tensors.h"

static size_t input_count(const placement *call)
{
    return call->desc.type == AC_LAYER_CONCAT   ? call->desc.concat.input_count
           : call->desc.type == AC_LAYER_GATHER ? 2
                                                : 1;
}

/* Dense more often than random_input() is, since several inputs must all be so to mix. */
static test_tensor likely_input(test_random *random, ac_type type, ac_shape shape, bool is_dense)
{
    if (!is_dense)
        return random_input(random, type, shape);
    const ac_tensor_info info = dense_info(type, shape);
    const test_tensor input = tensor_allocate(&info, 0, 0);
    fill_random_bits(random, &input);
    return input;
}

static ac_quantization dyadic_quantization(test_random *random)
{
    static const float scales[] = {0.25F, 0.5F, 1, 2};
    return (ac_quantization){RANDOM_PICK(random, scales), (int32_t)random_between(random, 0, 9)};
}

static void draw_concat(test_random *random, ac_type type, ac_shape shape, placement *call)
{
    static const ptrdiff_t channels[] = {0, 1, 1, 1, 2, 3, 3, 4, 4, 5, 8, 16, 16, 24, 33};
    ac_concat_desc *desc = &call->desc.concat;
    const int axis = random_one_in(random, 2) ? shape.rank - 1 : random_below(random, shape.rank);
    desc->axis = axis - (random_one_in(random, 2) ? shape.rank : 0);
    desc->input_count =
        (size_t)random_between(random, 1, random_one_in(random, 8) ? MOST_PLACED_INPUTS : 3);
    const bool requantizes = element_is_quantizable(type) && random_one_in(random, 4);
    if (requantizes && random_one_in(random, 2))
        desc->quantization = dyadic_quantization(random);
    const ptrdiff_t most = shape.extents[axis];
    const bool is_narrow = random_one_in(random, 2);
    const bool is_dense = random_one_in(random, 2);
    for (size_t i = 0; i < desc->input_count; i++) {
        shape.extents[axis] =
            is_narrow ? RANDOM_PICK(random, channels) : random_between(random, 0, most);
        call->inputs[i] = likely_input(random, type, shape, is_dense && !random_one_in(random, 8));
        if (requantizes)
            call->inputs[i].info.quantization = dyadic_quantization(random);
    }
}

placement random_placement(test_random *random, ac_layer_type type, ptrdiff_t budget)
{
    placement call = {.desc.type = type};
    const ac_type element = random_type(random);
    ac_shape shape;
    do
        shape = random_shape(random, budget);
    while (shape.rank == 0 && (type == AC_LAYER_CONCAT || type == AC_LAYER_GATHER));
    if (type == AC_LAYER_CONCAT) {
        draw_concat(random, element, shape, &call);
        return call;
    }
    call.inputs[0] = likely_input(random, element, shape, random_one_in(random, 3));
    call.inputs[0].info.quantization = random_quantization(random, element);
    if (type == AC_LAYER_PAD) {
        call.desc.pad = random_pad(random, &call.inputs->info);
    } else if (type == AC_LAYER_BROADCAST) {
        call.desc.broadcast = random_broadcast(random, &shape);
    } else if (type == AC_LAYER_TILE) {
        call.desc.tile = random_tile(random, &shape);
    } else {
        const int axis = random_below(random, shape.rank);
        call.desc.gather.axis = axis - (random_one_in(random, 2) ? shape.rank : 0);
        call.inputs[1] = random_indices(random, &shape, axis);
    }
    return call;
}

void placement_free(placement *call)
{
    for (size_t i = 0; i < MOST_PLACED_INPUTS; i++)
        tensor_free(&call->inputs[i]);
}

test_tensor placement_oracle(const placement *call)
{
    const ac_layer_desc *desc = &call->desc;
    switch (desc->type) {
    case AC_LAYER_CONCAT: return oracle_concat(call->inputs, &desc->concat);
    case AC_LAYER_PAD: return oracle_pad(call->inputs, &desc->pad);
    case AC_LAYER_BROADCAST: return oracle_broadcast(call->inputs, &desc->broadcast);
    case AC_LAYER_TILE: return oracle_tile(call->inputs, &desc->tile);
    default: return oracle_gather(&call->inputs[0], &call->inputs[1], &desc->gather);
    }
}

/* The inputs as the library takes them. */
typedef struct arguments {
    ac_tensor_info infos[MOST_PLACED_INPUTS];
    const void *data[MOST_PLACED_INPUTS];
} arguments;

static const arguments *arguments_of(const placement *call)
{
    static _Thread_local arguments result; /* Off the stack, which some tests measure. */
    for (size_t i = 0; i < MOST_PLACED_INPUTS; i++) {
        result.infos[i] = call->inputs[i].info;
        result.data[i] = call->inputs[i].data;
    }
    return &result;
}

ac_status placement_infer(const placement *call, ac_tensor_info *output, ac_error *error)
{
    const ac_layer_desc *desc = &call->desc;
    const ac_tensor_info *in = arguments_of(call)->infos;
    switch (desc->type) {
    case AC_LAYER_CONCAT: return ac_concat_infer(in, &desc->concat, output, error);
    case AC_LAYER_PAD: return ac_pad_infer(in, &desc->pad, output, error);
    case AC_LAYER_BROADCAST: return ac_broadcast_infer(in, &desc->broadcast, output, error);
    case AC_LAYER_TILE: return ac_tile_infer(in, &desc->tile, output, error);
    default: return ac_gather_infer(in, in + 1, &desc->gather, output, error);
    }
}

ac_status placement_make_plan(const placement *call, const ac_tensor_info *output,
                              const ac_plan_options *options, placement_plan *plan, ac_error *error)
{
    const ac_layer_desc *desc = &call->desc;
    const ac_tensor_info *in = arguments_of(call)->infos;
    ac_plan *plans = plan->plans;
    switch (desc->type) {
    case AC_LAYER_CONCAT:
        return ac_concat_plan(in, output, &desc->concat, options, plans, input_count(call) + 1,
                              error);
    case AC_LAYER_PAD: return ac_pad_plan(in, output, &desc->pad, options, plans, error);
    case AC_LAYER_BROADCAST:
        return ac_broadcast_plan(in, output, &desc->broadcast, options, plans, error);
    case AC_LAYER_TILE: return ac_tile_plan(in, output, &desc->tile, options, plans, error);
    default: return ac_gather_plan(in, in + 1, output, &desc->gather, options, plans, error);
    }
}

ac_status placement_run(const placement *call, const placement_plan *plan, void *output,
                        const ac_scheduler *scheduler, ac_error *error)
{
    return ac_plan_run_inputs(plan->plans, arguments_of(call)->data, input_count(call), output,
                              scheduler, error);
}

ac_status placement_call(const placement *call, const test_tensor *output,
                         const ac_scheduler *scheduler, ac_error *error)
{
    const ac_layer_desc *desc = &call->desc;
    const arguments *given = arguments_of(call);
    const ac_tensor_info *in = given->infos;
    const void *const *x = given->data;
    const ac_tensor_info *out = &output->info;
    void *y = output->data;
    switch (desc->type) {
    case AC_LAYER_CONCAT: return ac_concat(in, x, out, y, &desc->concat, scheduler, error);
    case AC_LAYER_PAD: return ac_pad(in, *x, out, y, &desc->pad, scheduler, error);
    case AC_LAYER_BROADCAST:
        return ac_broadcast(in, *x, out, y, &desc->broadcast, scheduler, error);
    case AC_LAYER_TILE: return ac_tile(in, *x, out, y, &desc->tile, scheduler, error);
    default: return ac_gather(in, x[0], in + 1, x[1], out, y, &desc->gather, scheduler, error);
    }
}
