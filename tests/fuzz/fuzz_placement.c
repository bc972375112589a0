/* Feeds the planners of concat, pad, broadcast, tile and gather with valid calls that the bytes
 * then change. A refusal must be explained and write nothing. What plans must agree with the
 * oracle. */
#include "fuzz/planning.h"
#include "operators/placements.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

static void mutate_desc(byte_stream *in, ac_layer_desc *desc)
{
    const int choice = take_byte(in);
    const int axis = choice % AC_MAX_RANK;
    const int64_t number = take_number(in);
    const bool is_other = choice >= 192;
    switch (desc->type) {
    case AC_LAYER_CONCAT:
        if (is_other)
            desc->concat.input_count = (size_t)number % MOST_PLACED_INPUTS;
        else
            desc->concat.axis = (int)number;
        break;
    case AC_LAYER_PAD:
        if (is_other)
            desc->pad.mode = (ac_pad_mode)(number & 7);
        else
            (choice & 8 ? desc->pad.before : desc->pad.after)[axis] = number;
        break;
    case AC_LAYER_BROADCAST:
        if (is_other)
            desc->broadcast.shape.rank = (int)number;
        else
            desc->broadcast.shape.extents[axis] = (ptrdiff_t)number;
        break;
    case AC_LAYER_TILE:
        if (is_other)
            desc->tile.count = (int)number;
        else
            desc->tile.repeats[axis] = number;
        break;
    default: desc->gather.axis = (int)number; break;
    }
}

/* Gives each input memory for its changed info, where all indices are 0 or -1. */
static bool reallocate_inputs(test_random *random, placement *call)
{
    bool are_small = true;
    for (test_tensor *input = call->inputs; input < call->inputs + MOST_PLACED_INPUTS; input++) {
        if (!input->block)
            continue;
        const ac_tensor_info info = input->info;
        are_small = are_small && is_small(&info);
        const bool has_sign = are_small && element_lowest(info.type) < 0;
        tensor_free(input);
        *input = are_small
                     ? tensor_allocate(&info, 0, has_sign && random_one_in(random, 2) ? 0xFF : 0)
                     : (test_tensor){.info = info};
        if (are_small && (input == call->inputs || call->desc.type != AC_LAYER_GATHER))
            fill_random_bits(random, input);
    }
    return are_small;
}

/* The oracle of a concat requantizes exactly, which the library does only by powers of two. And it
 * follows the descriptor's quantization, where a plan follows the output's. */
static bool has_oracle(const placement *call, const ac_tensor_info *output)
{
    if (call->desc.type != AC_LAYER_CONCAT)
        return true;
    for (size_t i = 0; i < call->desc.concat.input_count; i++)
        if (call->inputs[i].info.quantization.scale != 0)
            return false;
    return output->quantization.scale == 0 && call->desc.concat.quantization.scale == 0;
}

static void check_run(const placement *call, const placement_plan *plan, const ac_tensor_info *info)
{
    test_tensor output = tensor_allocate(info, 0, 0x5A);
    test_scheduler pool;
    if (placement_run(call, plan, output.data, reversed_scheduler(&pool, 4), NULL) != AC_OK) {
        REQUIRE(call->desc.type == AC_LAYER_GATHER && shape_count(&call->inputs->info.shape) == 0);
        REQUIRE(tensor_untouched(&output));
    } else if (has_oracle(call, info)) {
        test_tensor expected = placement_oracle(call);
        REQUIRE(tensors_match(&output, &expected));
        tensor_free(&expected);
    }
    REQUIRE(tensor_gaps_intact(&output));
    tensor_free(&output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_stream in = {data, size};
    const int kinds = AC_LAYER_GATHER - AC_LAYER_CONCAT + 1;
    const ac_layer_type type = (ac_layer_type)(AC_LAYER_CONCAT + take_byte(&in) % kinds);
    test_random random = {take_bits(&in, 3)};
    placement call = random_placement(&random, type, 300);
    for (int changes = take_byte(&in) % 4; changes > 0; changes--)
        mutate_desc(&in, &call.desc);
    mutate_info(&in, &call.inputs[0].info);
    mutate_info(&in, &call.inputs[1].info);

    static const placement_plan before;
    static placement_plan plan;
    plan = before;
    ac_tensor_info output = {.type = AC_TYPE_UNKNOWN};
    ac_error error = {""};
    if (succeeded(placement_infer(&call, &output, &error), &error, &output.type,
                  &(ac_type){AC_TYPE_UNKNOWN}, sizeof output.type) &&
        is_small(&output) && random_one_in(&random, 2))
        output = random_layout(&random, output.type, output.shape, false);
    output.quantization = call.inputs->info.quantization;
    mutate_info(&in, &output);
    if (succeeded(placement_make_plan(&call, &output, NULL, &plan, &error), &error, &plan, &before,
                  sizeof plan)) {
        REQUIRE(ac_plan_describe(plan.plans, NULL, 0) > 0);
        if (is_small(&output) && reallocate_inputs(&random, &call))
            check_run(&call, &plan, &output);
    }
    placement_free(&call);
    return 0;
}
