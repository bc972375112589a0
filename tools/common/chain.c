#include "common/chain.h"

#include "common/extents.h"
#include "common/failure.h"

/* Compiling finds the same faults, but does not say what shape had reached the step. */
static bool check_shapes(const step_list *steps, ac_shape shape, ac_error *error)
{
    for (size_t i = 0; i < steps->count; i++) {
        ac_shape next;
        if (ac_layer_infer_shape(&steps->at[i].desc, &shape, 1, &next, error) != AC_OK)
            return FAIL(error, "%s on shape (%s): %s", steps->at[i].label,
                        format_extents(&shape).text, error->message);
        shape = next;
    }
    return true;
}

/* Adds a layer that reads `*last`, if there is one, and takes its place. */
static bool append(ac_graph *graph, const ac_layer_desc *desc, const char *name, ac_layer **last,
                   ac_error *error)
{
    ac_layer *source = *last;
    return ac_graph_add_layer(graph, desc, name, last, error) == AC_OK &&
           (!source || ac_layer_connect(source, *last, 0, error) == AC_OK);
}

static bool requantize(ac_layer *mean, const ac_quantization *from, const ac_quantization *to,
                       ac_error *error)
{
    if (!to || (to->scale == from->scale && to->zero_point == from->zero_point))
        return true;
    if (!mean)
        return FAIL(error,
                    "the output's quantization (scale %g, zero point %ld) differs from the "
                    "input's, but only a mean can requantize and the steps have none",
                    (double)to->scale, (long)to->zero_point);
    const ac_tensor_info info = {.shape.rank = AC_UNKNOWN_RANK, .quantization = *to};
    return ac_layer_declare(mean, &info, error) == AC_OK;
}

static bool build(ac_graph *graph, const step_list *steps, const ac_tensor_info *input_info,
                  const ac_quantization *output_quantization, ac_error *error)
{
    ac_layer *last = NULL;
    if (!append(graph, &(ac_layer_desc){.type = AC_LAYER_INPUT}, "input", &last, error) ||
        ac_layer_declare(last, input_info, error) != AC_OK)
        return false;

    ac_layer *last_mean = NULL;
    for (size_t i = 0; i < steps->count; i++) {
        if (!append(graph, &steps->at[i].desc, steps->at[i].label, &last, error))
            return false;
        if (steps->at[i].desc.type == AC_LAYER_MEAN)
            last_mean = last;
    }
    return append(graph, &(ac_layer_desc){.type = AC_LAYER_OUTPUT}, "output", &last, error) &&
           requantize(last_mean, &input_info->quantization, output_quantization, error);
}

bool chain_compile(const step_list *steps, const ac_tensor_info *input_info,
                   const ac_quantization *output_quantization, const ac_compile_options *options,
                   ac_compiled_graph **compiled, ac_error *error)
{
    ac_graph *graph = NULL;
    const bool done = ac_graph_create(NULL, &graph, error) == AC_OK &&
                      build(graph, steps, input_info, output_quantization, error) &&
                      check_shapes(steps, input_info->shape, error) &&
                      ac_graph_compile(graph, options, compiled, error) == AC_OK;
    ac_graph_destroy(graph);
    return done;
}
