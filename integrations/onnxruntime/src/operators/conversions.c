/* Operators that change the type of the elements. */
#include "operators.h"

static bool is_integer(ac_type type)
{
    return type >= AC_TYPE_I8 && type <= AC_TYPE_U64;
}

bool lower_cast(graph_builder *builder, const onnx_node *node)
{
    const ac_type from = node->inputs[0]->type, to = node->outputs[0]->type;
    const ac_layer_desc desc = {.type = AC_LAYER_CONVERT,
                                .convert = {.type = to,
                                            .toward_zero = is_integer(to),
                                            .wrap = is_integer(from) && is_integer(to)}};
    return add_node_layer(builder, node, &desc);
}

/* Describes a scale or a zero point as a table of the conversion, and gives it as a list. */
static bool read_table(graph_builder *builder, const onnx_value *value, ac_channel_values *values,
                       tensor *table)
{
    if (!value->is_constant || value->shape.rank > 1)
        return decline(builder->error, "\"%s\" is not a constant number or list", value->name);
    *values = (ac_channel_values){.count = ac_shape_elements(&value->shape), .table = value->type};
    const ac_layer_desc as_list = {.type = AC_LAYER_RESHAPE,
                                   .reshape = {.shape = {1, {values->count}}}};
    return add_layer(builder, &as_list, &value->built, 1, table);
}

/* `scale` and `zero_point` are the members of `convert` for the quantized side. */
static bool add_quantized(graph_builder *builder, const onnx_node *node, ac_convert_desc *convert,
                          ac_channel_values *scale, ac_channel_values *zero_point)
{
    if (node_int(node, "block_size", 0) != 0)
        return decline(builder->error, "the library has no scales by blocks");
    if (node->inputs[1]->type != AC_TYPE_F32 || node_int(node, "precision", 0) != 0)
        return decline(builder->error, "its arithmetic is not in f32");

    tensor sources[3] = {node->inputs[0]->built};
    const onnx_value *given_zero_point = node_input(node, 2);
    if (!read_table(builder, node->inputs[1], scale, &sources[1]) ||
        (given_zero_point && !read_table(builder, given_zero_point, zero_point, &sources[2])))
        return false;
    if (scale->count != 1 &&
        !resolve_axis(builder, node_int(node, "axis", 1), sources[0].shape.rank, &convert->axis))
        return false;

    convert->type = node->outputs[0]->type;
    const ac_layer_desc desc = {.type = AC_LAYER_CONVERT, .convert = *convert};
    return add_layer(builder, &desc, sources, given_zero_point ? 3 : 2, &node->outputs[0]->built);
}

bool lower_quantize(graph_builder *builder, const onnx_node *node)
{
    ac_convert_desc desc = {0};
    return add_quantized(builder, node, &desc, &desc.output_scale, &desc.output_zero_point);
}

bool lower_dequantize(graph_builder *builder, const onnx_node *node)
{
    ac_convert_desc desc = {0};
    return add_quantized(builder, node, &desc, &desc.input_scale, &desc.input_zero_point);
}
