#include "graph/random_layers.h"

#include "operators/images.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

ac_layer_desc random_view_layer(test_random *random, const ac_shape *shape)
{
    switch (random_below(random, 10)) {
    case 0: return (ac_layer_desc){AC_LAYER_SQUEEZE, .squeeze = random_squeeze(random, shape)};
    case 1:
        return (ac_layer_desc){AC_LAYER_UNSQUEEZE, .unsqueeze = random_unsqueeze(random, shape)};
    case 2:
        return (ac_layer_desc){AC_LAYER_INVERSE_PERMUTE,
                               .inverse_permute = random_permute(random, shape)};
    case 3:
    case 4: return (ac_layer_desc){AC_LAYER_TRANSPOSE, .transpose = random_permute(random, shape)};
    case 5:
        return (ac_layer_desc){AC_LAYER_STRIDED_SLICE,
                               .strided_slice = random_strided_slice(random, shape)};
    case 6:
        if (shape->rank > 0) { /* One long range, which is what tests the factors. */
            const int axis = random_below(random, shape->rank);
            const ptrdiff_t a = random_between(random, 0, shape->extents[axis] / 2);
            const ptrdiff_t b = random_between(random, a + 1, shape->extents[axis] + 1);
            const ptrdiff_t step = random_between(random, 1, 4);
            return random_one_in(random, 3) ? slice(axis, b, a, -step) : slice(axis, a, b, step);
        }
        return RESHAPE(1);
    default: return (ac_layer_desc){AC_LAYER_RESHAPE, .reshape = random_reshape(random, shape)};
    }
}

ac_shape random_input_shape(test_random *random)
{
    if (random_one_in(random, 4))
        return random_shape(random, 300);
    static const ptrdiff_t extents[] = {1, 2, 2, 3, 4, 4, 6, 12};
    ac_shape shape = {0};
    const int rank = (int)random_between(random, 2, AC_MAX_RANK);
    while (shape.rank < rank && shape_count(&shape) < 100)
        shape.extents[shape.rank++] = RANDOM_PICK(random, extents);
    return shape;
}

static double channel_value(const ac_channel_values *values, ptrdiff_t channel, double otherwise)
{
    return values->count == 0 ? otherwise : values->at[values->count == 1 ? 0 : channel];
}

static test_tensor oracle_convert(const test_tensor *input, const ac_convert_desc *desc)
{
    test_tensor result = tensor_dense(desc->type, input->info.shape);
    result.info.quantization = desc->quantization;
    tensor_cursor to = cursor_start(&result);
    FOR_EACH_ELEMENT (from, input) {
        const ptrdiff_t channel = from.at[desc->axis];
        oracle_encode(
            &result.info,
            (oracle_decode(&input->info, from.element) - channel_value(&desc->offset, channel, 0)) *
                channel_value(&desc->scale, channel, 1),
            to.element);
        cursor_advance(&to);
    }
    return result;
}

static test_tensor oracle_inverse_permute(const test_tensor *input, const ac_permute_desc *desc)
{
    const int rank = desc->order.count;
    ac_permute_desc inverse = {.order.count = rank};
    for (int axis = 0; axis < rank; axis++)
        inverse.order.at[(desc->order.at[axis] + rank) % rank] = axis;
    return oracle_permute(input, &inverse);
}

static test_tensor operator_result(const test_tensor *inputs, size_t count,
                                   const ac_layer_desc *desc)
{
    image_call call = {.desc = *desc, .count = count};
    memcpy(call.inputs, inputs, count * sizeof *inputs);
    return image_result(&call);
}

test_tensor oracle_layer(const test_tensor *inputs, const ac_layer_desc *desc,
                         ac_quantization of_mean)
{
    if (desc->type == AC_LAYER_CUSTOM)
        desc = desc->custom.context;
    switch (desc->type) {
    case AC_LAYER_TRANSPOSE: return oracle_permute(inputs, &desc->transpose);
    case AC_LAYER_STRIDED_SLICE: return oracle_strided_slice(inputs, &desc->strided_slice);
    case AC_LAYER_UNSQUEEZE: return oracle_unsqueeze(inputs, &desc->unsqueeze);
    case AC_LAYER_SQUEEZE: return oracle_squeeze(inputs, &desc->squeeze);
    case AC_LAYER_RESHAPE: return oracle_reshape(inputs, &desc->reshape);
    case AC_LAYER_SLIDING_WINDOWS: return oracle_sliding_windows(inputs, &desc->sliding_windows);
    case AC_LAYER_MEAN: return oracle_mean(inputs, &desc->mean, of_mean);
    case AC_LAYER_REDUCE: return oracle_reduce(inputs, &desc->reduce, of_mean);
    case AC_LAYER_CONVERT: return oracle_convert(inputs, &desc->convert);
    case AC_LAYER_CONCAT: return oracle_concat(inputs, &desc->concat);
    case AC_LAYER_PAD: return oracle_pad(inputs, &desc->pad);
    case AC_LAYER_BROADCAST: return oracle_broadcast(inputs, &desc->broadcast);
    case AC_LAYER_TILE: return oracle_tile(inputs, &desc->tile);
    case AC_LAYER_GATHER: return oracle_gather(&inputs[0], &inputs[1], &desc->gather);
    case AC_LAYER_DEPTH_TO_SPACE: return oracle_depth_space(inputs, &desc->depth_to_space, true);
    case AC_LAYER_SPACE_TO_DEPTH: return oracle_depth_space(inputs, &desc->space_to_depth, false);
    case AC_LAYER_RESIZE: return operator_result(inputs, 1, desc);
    case AC_LAYER_YUV_TO_RGB: return operator_result(inputs, 3, desc);
    case AC_LAYER_WARP: return operator_result(inputs, desc->warp.takes_matrices ? 2 : 1, desc);
    default: return oracle_inverse_permute(inputs, &desc->inverse_permute);
    }
}

typedef struct oracle_workload {
    ac_layer_desc desc;
    size_t input_count;
    test_tensor inputs[MOST_ORACLE_INPUTS];
    ac_tensor_info output;
} oracle_workload;

static ac_status run_oracle(void *context, const void *const *inputs, void *output,
                            const ac_scheduler *scheduler, ac_error *error)
{
    (void)scheduler;
    (void)error;
    oracle_workload *self = context;
    for (size_t i = 0; i < self->input_count; i++)
        self->inputs[i].data = (void *)inputs[i];
    test_tensor result = oracle_layer(self->inputs, &self->desc, self->output.quantization);
    oracle_assign(&result, &(test_tensor){.info = self->output, .data = output});
    tensor_free(&result);
    return AC_OK;
}

static ac_status create_oracle(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                               const ac_tensor_info *input_infos, const ac_tensor_info *output_info,
                               ac_workload *workload, ac_error *error)
{
    (void)error;
    if (desc->type == AC_LAYER_CUSTOM || (!context && strcmp(ac_layer_name(layer), "mine") == 0)) {
        oracle_workload *self = allocate_or_exit(1, sizeof *self);
        *self = (oracle_workload){
            .desc = *desc, .input_count = ac_layer_input_count(layer), .output = *output_info};
        for (size_t i = 0; i < self->input_count; i++)
            self->inputs[i].info = input_infos[i];
        *workload = (ac_workload){workload->size, run_oracle, free, .context = self};
    }
    return AC_OK;
}

const ac_workload_factory oracle_factory = {.create = create_oracle};
const ac_workload_factory custom_factory = {.create = create_oracle,
                                            .context = "only custom layers"};
