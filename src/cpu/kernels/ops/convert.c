/* Choosing the kernel of a conversion, and what it may leave out. The choice never changes a bit of
 * the result, which depends on the types and the parameters alone. */
#include "cpu/kernels/ops/convert.h"

#include "cpu/kernels/ops/arithmetic.h"

ac_convert_finder *const ac_convert_backends[AC_BACKENDS] = {
    [AC_BACKEND_PORTABLE] = ac_convert_portable,
#if AC_HAVE_NEON
    [AC_BACKEND_NEON] = ac_convert_neon,
#endif
};

static AC_COLD void describe(const ac_op *head, ac_text *text)
{
    static const char *const names[AC_CONVERT_PATTERNS] = {
        [AC_CONVERT_INTEGERS] = "integers",       [AC_CONVERT_AFFINE] = "affine",
        [AC_CONVERT_ADDEND] = "addend",           [AC_CONVERT_LINE] = "line",
        [AC_CONVERT_SPLIT_TABLE] = "split_table",
    };
    const ac_convert_op *op = (const ac_convert_op *)head;
    ac_text_append(text, "convert %s to %s by %s (%s)", ac_type_name(op->args.from),
                   ac_type_name(op->args.to), names[op->pattern], ac_backend_name(op->backend));
}

void ac_begin_convert_op(ac_convert_op *op, ac_convert_pattern pattern, const ac_convert_args *args,
                         uint32_t features)
{
    op->op = (ac_op){.kernel = ac_convert_tile,
                     .load_planes = ac_load_listed_planes,
                     .describe = describe,
                     .size = offsetof(ac_convert_op, first_input),
                     .plane_width = pattern == AC_CONVERT_AFFINE && !args->single ? 8 : 4,
                     .input_count = 1};
    op->args = *args;
    op->pattern = (uint8_t)pattern;
    for (int k = 0; k < AC_CONVERT_CONSTANTS; k++)
        op->planes[k] = -1;
    AC_FOR_EACH_BACKEND (backend, ac_convert_backends, features) {
        op->backend = (uint8_t)backend;
        op->kernel = ac_convert_backends[backend](pattern, args);
        if (op->kernel) /* The portable backend has them all. */
            return;
    }
}

static bool is_small_and_whole(const ac_parameter *parameter)
{
    if (parameter->table)
        return ac_is_integer(parameter->table) && ac_width_of(parameter->table) <= 2;
    for (int c = 0; c < AC_MAX_LISTED_CHANNELS; c++)
        if (__builtin_fabs(parameter->at[c]) > 0x1p21 ||
            parameter->at[c] != (int32_t)parameter->at[c])
            return false;
    return true;
}

/* For a kernel that reads the conversion's input as `from`. */
static bool needs_subtraction(const ac_conversion *conversion, ac_type from)
{
    const bool has_offset = !ac_is_neutral(conversion, AC_OFFSET);
    if (!ac_is_integer(from) || ac_width_of(from) > 2)
        return has_offset || !ac_is_neutral(conversion, AC_INPUT_ZERO_POINT);
    return has_offset && !(ac_is_neutral(conversion, AC_INPUT_SCALE) &&
                           is_small_and_whole(&conversion->parameters[AC_OFFSET]));
}

static int plan_conversion(ac_op_chain chain, uint32_t features, ac_op_list *list);

/* Whether the step at `index` feeds only a conversion after it, whose arithmetic is in f32. */
static bool feeds_single(ac_op_chain chain, int index)
{
    return ac_sole_reader(chain, index) == 0 && chain.at[index + 1].desc->plan == plan_conversion &&
           chain.at[index + 1].desc->is_in_f32;
}

/* Whether a cast only does what a kernel in f32 does to its input anyway, or to its result. */
static bool only_widens(const ac_op_desc *cast)
{
    return cast->is_cast && cast->to == AC_TYPE_F32 && ac_width_of(cast->from) <= 2;
}

static bool only_narrows(const ac_op_desc *cast)
{
    return cast->is_cast && cast->from == AC_TYPE_F32 && ac_is_float(cast->to);
}

/* One kernel does a conversion in f32, with any such cast on either side. */
static int plan_conversion(ac_op_chain chain, uint32_t features, ac_op_list *list)
{
    const int first = only_widens(chain.at[0].desc) && feeds_single(chain, 0) &&
                      chain.at[1].desc->to != AC_TYPE_I32;
    const ac_conversion *conversion = &chain.at[first].desc->conversion;
    const bool single = chain.at[first].desc->is_in_f32;
    const int last = first + (single && conversion->from != AC_TYPE_I32 &&
                              feeds_single(chain, first) && only_narrows(chain.at[first + 1].desc));
    const ac_convert_args args = {
        .from = chain.at[0].desc->from,
        .to = chain.at[last].desc->to,
        .wraps = conversion->wrap,
        .toward_zero = conversion->toward_zero,
        .single = single,
        .subtracts = needs_subtraction(conversion, chain.at[0].desc->from),
        .multiplies = !ac_is_neutral(conversion, AC_INPUT_SCALE) ||
                      !ac_is_neutral(conversion, AC_SCALE) ||
                      !ac_is_neutral(conversion, AC_OUTPUT_SCALE),
    };
    const bool of_integers = !ac_is_float(conversion->from) && !ac_is_float(conversion->to);
    ac_convert_op op;
    ac_begin_convert_op(
        &op, of_integers && chain.at[first].desc->is_cast ? AC_CONVERT_INTEGERS : AC_CONVERT_AFFINE,
        &args, features);
    if (op.pattern == AC_CONVERT_AFFINE)
        ac_set_affine_constants(&op, conversion, chain.at[first].first_table);
    op.op.in[0] = chain.at->in[0];
    op.op.out = ac_result_of(&chain.at[last]);
    ac_append_op(list, &op.op, args.to);
    return last + 1;
}

ac_op_desc ac_describe_conversion(const ac_conversion *conversion)
{
    return (ac_op_desc){.plan = plan_conversion,
                        .shortcut = ac_tabulate,
                        .from = conversion->from,
                        .to = conversion->to,
                        .input_count = 1,
                        .cost = 1,
                        .bytes = AC_MAX_OP_BYTES,
                        .is_in_f32 = ac_computes_in_f32(conversion),
                        .is_cast = ac_has_no_arithmetic(conversion),
                        .is_strictly_rising = ac_is_strictly_rising(conversion),
                        .varies = conversion->varies,
                        .table_count = conversion->table_count,
                        .conversion = *conversion};
}

_Static_assert(offsetof(ac_convert_op, first_input) <= AC_PLAIN_CONVERSION_BYTES,
               "the record of an op with no tables must fit");

void ac_append_conversion(ac_value input, const ac_encoding *from, const ac_encoding *to,
                          ac_value result, uint32_t features, ac_op_list *list)
{
    const ac_conversion conversion =
        ac_requantization(&(ac_tensor_info){.type = from->type, .quantization = from->quantization},
                          &(ac_tensor_info){.type = to->type, .quantization = to->quantization});
    const ac_op_desc desc = ac_describe_conversion(&conversion);
    const ac_op_step step = {.desc = &desc, .in = {input}, .name = result.at};
    plan_conversion((ac_op_chain){&step, 1, 0}, features, list);
}
