/* The constants of a convert op, from the parameters of its conversion. */
#include "cpu/kernels/ops/convert.h"
#include "cpu/portable/element.h"

enum { OFFSET, SCALE, ZERO_POINT }; /* The constants of the affine pattern. */
enum { FLOAT_LANES = AC_VECTOR_BYTES / sizeof(float) };

/* Whether a constant depends on a parameter. */
AC_INLINE bool depends(const ac_parameter *parameters, int constant, ac_parameter_name name)
{
    const ac_parameter *offset = &parameters[AC_OFFSET];
    const bool has_offset = offset->table || offset->varies || offset->at[0] != 0;
    switch (constant) {
    case OFFSET:
        return name == AC_INPUT_ZERO_POINT || name == AC_OFFSET ||
               (name == AC_INPUT_SCALE && has_offset);
    case SCALE: return ac_is_scale(name);
    default: return name == AC_OUTPUT_ZERO_POINT;
    }
}

AC_INLINE void store_constant(const ac_convert_op *op, int constant, const ac_coefficients *affine,
                              void *values, ptrdiff_t index)
{
    const double value = constant == OFFSET  ? affine->offset
                         : constant == SCALE ? affine->scale
                                             : affine->zero_point;
    if (!op->args.single)
        ((double *)values)[index] = value;
    else if (constant == SCALE && op->rounds_scale_to_odd)
        ((float *)values)[index] = ac_rounded_to_odd(value);
    else
        ((float *)values)[index] = (float)value;
}

void ac_load_listed_planes(const ac_op *head, const void *const *inputs, ac_channel_run channels,
                           uint8_t *planes, ptrdiff_t length)
{
    (void)inputs;
    const ac_convert_op *op = (const ac_convert_op *)head;
    for (int k = 0; k < AC_CONVERT_CONSTANTS; k++) {
        for (ptrdiff_t i = 0; op->planes[k] >= 0 && i < channels.count; i++) {
            const ptrdiff_t channel = channels.first + i * channels.step;
            const ptrdiff_t place = op->planes[k] * length + i;
            if (head->plane_width == 4)
                memcpy(planes + 4 * place, &op->listed.i32[k][channel], 4);
            else
                memcpy(planes + 8 * place, &op->listed.f64[k][channel], 8);
        }
    }
}

AC_INLINE double value_of(const ac_parameter *parameter, const void *table, ptrdiff_t channel)
{
    return parameter->table == AC_TYPE_F32 ? ac_element_value(AC_TYPE_F32, table, channel)
           : parameter->table              ? ac_element_value(parameter->table, table, channel)
                                           : parameter->at[channel];
}

/* The reciprocals of at least a vector of f32. Dividing in f64 and rounding gives the same bits. */
static void invert(const float *values, ptrdiff_t count, float *reciprocals)
{
    typedef float lanes __attribute__((vector_size(AC_VECTOR_BYTES), aligned(4), may_alias));
    for (ptrdiff_t i = 0; i < count; i += FLOAT_LANES) {
        const ptrdiff_t at = ac_min(i, count - FLOAT_LANES);
        *(lanes *)(reciprocals + at) = 1 / *(const lanes *)(values + at);
    }
}

/* The values of at least a vector of i8 or u8. */
static void widen(ac_type type, const uint8_t *bytes, ptrdiff_t count, float *values)
{
    const int bias = type == AC_TYPE_I8 ? 128 : 0;
    for (ptrdiff_t i = 0; i < count; i += AC_VECTOR_BYTES) {
        const ptrdiff_t at = ac_min(i, count - AC_VECTOR_BYTES);
        uint8_t step[AC_VECTOR_BYTES];
        memcpy(step, bytes + at, sizeof step); /* Which the stores cannot alias. */
        for (int lane = 0; lane < AC_VECTOR_BYTES; lane++)
            values[at + lane] = (float)((step[lane] ^ bias) - bias);
    }
}

/* Loads a plane that one table decides alone, if it is of a usual kind: f32 as they stand, their
 * reciprocals, or zero points of bytes. */
static bool load_plain_plane(const ac_convert_op *op, ac_parameter_name name, const void *table,
                             ac_channel_run channels, float *plane)
{
    const ac_type type = op->parameters[name].table;
    if (type == AC_TYPE_F32 && name != AC_OUTPUT_SCALE)
        memcpy(plane, (const float *)table + channels.first,
               (size_t)channels.count * sizeof *plane);
    else if (type == AC_TYPE_F32 && !op->rounds_scale_to_odd && channels.count >= FLOAT_LANES)
        invert((const float *)table + channels.first, channels.count, plane);
    else if ((type == AC_TYPE_I8 || type == AC_TYPE_U8) && !ac_is_scale(name) &&
             channels.count >= AC_VECTOR_BYTES)
        widen(type, (const uint8_t *)table + channels.first, channels.count, plane);
    else
        return false;
    return true;
}

/* Works out one plane. */
static void load_plane(const ac_convert_op *op, int constant, const void *const *tables,
                       ac_channel_run channels, void *plane)
{
    double values[AC_PARAMETERS];
    ac_parameter_name varying[AC_PARAMETERS];
    int count = 0;
    bool is_plain = op->args.single;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++) {
        const ac_parameter *parameter = &op->parameters[name];
        const bool counts = depends(op->parameters, constant, name);
        values[name] = counts ? value_of(parameter, tables[name], 0) : ac_is_scale(name);
        if (counts && parameter->varies)
            varying[count++] = name;
        else
            is_plain &= values[name] == ac_is_scale(name);
    }
    if (is_plain && count == 1 && (constant == SCALE) == ac_is_scale(*varying) &&
        channels.step == 1 && load_plain_plane(op, *varying, tables[*varying], channels, plane))
        return;
    for (ptrdiff_t i = 0; i < channels.count; i++) {
        for (const ac_parameter_name *name = varying; name != varying + count; name++)
            values[*name] =
                value_of(&op->parameters[*name], tables[*name], channels.first + i * channels.step);
        const ac_coefficients affine = ac_coefficients_of(values);
        store_constant(op, constant, &affine, plane, i);
    }
}

static void load_planes_from_tables(const ac_op *head, const void *const *inputs,
                                    ac_channel_run channels, uint8_t *planes, ptrdiff_t length)
{
    const ac_convert_op *op = (const ac_convert_op *)head;
    const void *tables[AC_PARAMETERS];
    inputs += op->first_input;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
        tables[name] = op->parameters[name].table ? *inputs++ : NULL;
    for (int k = 0; k < AC_CONVERT_CONSTANTS; k++)
        if (op->planes[k] >= 0)
            load_plane(op, k, tables, channels,
                       planes + op->planes[k] * length * head->plane_width);
}

void ac_set_affine_constants(ac_convert_op *op, const ac_conversion *conversion, int first_input)
{
    /* From bytes to bytes, a scale such as 0.05f / 0.04f would round to exactly 1.25, and make ties
     * that the true quotient lacks. */
    op->rounds_scale_to_odd =
        ac_width_of(conversion->from) == 1 && ac_width_of(conversion->to) == 1;
    for (int c = 0; c < ac_listed_channels(conversion); c++) {
        const ac_coefficients affine = ac_listed_coefficients(conversion, c);
        for (int k = 0; k < AC_CONVERT_CONSTANTS; k++)
            store_constant(op, k, &affine, &op->listed, k * AC_MAX_LISTED_CHANNELS + c);
    }
    const ac_parameter *parameters = conversion->parameters;
    for (ac_parameter_name name = 0; name < AC_PARAMETERS; name++)
        for (int k = 0;
             k < AC_CONVERT_CONSTANTS && (parameters[name].table || parameters[name].varies); k++)
            if (op->planes[k] < 0 && depends(parameters, k, name))
                ac_add_plane(op, k);
    if (conversion->table_count == 0)
        return;
    op->op.size = sizeof *op;
    op->op.load_planes = load_planes_from_tables;
    op->first_input = first_input;
    memcpy(op->parameters, parameters, sizeof op->parameters);
}
