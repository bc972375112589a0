/* The convert engine: any view to any view of the same shape, and of any type. */
#include "cpu/kernels/convert/plan.h"

#include "core/arithmetic.h"
#include "core/error.h"

static void describe(const ac_plan_head *head, ac_text *text)
{
    static const char *const names[AC_CONVERT_PATTERNS] = {
        [AC_CONVERT_INTEGERS] = "integers",
        [AC_CONVERT_FIXED_POINT] = "fixed_point",
        [AC_CONVERT_AFFINE] = "affine",
    };
    const ac_convert_plan_body *plan = (const ac_convert_plan_body *)head;
    ac_space space = {.rank = plan->rank, .width = plan->choice.width};
    ptrdiff_t steps[AC_MAX_RANK];
    for (int a = 0; a < plan->rank; a++) {
        space.axes[a] = (ac_axis){plan->axes[a].extent, plan->axes[a].src, plan->axes[a].dst};
        steps[a] = plan->axes[a].step;
    }
    ac_text_append(text, "convert %s to %s ", ac_type_name(plan->choice.args.from),
                   ac_type_name(plan->choice.args.to));
    ac_space_describe(&space, text);
    if (plan->channels.axis >= 0)
        ac_text_append(text, ", channels on axis %d", plan->channels.axis);
    ac_text_append(text, ", boxes of ");
    ac_text_append_list(text, steps, plan->rank);
    if (plan->gather.kernel) {
        ac_text_append(text, ", gather ");
        ac_describe_move(&plan->gather, text);
    }
    ac_text_append(text, ", kernel %s (%s)", names[plan->choice.pattern],
                   ac_backend_name(plan->choice.backend));
    if (plan->scatter.kernel) {
        ac_text_append(text, ", scatter ");
        ac_describe_move(&plan->scatter, text);
    }
}

/* Takes the channels' axis out of a space that has not been simplified, so that it never merges. */
static ac_axis take_channels(const ac_shape *shape, int axis, ac_space *space)
{
    if (axis < 0 || shape->extents[axis] == 1)
        return (ac_axis){1, 0, 0};
    int place = 0;
    for (int a = 0; a < axis; a++)
        place += shape->extents[a] != 1;
    return ac_space_take(space, place);
}

ac_status ac_plan_convert_engine(const ac_tensor_info *input, const ac_tensor_info *output,
                                 const ac_conversion *conversion, ac_channel_axis channels,
                                 const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    if (ac_is_copy(conversion))
        return ac_plan_copy_engine(input, 0, output, options, plan, error);
    uint32_t features;
    AC_TRY(ac_allowed_features(options, &features, error));
    ac_space space;
    const ptrdiff_t elements = ac_space_begin(&space, input, output);
    ac_convert_choice choice;
    AC_TRY(ac_choose_convert(conversion, elements, features, &choice, error));

    ac_convert_plan_body *convert = (ac_convert_plan_body *)plan;
    if (elements == 0) {
        ac_plan_nothing(plan);
    } else {
        ac_plan_head_init(&convert->head, sizeof *convert, &space);
        if (ac_has_same_strides(&space))
            convert->head.in_place = AC_IN_PLACE_RUNS;
        convert->head.describe = describe;
        convert->choice = choice;
        const ac_axis axis = take_channels(&input->shape, channels.axis, &space);
        convert->table_length = channels.first + ac_max((axis.extent - 1) * channels.step, 0) + 1;
        convert->channels = channels;
        ac_plan_convert_boxes(&space, axis, features, convert);
        convert->head.offset = space.offset;
    }
    convert->head.further_inputs = ac_table_count(conversion);
    convert->head.run = elements == 0 ? NULL : ac_run_convert;
    convert->head.check_inputs = convert->head.further_inputs > 0 ? ac_check_convert_tables : NULL;
    return AC_OK;
}
