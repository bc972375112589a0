/* Seeded random graphs of every kind of layer, with branches and joins, against the oracle.
 *
 * Values are small whole numbers, scales are powers of two, and only integers are summed. So each
 * output has one right answer, however the layers are folded. */
#include "graph/random_layers.h"
#include "graph/suites.h"
#include "operators/random_images.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

enum { MOST_STEPS = 10, MOST_NODES = 200, MOST_CONVERSIONS = 3 };

typedef struct node {
    ac_layer *layer;
    ac_layer_desc desc;
    test_tensor expected;
    bool read;
} node;

typedef struct model {
    test_random *random;
    ac_graph *graph;
    ptrdiff_t budget; /* A tensor with more elements grows no further. */
    int conversions;
    node nodes[MOST_NODES];
    int count;
    const void *inputs[MOST_NODES];
    int input_count;
    const node *outputs[2 * MOST_NODES];
    int output_count;
} model;

static ac_tensor_info random_kind(test_random *random)
{
    static const ac_type types[] = {AC_TYPE_U8,  AC_TYPE_I8,  AC_TYPE_I16, AC_TYPE_I32,
                                    AC_TYPE_F16, AC_TYPE_F32, AC_TYPE_F32};
    static const float scales[] = {0.5F, 1, 2};
    ac_tensor_info kind = {.type = RANDOM_PICK(random, types)};
    if (element_is_quantizable(kind.type) && random_one_in(random, 2))
        kind.quantization =
            (ac_quantization){RANDOM_PICK(random, scales), (int32_t)random_between(random, 0, 2)};
    return kind;
}

/* Adds a tensor as an input or as a constant. */
static node *add_given(model *self, test_tensor tensor)
{
    node *given = &self->nodes[self->count++];
    *given = (node){.desc = INPUT, .expected = tensor};
    if (random_one_in(self->random, 4))
        given->desc = (ac_layer_desc){AC_LAYER_CONSTANT, .constant.data = tensor.data};
    else
        self->inputs[self->input_count++] = tensor.data;
    given->layer = add(self->graph, NULL, given->desc, NULL);
    declare(given->layer, tensor.info);
    return given;
}

static node *add_values(model *self, ac_tensor_info kind, ac_shape shape)
{
    test_tensor tensor = random_one_in(self->random, 2)
                             ? tensor_dense(kind.type, shape)
                             : random_input(self->random, kind.type, shape);
    tensor.info.quantization = kind.quantization;
    FOR_EACH_ELEMENT (cursor, &tensor)
        element_store(kind.type, cursor.element, (double)random_between(self->random, 0, 99));
    return add_given(self, tensor);
}

static node *add_step(model *self, ac_layer_desc desc, node *const *sources, size_t count)
{
    test_tensor inputs[MOST_ORACLE_INPUTS] = {0};
    for (size_t i = 0; i < count; i++)
        inputs[i] = sources[i]->expected;
    node *step = &self->nodes[self->count++];
    *step =
        (node){.desc = desc, .expected = oracle_layer(inputs, &desc, inputs->info.quantization)};
    const bool is_custom = random_one_in(self->random, 12);
    if (is_custom)
        desc = (ac_layer_desc){AC_LAYER_CUSTOM,
                               .custom = {.input_count = count, .context = &step->desc}};
    step->layer = add(self->graph, NULL, desc, random_one_in(self->random, 5) ? "mine" : "");
    if (is_custom)
        declare(step->layer, step->expected.info);
    for (size_t i = 0; i < count; i++) {
        assert_ok(ac_layer_connect(sources[i]->layer, step->layer, i, &error));
        sources[i]->read = true;
    }
    return step;
}

static node *add_after(model *self, node *source, ac_layer_desc desc)
{
    return add_step(self, desc, &source, 1);
}

static bool fits(const node *other, ac_tensor_info info, int axis)
{
    info.shape.extents[axis] = other->expected.info.shape.extents[axis];
    return other->expected.info.type == info.type &&
           shapes_match(&other->expected.info.shape, &info.shape);
}

/* An earlier tensor that fits, a slice of the first, or a new one. */
static node *find_partner(model *self, node *first, int axis)
{
    test_random *random = self->random;
    ac_tensor_info info = first->expected.info;
    const ptrdiff_t extent = info.shape.extents[axis];
    for (int tries = random_below(random, 6); tries > 0; tries--) {
        node *other = &self->nodes[random_below(random, self->count)];
        if (fits(other, info, axis))
            return other;
    }
    if (random_one_in(random, 3))
        return add_after(self, first,
                         slice(axis, random_between(random, 0, extent),
                               random_between(random, 0, extent),
                               random_one_in(random, 3) ? -1 : 1));
    if (random_one_in(random, 2))
        info.shape.extents[axis] = random_between(random, 0, 4);
    if (element_is_quantizable(info.type) && random_one_in(random, 4))
        info.quantization = (ac_quantization){2, 1};
    return add_values(self, info, info.shape);
}

static node *add_concat(model *self, node *first)
{
    test_random *random = self->random;
    const ac_shape *shape = &first->expected.info.shape;
    const int axis = random_one_in(random, 3) ? shape->rank - 1 : random_below(random, shape->rank);
    const bool is_many =
        random_one_in(random, 20) && self->count < MOST_NODES / 2 && shape_count(shape) < 200;
    const size_t count = (size_t)random_between(random, 1, is_many ? MOST_ORACLE_INPUTS : 4);
    node *sources[MOST_ORACLE_INPUTS];
    const size_t own = (size_t)random_below(random, (int)count);
    for (size_t i = 0; i < count; i++)
        sources[i] = i == own ? first : find_partner(self, first, axis);
    return add_step(self, CONCAT(count, axis), sources, count);
}

static node *add_gather(model *self, node *source)
{
    const ac_shape *shape = &source->expected.info.shape;
    const int axis = random_below(self->random, shape->rank);
    node *const sources[] = {source, add_given(self, random_indices(self->random, shape, axis))};
    return add_step(self, (ac_layer_desc){AC_LAYER_GATHER, .gather.axis = axis}, sources, 2);
}

static ac_layer_desc random_conversion_layer(test_random *random, const ac_shape *shape)
{
    const ac_tensor_info kind = random_kind(random);
    ac_convert_desc desc = {.type = kind.type,
                            .quantization = kind.quantization,
                            .axis = random_below(random, shape->rank)};
    const ptrdiff_t channels = shape->extents[desc.axis];
    desc.offset.count = desc.scale.count =
        channels <= AC_MAX_LISTED_CHANNELS ? channels : random_below(random, 2);
    for (int c = 0; c < desc.scale.count; c++) {
        desc.offset.at[c] = (float)random_between(random, -3, 3);
        desc.scale.at[c] = 0.5F * (float)(1 << random_below(random, 3));
    }
    return (ac_layer_desc){AC_LAYER_CONVERT, .convert = desc};
}

/* An extreme or an index; or for a quantizable type, a sum or a mean that keeps it. */
static ac_layer_desc random_exact_reduction(test_random *random, const ac_tensor_info *info)
{
    for (;;) {
        const ac_reduce_desc desc = random_reduce(random, info);
        const bool sums = desc.reduction == AC_REDUCE_SUM || desc.reduction == AC_REDUCE_MEAN;
        if (desc.reduction == AC_REDUCE_MIN || desc.reduction == AC_REDUCE_MAX ||
            desc.reduction == AC_REDUCE_ARGMIN || desc.reduction == AC_REDUCE_ARGMAX ||
            (sums && element_is_quantizable(info->type) && desc.type == info->type))
            return (ac_layer_desc){AC_LAYER_REDUCE, .reduce = desc};
    }
}

static node *add_regrouping(model *self, node *source)
{
    test_random *random = self->random;
    const ac_depth_space_desc desc = {
        .block = 2,
        .layout = random_one_in(random, 2) ? AC_LAYOUT_NCHW : AC_LAYOUT_NHWC,
        .order = random_one_in(random, 2) ? AC_DEPTH_DCR : AC_DEPTH_CRD};
    const ac_layer_desc layers[] = {{AC_LAYER_DEPTH_TO_SPACE, .depth_to_space = desc},
                                    {AC_LAYER_SPACE_TO_DEPTH, .space_to_depth = desc}};
    return add_after(self, add_after(self, source, RESHAPE(-1, 4, 2, 4)),
                     RANDOM_PICK(random, layers));
}

static node *add_yuv_to_rgb(model *self, node *y)
{
    const ac_tensor_info *info = &y->expected.info;
    const ac_shape chroma = random_chroma_shape(self->random, &info->shape);
    node *u = shapes_match(&chroma, &info->shape) ? y : add_values(self, *info, chroma);
    node *const planes[] = {y, u, add_values(self, *info, chroma)};
    const ac_layer_desc desc = {AC_LAYER_YUV_TO_RGB, .yuv_to_rgb = random_yuv(self->random)};
    return add_step(self, desc, planes, 3);
}

static node *add_warp(model *self, node *source)
{
    const ac_tensor_info *info = &source->expected.info;
    ac_layer_desc desc = {AC_LAYER_WARP, .warp = random_warp(self->random, info, 500)};
    if (random_one_in(self->random, 2))
        return add_after(self, source, desc);
    desc.warp.takes_matrices = true;
    desc.warp.matrix = (ac_affine){0};
    const test_tensor matrices = random_matrices(self->random, &info->shape, &desc.warp);
    return add_step(self, desc, (node *[]){source, add_given(self, matrices)}, 2);
}

/* Of bytes, whose results are whole numbers again. */
static node *add_image_step(model *self, node *source)
{
    const ac_tensor_info *info = &source->expected.info;
    if (info->type == AC_TYPE_U8 && info->quantization.scale == 0 &&
        info->shape.rank < AC_MAX_RANK && !random_one_in(self->random, 4))
        return add_yuv_to_rgb(self, source);
    if (info->shape.rank >= 2 && random_one_in(self->random, 2))
        return add_warp(self, source);
    const ac_resize_desc filter = random_filter(self->random, &info->shape, 500);
    return add_after(self, source, (ac_layer_desc){AC_LAYER_RESIZE, .resize = filter});
}

/* An empty axis counts as 1, since a pad or a concat may fill it. */
static ptrdiff_t bulk(const ac_shape *shape)
{
    ptrdiff_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->extents[axis] ? shape->extents[axis] : 1;
    return count;
}

static node *add_random_step(model *self, node *source)
{
    test_random *random = self->random;
    const ac_tensor_info *info = &source->expected.info;
    const ac_shape *shape = &info->shape;
    const int choice =
        shape->rank == 0 || bulk(shape) > self->budget ? -1 : random_below(random, 28);
    if (choice >= 0 && choice <= 4)
        return add_concat(self, source);
    if (choice == 5 || choice == 6)
        return add_after(self, source,
                         (ac_layer_desc){AC_LAYER_PAD, .pad = random_pad(random, info)});
    if (choice == 7)
        return add_after(
            self, source,
            (ac_layer_desc){AC_LAYER_BROADCAST, .broadcast = random_broadcast(random, shape)});
    if (choice == 8)
        return add_after(self, source,
                         (ac_layer_desc){AC_LAYER_TILE, .tile = random_tile(random, shape)});
    if (choice == 9)
        return add_gather(self, source);
    if (choice == 10 && shape_count(shape) % 32 == 0)
        return add_regrouping(self, source);
    if ((choice == 11 || choice == 17) &&
        (element_is_quantizable(info->type) || info->type == AC_TYPE_I32) && shape_count(shape) > 0)
        return add_after(self, source,
                         (ac_layer_desc){AC_LAYER_MEAN, .mean = random_mean(random, shape)});
    if ((choice == 12 || choice == 13 || choice == 21) && self->conversions++ < MOST_CONVERSIONS)
        return add_after(self, source, random_conversion_layer(random, shape));
    if (choice >= 14 && choice <= 16)
        return add_after(self, source,
                         (ac_layer_desc){AC_LAYER_SLIDING_WINDOWS,
                                         .sliding_windows = random_sliding_windows(random, shape)});
    if (choice >= 18 && choice <= 20 && shape_count(shape) > 0)
        return add_after(self, source, random_exact_reduction(random, info));
    if (choice >= 22 && choice <= 25 && element_size(info->type) == 1)
        return add_image_step(self, source);
    return add_after(self, source, random_view_layer(random, shape));
}

static void add_output(model *self, const node *source)
{
    const ac_tensor_info *info = &source->expected.info;
    ac_layer *output = add(self->graph, source->layer, OUTPUT, NULL);
    if (random_one_in(self->random, 3))
        declare(output, random_layout(self->random, info->type, info->shape, false));
    self->outputs[self->output_count++] = source;
}

static void build_model(model *self)
{
    test_random *random = self->random;
    assert_ok(ac_graph_create(NULL, &self->graph, &error));
    ac_shape shape = random_input_shape(random);
    const bool is_large = random_one_in(random, 50) && shape.rank > 0;
    shape.extents[0] *= is_large ? 200 : 1;
    self->budget = is_large ? 60000 : 1500;
    node *last = add_values(self, random_kind(random), shape);
    for (ptrdiff_t left = random_between(random, 1, is_large ? 4 : MOST_STEPS); left > 0; left--)
        last = add_random_step(self, random_one_in(random, 6)
                                         ? &self->nodes[random_below(random, self->count)]
                                         : last);
    add_output(self, last);
    for (node *each = self->nodes; each < self->nodes + self->count; each++)
        if (random_one_in(random, each->read ? 20 : 2))
            add_output(self, each);
}

static void assert_model_runs(const model *self, const ac_compile_options *options,
                              const ac_scheduler *scheduler)
{
    ac_compiled_graph *compiled = compile(self->graph, options);
    static test_tensor tensors[2 * MOST_NODES];
    void *outputs[2 * MOST_NODES];
    for (int i = 0; i < self->output_count; i++) {
        tensors[i] = tensor_create(ac_compiled_graph_output_info(compiled, (size_t)i));
        outputs[i] = tensors[i].data;
    }
    run_on_threads(compiled, self->inputs, outputs, scheduler);
    for (int i = 0; i < self->output_count; i++) {
        assert_true(tensors_match(&tensors[i], &self->outputs[i]->expected));
        assert_true(tensor_gaps_intact(&tensors[i]));
        tensor_free(&tensors[i]);
    }
    ac_compiled_graph_destroy(compiled);
}

static void folded_and_unfolded_joins_agree_with_the_oracle_on_any_threads(void **state)
{
    (void)state;
    static model self;
    FOR_EACH_ROUND (random, 500) {
        self = (model){.random = random};
        build_model(&self);
        test_scheduler pool;
        const ac_scheduler *threads =
            threaded_scheduler(&pool, (size_t)random_between(random, 1, 5));
        assert_model_runs(&self, &(ac_compile_options){.factory = &custom_factory}, threads);
        assert_model_runs(
            &self, &(ac_compile_options){.factory = &custom_factory, .unfolded = true}, threads);
        assert_model_runs(&self, &(ac_compile_options){.factory = &oracle_factory}, NULL);
        for (int i = 0; i < self.count; i++)
            tensor_free(&self.nodes[i].expected);
        ac_graph_destroy(self.graph);
    }
}

int test_random_joins(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_and_unfolded_joins_agree_with_the_oracle_on_any_threads),
    };
    return cmocka_run_group_tests_name("random joins", tests, NULL, NULL);
}
