/* Seeded random trees of views and means against the oracle, which applies one layer at a time. */
#include "graph/builder.h"
#include "graph/random_layers.h"
#include "graph/suites.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"

#include <math.h>

enum { MOST_INPUTS = 2, MOST_STEPS = 10, MOST_NODES = MOST_INPUTS + MOST_STEPS };

/* A layer, and what the oracle says of its tensor. */
typedef struct node {
    ac_layer *layer;
    test_tensor expected;
    /* For floats: the tensor in f64 with nothing rounded to its type, the same of the input's
     * absolute values, and the number of means on the way, each of which may add its error. */
    test_tensor exact;
    test_tensor magnitude;
    int means;
    bool read;
} node;

typedef struct model {
    ac_graph *graph;
    node nodes[MOST_NODES]; /* The inputs first. */
    int count;
    const void *inputs[MOST_INPUTS];
    const node *outputs[2 * MOST_NODES];
    ac_tensor_info output_infos[2 * MOST_NODES];
    int output_count;
} model;

static void add_random_input(model *self, test_random *random, bool for_means)
{
    const ac_type type = for_means ? random_mean_type(random) : random_type(random);
    const ac_shape shape = random_input_shape(random);
    node *input = &self->nodes[self->count];
    *input = (node){.expected = random_input(random, type, shape),
                    .exact = tensor_dense(AC_TYPE_F64, shape),
                    .magnitude = tensor_dense(AC_TYPE_F64, shape)};
    if (for_means) {
        fill_random_values(random, &input->expected);
        for (ptrdiff_t i = 0; i < shape_count(&shape); i++) {
            ((double *)input->exact.data)[i] = tensor_value(&input->expected, i);
            ((double *)input->magnitude.data)[i] = fabs(tensor_value(&input->expected, i));
        }
    }
    input->expected.info.quantization = random_quantization(random, type);
    input->layer = add_input(self->graph, input->expected.info);
    self->inputs[self->count++] = input->expected.data;
}

static void add_random_step(model *self, test_random *random, bool for_means)
{
    const int last = self->count - 1;
    node *source = &self->nodes[random_one_in(random, 4) ? random_below(random, last + 1) : last];
    const ac_tensor_info *info = &source->expected.info;
    const bool is_mean = for_means && random_one_in(random, 4);
    const ac_layer_desc desc =
        is_mean ? (ac_layer_desc){AC_LAYER_MEAN, .mean = random_mean(random, &info->shape)}
                : random_view_layer(random, &info->shape);
    /* With equal scales, a quantized mean has one right answer. */
    ac_quantization quantization = info->quantization;
    if (is_mean && quantization.scale != 0)
        quantization.zero_point = random_quantization(random, info->type).zero_point;

    node *step = &self->nodes[self->count++];
    const ac_quantization none = {0};
    *step = (node){add(self->graph, source->layer, desc, random_one_in(random, 4) ? "mine" : ""),
                   oracle_layer(&source->expected, &desc, quantization),
                   oracle_layer(&source->exact, &desc, none),
                   oracle_layer(&source->magnitude, &desc, none),
                   source->means + is_mean,
                   false};
    source->read = true;
    if (is_mean || random_one_in(random, 2))
        declare(step->layer, step->expected.info);
}

static void add_random_output(model *self, test_random *random, const node *source)
{
    ac_tensor_info info = source->expected.info;
    const bool strided = random_one_in(random, 2);
    info = strided ? random_layout(random, info.type, info.shape, false)
                   : dense_info(info.type, info.shape);
    ac_layer *output = add(self->graph, source->layer, OUTPUT, NULL);
    if (strided)
        declare(output, info);
    self->outputs[self->output_count] = source;
    self->output_infos[self->output_count++] = info;
}

static void build_model(model *self, test_random *random)
{
    assert_int_equal(ac_graph_create(NULL, &self->graph, NULL), AC_OK);
    const bool for_means = !random_one_in(random, 3);
    for (ptrdiff_t left = random_between(random, 1, MOST_INPUTS); left > 0; left--)
        add_random_input(self, random, for_means);
    for (ptrdiff_t left = random_between(random, 0, MOST_STEPS); left > 0; left--)
        add_random_step(self, random, for_means);
    for (int i = self->count - 1; i >= 0; i--) {
        const node *source = &self->nodes[i];
        if (self->output_count == 0 || (!source->read && !random_one_in(random, 6)))
            add_random_output(self, random, source);
        if (random_one_in(random, 8))
            add_random_output(self, random, source);
    }
}

static void free_model(model *self)
{
    for (int i = 0; i < self->count; i++) {
        tensor_free(&self->nodes[i].expected);
        tensor_free(&self->nodes[i].exact);
        tensor_free(&self->nodes[i].magnitude);
    }
    ac_graph_destroy(self->graph);
}

/* What one mean promises: its share of mean(abs(x)), the last rounding, the smallest subnormal. */
static double allowance(ac_type type, double magnitude)
{
    switch (type) {
    case AC_TYPE_F16: return (1e-5 + 0x1p-11) * magnitude + 0x1p-24;
    case AC_TYPE_BF16: return (1e-5 + 0x1p-8) * magnitude + 0x1p-133;
    case AC_TYPE_F32: return 1e-5 * magnitude + 0x1p-149;
    default: return 1e-13 * magnitude + 0x1p-1074;
    }
}

static void assert_agrees(const test_tensor *actual, const node *source)
{
    const ac_type type = actual->info.type;
    assert_true(tensor_gaps_intact(actual));
    if (source->means == 0 || !element_is_float(type)) {
        assert_true(tensors_match(actual, &source->expected));
        return;
    }
    for (ptrdiff_t i = 0; i < shape_count(&actual->info.shape); i++) {
        const double value = tensor_value(actual, i);
        const double exact = tensor_value(&source->exact, i);
        const double bound = source->means * allowance(type, tensor_value(&source->magnitude, i));
        if (isnan(exact) ? !isnan(value) : !(fabs(value - exact) <= bound))
            fail_msg("element %td is %a, not within %a of %a", i, value, bound, exact);
    }
}

static void assert_model_runs(const model *self, const ac_compile_options *options)
{
    ac_compiled_graph *compiled = compile(self->graph, options);
    test_tensor tensors[2 * MOST_NODES] = {0};
    void *outputs[2 * MOST_NODES];
    for (int i = 0; i < self->output_count; i++) {
        assert_shape(&ac_compiled_graph_output_info(compiled, (size_t)i)->shape,
                     self->output_infos[i].shape);
        tensors[i] = tensor_create(&self->output_infos[i]);
        outputs[i] = tensors[i].data;
    }
    run(compiled, self->inputs, outputs);
    for (int i = 0; i < self->output_count; i++) {
        assert_agrees(&tensors[i], self->outputs[i]);
        tensor_free(&tensors[i]);
    }
    ac_compiled_graph_destroy(compiled);
}

static void folded_unfolded_and_partly_taken_over_graphs_agree_with_the_oracle(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 1000) {
        model self = {0};
        build_model(&self, random);
        assert_model_runs(&self, NULL);
        assert_model_runs(&self, &(ac_compile_options){.unfolded = true});
        assert_model_runs(&self, &(ac_compile_options){.factory = &oracle_factory});
        free_model(&self);
    }
}

/* Applies a layer with the operators' own views, which fail where strides cannot express it. */
static bool apply_view(ac_view *view, const ac_layer_desc *desc)
{
    switch (desc->type) {
    case AC_LAYER_TRANSPOSE: return !ac_permute_view(view, &desc->transpose, NULL);
    case AC_LAYER_STRIDED_SLICE: return !ac_strided_slice_view(view, &desc->strided_slice, NULL);
    case AC_LAYER_UNSQUEEZE: return !ac_unsqueeze_view(view, &desc->unsqueeze, NULL);
    case AC_LAYER_SQUEEZE: return !ac_squeeze_view(view, &desc->squeeze, NULL);
    case AC_LAYER_RESHAPE: return !ac_reshape_view(view, &desc->reshape, NULL);
    default: return false;
    }
}

static void whatever_strides_can_express_takes_one_pass(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 2000) {
        ac_graph *graph = NULL;
        assert_int_equal(ac_graph_create(NULL, &graph, NULL), AC_OK);
        ac_view view = {random_layout(random, AC_TYPE_F32, random_input_shape(random), true), 0};
        ac_layer *last = add_input(graph, view.info);
        for (int i = 0; i < 6; i++) {
            const ac_layer_desc desc = random_view_layer(random, &view.info.shape);
            if (apply_view(&view, &desc))
                last = add(graph, last, desc, NULL);
        }
        if (random_one_in(random, 2)) {
            const ac_mean_desc desc = random_mean(random, &view.info.shape);
            last = add(graph, last, (ac_layer_desc){AC_LAYER_MEAN, .mean = desc}, NULL);
            assert_int_equal(ac_mean_infer(&view.info, &desc, &view.info, NULL), AC_OK);
        }
        declare(add(graph, last, OUTPUT, NULL),
                random_layout(random, AC_TYPE_F32, view.info.shape, false));

        ac_compiled_graph *compiled = compile(graph, NULL);
        assert_int_equal(ac_compiled_graph_pass_count(compiled), shape_count(&view.info.shape) > 0);
        assert_int_equal(ac_compiled_graph_workspace_size(compiled), 0);
        ac_compiled_graph_destroy(compiled);
        ac_graph_destroy(graph);
    }
}

int test_random_graphs(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_unfolded_and_partly_taken_over_graphs_agree_with_the_oracle),
        cmocka_unit_test(whatever_strides_can_express_takes_one_pass),
    };
    return cmocka_run_group_tests_name("random graphs", tests, NULL, NULL);
}
