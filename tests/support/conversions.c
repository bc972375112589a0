#include "support/conversions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { INPUT_SCALE, INPUT_ZERO, OFFSET, SCALE, OUTPUT_SCALE, OUTPUT_ZERO };

static bool is_integer(ac_type type)
{
    return type != AC_TYPE_BOOL && !element_is_float(type);
}

static double random_constant(test_random *random, int which, ac_type side)
{
    static const double scales[] = {1, 0.5, 2, 0.25, 1.5, 0.05, 0.04, 1 / 255.0, 37, 1e-4, 3000};
    const double scale =
        random_one_in(random, 2) ? RANDOM_PICK(random, scales) : 1.01 + random_real(random);
    switch (which) {
    case OFFSET:
        return random_one_in(random, 2) ? random_below(random, 200) : 99 * random_real(random);
    case SCALE: return random_one_in(random, 5) ? -scale : scale;
    case INPUT_SCALE:
    case OUTPUT_SCALE: return scale;
    default:
        return (double)random_between(random, (ptrdiff_t)fmax(element_lowest(side), -40000),
                                      (ptrdiff_t)fmin(element_highest(side), 70000));
    }
}

static void draw_constant(test_random *random, int which, ac_type side, ptrdiff_t channels,
                          ac_channel_values *constant, test_conversion *conversion)
{
    constant->count = random_one_in(random, 2) ? 1 : channels;
    if (constant->count > 0 && constant->count <= AC_MAX_LISTED_CHANNELS &&
        !random_one_in(random, 6)) {
        for (int c = 0; c < constant->count; c++)
            constant->at[c] = (float)random_constant(random, which, side);
        return;
    }
    const ac_type reals[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_F64};
    const ac_type wholes[] = {side, AC_TYPE_I32, AC_TYPE_I64, AC_TYPE_F32};
    const bool is_zero_point = which == INPUT_ZERO || which == OUTPUT_ZERO;
    constant->table = is_zero_point ? RANDOM_PICK(random, wholes) : RANDOM_PICK(random, reals);
    test_tensor *table = &conversion->tables[conversion->table_count++];
    *table = tensor_dense(constant->table, SHAPE(constant->count));
    FOR_EACH_ELEMENT (cursor, table)
        element_store(constant->table, cursor.element, random_constant(random, which, side));
}

test_conversion random_conversion(test_random *random, const ac_tensor_info *input, ac_type type)
{
    test_conversion result = {.desc.type = type};
    ac_convert_desc *desc = &result.desc;
    desc->toward_zero = random_one_in(random, 4);
    desc->wrap = random_one_in(random, 3);
    ptrdiff_t channels = 1;
    if (input->shape.rank > 0 && random_one_in(random, 2)) {
        desc->axis = random_below(random, input->shape.rank);
        channels = input->shape.extents[desc->axis];
        desc->axis -= random_one_in(random, 2) ? input->shape.rank : 0;
    }
    ac_channel_values *const constants[] = {&desc->input_scale,  &desc->input_zero_point,
                                            &desc->offset,       &desc->scale,
                                            &desc->output_scale, &desc->output_zero_point};
    const bool is_cast = random_one_in(random, 4);
    for (int which = 0; which < TEST_CONSTANTS && !is_cast; which++) {
        const ac_type side = which < OFFSET ? input->type : type;
        if ((which == OFFSET || which == SCALE || is_integer(side)) && random_one_in(random, 2))
            draw_constant(random, which, side, channels, constants[which], &result);
    }
    return result;
}

void conversion_free(test_conversion *conversion)
{
    for (size_t i = 0; i < conversion->table_count; i++)
        tensor_free(&conversion->tables[i]);
}

ac_status conversion_run(const test_conversion *conversion, const test_tensor *input,
                         const test_tensor *output, const ac_plan_options *options,
                         const ac_scheduler *scheduler, ac_error *error)
{
    ac_plan plan;
    const ac_status status =
        ac_convert_plan(&input->info, &output->info, &conversion->desc, options, &plan, error);
    if (status != AC_OK)
        return status;
    const void *inputs[1 + TEST_CONSTANTS] = {input->data};
    for (size_t i = 0; i < conversion->table_count; i++)
        inputs[1 + i] = conversion->tables[i].data;
    return ac_plan_run_inputs(&plan, inputs, 1 + conversion->table_count, output->data, scheduler,
                              error);
}

/* y = (x - offset) x scale, and then the zero point. */
typedef struct folded {
    double offset, scale, zero_point;
} folded;

static folded fold(const test_conversion *conversion, ac_quantization from, ac_quantization to,
                   ptrdiff_t channel)
{
    const ac_convert_desc *desc = &conversion->desc;
    const ac_channel_values *const constants[] = {&desc->input_scale,  &desc->input_zero_point,
                                                  &desc->offset,       &desc->scale,
                                                  &desc->output_scale, &desc->output_zero_point};
    double k[] = {from.scale != 0 ? from.scale : 1, from.zero_point, 0, 1,
                  to.scale != 0 ? to.scale : 1,     to.zero_point};
    const test_tensor *table = conversion->tables;
    for (int i = 0; i < TEST_CONSTANTS; i++) {
        const ptrdiff_t index = constants[i]->count == 1 ? 0 : channel;
        if (constants[i]->table)
            k[i] = tensor_value(table++, index);
        else if (constants[i]->count > 0)
            k[i] = constants[i]->at[index];
    }
    return (folded){k[INPUT_ZERO] + k[OFFSET] / k[INPUT_SCALE],
                    k[INPUT_SCALE] * k[SCALE] / k[OUTPUT_SCALE], k[OUTPUT_ZERO]};
}

static double encoded(ac_type type, bool toward_zero, double value, double zero_point)
{
    if (element_is_float(type)) {
        double element;
        element_store(type, &element, value);
        return element_load(type, &element);
    }
    const double whole = (toward_zero ? trunc(value) : rint(value)) + zero_point;
    return fmin(fmax(whole, element_lowest(type)), element_highest(type));
}

/* Whether the narrower integer is the low bits of the wider. */
static bool has_low_bits(ac_type from, const void *x, ac_type to, const void *y)
{
    const double value = element_load(from, x);
    uint64_t bits = 0;
    if (element_size(from) == 8)
        memcpy(&bits, x, 8);
    else
        bits = (uint64_t)(int64_t)(from == AC_TYPE_BOOL ? value != 0 : value);
    return memcmp(&bits, y, element_size(to)) == 0;
}

static bool accepts(const ac_convert_desc *desc, folded k, ac_type from, const void *element,
                    ac_type to, double y)
{
    const double x =
        from == AC_TYPE_BOOL ? element_load(from, element) != 0 : element_load(from, element);
    const double exact = (x - k.offset) * k.scale;
    if (isnan(exact))
        return element_is_float(to) ? isnan(y) : y == (to == AC_TYPE_BOOL ? 1 : k.zero_point);
    const bool is_wide = element_size(from) == 8 && !element_is_float(from);
    const double slack = isinf(exact) ? 0
                         : k.offset != 0 || k.scale != 1
                             ? 0x1p-21 * (fabs(x) + fabs(k.offset)) * fabs(k.scale) + 0x1p-149
                         : is_wide ? 0x1p-53 * fabs(x)
                                   : 0;
    if (to == AC_TYPE_BOOL)
        return y == (exact != 0) || (slack > 0 && fabs(exact) <= slack && y <= 1);
    return encoded(to, desc->toward_zero, exact - slack, k.zero_point) <= y &&
           y <= encoded(to, desc->toward_zero, exact + slack, k.zero_point);
}

/* Whether every channel keeps its values, as only the descriptor can tell. */
static bool has_no_arithmetic(const test_conversion *conversion, const test_tensor *input,
                              const test_tensor *output, ptrdiff_t channels)
{
    for (ptrdiff_t c = 0; c < channels; c++) {
        const folded k = fold(conversion, input->info.quantization, output->info.quantization, c);
        if (k.scale != 1 || k.offset != k.zero_point)
            return false;
    }
    return conversion->table_count == 0;
}

bool oracle_accepts_conversion(const test_conversion *conversion, const test_tensor *input,
                               const test_tensor *output)
{
    const ac_convert_desc *desc = &conversion->desc;
    const ac_shape *shape = &input->info.shape;
    const ac_type from = input->info.type;
    const ac_type to = output->info.type;
    const int axis = desc->axis < 0 ? desc->axis + shape->rank : desc->axis;
    const bool has_axis = axis >= 0 && axis < shape->rank;
    const bool wraps =
        desc->wrap && !element_is_float(from) && is_integer(to) &&
        has_no_arithmetic(conversion, input, output, has_axis ? shape->extents[axis] : 1);
    folded k = {0, 0, 0};
    ptrdiff_t channel = -1;
    tensor_cursor result = cursor_start(output);
    FOR_EACH_ELEMENT (cursor, input) {
        if (channel != (has_axis ? cursor.at[axis] : 0)) {
            channel = has_axis ? cursor.at[axis] : 0;
            k = fold(conversion, input->info.quantization, output->info.quantization, channel);
        }
        const double y = element_load(to, result.element);
        if (wraps ? !has_low_bits(from, cursor.element, to, result.element)
                  : !accepts(desc, k, from, cursor.element, to, y)) {
            (void)fprintf(stderr, "(%.17g - %.17g) x %.17g + %g gave %.17g, in channel %td\n",
                          element_load(from, cursor.element), k.offset, k.scale, k.zero_point, y,
                          channel);
            print_info("input", &input->info);
            print_info("output", &output->info);
            return false;
        }
        cursor_advance(&result);
    }
    return true;
}

bool same_but_for_nans(const test_tensor *a, const test_tensor *b)
{
    const ac_type type = a->info.type;
    tensor_cursor other = cursor_start(b);
    FOR_EACH_ELEMENT (cursor, a) {
        if (!other.element)
            return false;
        if (memcmp(cursor.element, other.element, element_size(type)) != 0 &&
            !(isnan(element_load(type, cursor.element)) &&
              isnan(element_load(type, other.element)))) {
            (void)fprintf(stderr, "%a is not %a\n", element_load(type, cursor.element),
                          element_load(type, other.element));
            print_info("the first", &a->info);
            return false;
        }
        cursor_advance(&other);
    }
    return true;
}
