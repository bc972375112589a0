/* Builds a graph from the bytes, sound or not. A failure must come with a message, and a graph that
 * compiles must run, inside buffers of exactly its size, to the same bytes folded as unfolded. */
#include <arm_compute/ac.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_LAYERS = 16, MOST_BYTES = 1 << 14 };

typedef struct reader {
    const uint8_t *data;
    size_t size;
} reader;

static void require(bool condition)
{
    if (!condition)
        abort();
}

static int next_byte(reader *bytes)
{
    if (bytes->size == 0)
        return 0;
    bytes->size--;
    return *bytes->data++;
}

/* Mostly 0 to 7, so that most graphs are sound; then -8 to 23; seldom near a limit. */
static ptrdiff_t next_number(reader *bytes)
{
    static const ptrdiff_t limits[] = {PTRDIFF_MIN, PTRDIFF_MAX, PTRDIFF_MAX / 2 + 1, INT32_MAX};
    const int byte = next_byte(bytes);
    if (byte >= 252)
        return limits[byte - 252];
    return byte < 160 ? byte % 8 : byte % 32 - 8;
}

static ac_shape next_shape(reader *bytes)
{
    ac_shape shape = {(next_byte(bytes) + 1) % (AC_MAX_RANK + 3) - 1, {0}};
    for (int axis = 0; axis < shape.rank && axis < AC_MAX_RANK; axis++)
        shape.extents[axis] = next_number(bytes);
    return shape;
}

static ac_axes next_axes(reader *bytes)
{
    const ac_shape numbers = next_shape(bytes);
    ac_axes axes = {numbers.rank, {0}};
    for (int i = 0; i < AC_MAX_RANK; i++)
        axes.at[i] = numbers.extents[i];
    return axes;
}

static ac_strided_slice_desc next_slice(reader *bytes)
{
    ac_strided_slice_desc slice = {.count = next_byte(bytes) % (AC_MAX_RANK + 2)};
    for (int i = 0; i < slice.count; i++) {
        const uint32_t flags = (uint32_t)next_byte(bytes);
        slice.begin[i] = next_number(bytes);
        slice.end[i] = next_number(bytes);
        slice.strides[i] = next_number(bytes);
        slice.begin_mask |= (flags & 1) << i;
        slice.end_mask |= (flags >> 1 & 1) << i;
        slice.ellipsis_mask |= (uint32_t)(flags >> 4 == 13) << i;
        slice.new_axis_mask |= (uint32_t)(flags >> 4 == 14) << i;
        slice.shrink_axis_mask |= (uint32_t)(flags >> 4 == 15) << i;
    }
    return slice;
}

static ac_convert_desc next_conversion(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_convert_desc desc = {
        .type = (ac_type)(flags % 16), .toward_zero = flags & 16, .wrap = flags & 32};
    ac_channel_values *const constants[] = {&desc.input_scale,  &desc.input_zero_point,
                                            &desc.offset,       &desc.scale,
                                            &desc.output_scale, &desc.output_zero_point};
    for (int given = flags / 64; given > 0; given--) {
        const int choice = next_byte(bytes);
        ac_channel_values *constant = constants[choice % 6];
        desc.axis = choice / 6 % 4 - 1;
        constant->count = next_number(bytes);
        if (choice >= 192)
            constant->table = (ac_type)(next_byte(bytes) % 16);
        for (int c = 0; c < constant->count && c < AC_MAX_LISTED_CHANNELS && !constant->table; c++)
            constant->at[c] = (float)next_number(bytes);
    }
    return desc;
}

static ac_pad_desc next_pad(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_pad_desc desc = {
        .count = flags % 8, .mode = (ac_pad_mode)(flags / 8 % 6), .has_value = flags >= 192};
    for (int axis = 0; axis < desc.count; axis++) {
        desc.before[axis] = next_number(bytes);
        desc.after[axis] = next_number(bytes);
    }
    if (desc.has_value) {
        const ac_type type = (ac_type)(AC_TYPE_BOOL + next_byte(bytes) % AC_TYPE_F64);
        const int64_t bits = next_number(bytes);
        memcpy(ac_element_member(&desc.value, type), &bits, ac_type_size(type));
    }
    return desc;
}

static ac_tile_desc next_tile(reader *bytes)
{
    const ac_axes repeats = next_axes(bytes);
    ac_tile_desc desc = {.count = repeats.count, .each_element = next_byte(bytes) & 1};
    memcpy(desc.repeats, repeats.at, sizeof desc.repeats);
    return desc;
}

static ac_depth_space_desc next_regrouping(reader *bytes)
{
    const int flags = next_byte(bytes);
    return (ac_depth_space_desc){.block = next_number(bytes),
                                 .layout = flags & 1 ? AC_LAYOUT_NCHW : AC_LAYOUT_NHWC,
                                 .order = (ac_depth_order)(flags / 2 % 2)};
}

static ac_reduce_desc next_reduction(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_reduce_desc desc = {.reduction = (ac_reduction)(next_byte(bytes) % 10),
                           .keep_dims = flags & 1,
                           .empty_means_none = flags & 2,
                           .unbiased = flags / 4 % 8 == 1,
                           .last_index = flags / 4 % 8 == 2};
    desc.axes = next_axes(bytes);
    desc.type = flags >= 192 ? (ac_type)(next_byte(bytes) % 16) : AC_TYPE_UNKNOWN;
    return desc;
}

static ac_sliding_windows_desc next_windows(reader *bytes)
{
    ac_sliding_windows_desc desc = {.axes = next_axes(bytes)};
    for (int i = 0; i < desc.axes.count && i < AC_MAX_RANK; i++) {
        desc.sizes[i] = next_number(bytes);
        desc.steps[i] = next_number(bytes);
        desc.dilations[i] = next_number(bytes);
    }
    return desc;
}

static ac_scalar_desc next_scalar(reader *bytes)
{
    ac_scalar_desc desc = {.type = (ac_type)(AC_TYPE_BOOL + next_byte(bytes) % AC_TYPE_F64)};
    const int64_t bits = next_number(bytes);
    memcpy(ac_element_member(&desc.value, desc.type), &bits, ac_type_size(desc.type));
    return desc;
}

static ac_unary_desc next_unary(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_unary_desc desc = {.function = (ac_unary_function)(flags % 24)};
    if (flags >= 192) {
        *(flags & 32 ? &desc.alpha : &desc.max) = (float)next_number(bytes);
        desc.quantization.scale = (float)next_number(bytes);
    }
    return desc;
}

static ac_rowwise_desc next_rowwise(reader *bytes)
{
    const int flags = next_byte(bytes);
    return (ac_rowwise_desc){.function = (ac_rowwise_function)(flags % 7),
                             .axes = next_axes(bytes),
                             .eps = flags >= 192 ? 0.5F : 0,
                             .safe = flags / 32 == 5};
}

static ac_top_k_desc next_top_k(reader *bytes)
{
    const int flags = next_byte(bytes);
    return (ac_top_k_desc){.axis = flags % 8 - 4,
                           .k = next_number(bytes),
                           .smallest = flags & 8,
                           .indices = flags & 16,
                           .index_type = flags >= 192 ? AC_TYPE_I32 : AC_TYPE_UNKNOWN};
}

static void copy_first_input(void *width, const void *const *inputs, void *output, size_t count)
{
    memcpy(output, inputs[0], count * *(const size_t *)width);
}

static ac_map_desc next_map(reader *bytes)
{
    static size_t widths[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    ac_map_desc desc = {.function = copy_first_input};
    for (int k = next_byte(bytes) % AC_MAX_MAP_INPUTS; k >= 0; k--)
        desc.input_types[k] = (ac_type)(next_byte(bytes) % 16);
    desc.context = &widths[ac_type_size(desc.input_types[0])];
    return desc;
}

static ac_resize_desc next_resize(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_resize_desc desc = {.axes = next_axes(bytes),
                           .interpolation = (ac_interpolation)(flags % 4),
                           .grid = (ac_resize_grid)(flags / 4 % 4),
                           .antialias = flags & 16};
    for (int i = 0; i < desc.axes.count && i < AC_MAX_RESIZED_AXES; i++) {
        if (flags >= 192)
            desc.scales[i] = (float)next_number(bytes) / 4;
        else
            desc.sizes[i] = next_number(bytes);
    }
    return desc;
}

static ac_warp_desc next_warp(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_warp_desc desc = {.axes = next_axes(bytes),
                         .interpolation = (ac_interpolation)(flags & 1),
                         .takes_matrices = flags & 2,
                         .repeats_edge = flags & 4,
                         .value = flags >= 192 ? 114 : 0};
    for (int i = 0; i < 2; i++)
        desc.sizes[i] = next_number(bytes);
    for (int i = 0; i < 6 && !desc.takes_matrices; i++)
        desc.matrix.at[i / 3][i % 3] = (float)next_number(bytes) / 3;
    return desc;
}

/* Constants lie in the middle of this, so that strides of either sign stay inside. */
static uint64_t constants[2 * MOST_BYTES / sizeof(uint64_t) + 1];

static ac_layer_desc next_desc(reader *bytes)
{
    const int type = next_byte(bytes) % 40; /* The spare values are more joins. */
    ac_layer_desc desc = {.type = type <= AC_LAYER_WARP ? (ac_layer_type)type
                                  : type % 2            ? AC_LAYER_CONCAT
                                                        : AC_LAYER_BINARY};
    switch (desc.type) {
    case AC_LAYER_SCALAR: desc.scalar = next_scalar(bytes); break;
    case AC_LAYER_UNARY: desc.unary = next_unary(bytes); break;
    case AC_LAYER_BINARY:
        desc.binary = (ac_binary_desc){.function = (ac_binary_function)(next_byte(bytes) % 14)};
        break;
    case AC_LAYER_ROWWISE: desc.rowwise = next_rowwise(bytes); break;
    case AC_LAYER_TOP_K: desc.top_k = next_top_k(bytes); break;
    case AC_LAYER_MAP: desc.map = next_map(bytes); break;
    case AC_LAYER_RESIZE: desc.resize = next_resize(bytes); break;
    case AC_LAYER_YUV_TO_RGB:
        desc.yuv_to_rgb = (ac_yuv_desc){.matrix = (ac_yuv_matrix)(next_byte(bytes) % 4)};
        break;
    case AC_LAYER_WARP: desc.warp = next_warp(bytes); break;
    case AC_LAYER_CONSTANT:
        desc.constant = (ac_constant_desc){.data = constants + MOST_BYTES / sizeof *constants};
        break;
    case AC_LAYER_CONCAT:
        desc.concat = (ac_concat_desc){.input_count = (size_t)next_byte(bytes) % 6};
        desc.concat.axis = (int)(next_number(bytes) % 16) - 1;
        break;
    case AC_LAYER_PAD: desc.pad = next_pad(bytes); break;
    case AC_LAYER_BROADCAST:
        desc.broadcast = (ac_broadcast_desc){.shape = next_shape(bytes)};
        break;
    case AC_LAYER_TILE: desc.tile = next_tile(bytes); break;
    case AC_LAYER_GATHER: desc.gather = (ac_gather_desc){.axis = (int)next_number(bytes)}; break;
    case AC_LAYER_DEPTH_TO_SPACE: desc.depth_to_space = next_regrouping(bytes); break;
    case AC_LAYER_SPACE_TO_DEPTH: desc.space_to_depth = next_regrouping(bytes); break;
    case AC_LAYER_CUSTOM:
        desc.custom = (ac_custom_desc){.input_count = (size_t)next_byte(bytes) % 3};
        break;
    case AC_LAYER_TRANSPOSE: desc.transpose = (ac_permute_desc){.order = next_axes(bytes)}; break;
    case AC_LAYER_INVERSE_PERMUTE:
        desc.inverse_permute = (ac_permute_desc){.order = next_axes(bytes)};
        break;
    case AC_LAYER_STRIDED_SLICE: desc.strided_slice = next_slice(bytes); break;
    case AC_LAYER_UNSQUEEZE: desc.unsqueeze = (ac_unsqueeze_desc){.axes = next_axes(bytes)}; break;
    case AC_LAYER_SQUEEZE: desc.squeeze = (ac_squeeze_desc){.axes = next_axes(bytes)}; break;
    case AC_LAYER_RESHAPE:
        desc.reshape = (ac_reshape_desc){.shape = next_shape(bytes)};
        desc.reshape.zero_copies_extent = next_byte(bytes) & 1;
        break;
    case AC_LAYER_CONVERT: desc.convert = next_conversion(bytes); break;
    case AC_LAYER_REDUCE: desc.reduce = next_reduction(bytes); break;
    case AC_LAYER_SLIDING_WINDOWS: desc.sliding_windows = next_windows(bytes); break;
    case AC_LAYER_MEAN:
        desc.mean = (ac_mean_desc){.axes = next_axes(bytes)};
        desc.mean.keep_dims = next_byte(bytes) & 1;
        desc.mean.empty_means_none = next_byte(bytes) & 1;
        break;
    default: break;
    }
    return desc;
}

static ac_tensor_info next_info(reader *bytes)
{
    const int flags = next_byte(bytes);
    ac_tensor_info info = {.shape = next_shape(bytes), .type = (ac_type)(flags % 16)};
    if (flags & 16 || ac_tensor_info_dense(info.type, &info.shape, &info, NULL) != AC_OK)
        for (int axis = 0; axis < info.shape.rank && axis < AC_MAX_RANK; axis++)
            info.strides[axis] = (ptrdiff_t)((size_t)next_number(bytes) << next_byte(bytes) % 8);
    if (flags & 32) {
        info.quantization.scale = (float)next_number(bytes) / 4;
        info.quantization.zero_point = next_byte(bytes) - 8;
    }
    return info;
}

/* Whether the call succeeded. `error` must have been empty, and is left so. */
static bool succeeded(ac_status status, ac_error *error)
{
    require((status == AC_OK) == (error->message[0] == '\0'));
    error->message[0] = '\0';
    return status == AC_OK;
}

/* An input, then layers that each read the one before unless the bytes say otherwise, then an
 * output. */
static void build(ac_graph *graph, reader *bytes)
{
    ac_error error = {{0}};
    ac_layer *previous = NULL;
    for (bool last = false; !last;) {
        last = previous && (bytes->size == 0 || ac_graph_layer_count(graph) == MOST_LAYERS - 1);
        const int flags = next_byte(bytes);
        const ac_layer_desc desc = !previous ? (ac_layer_desc){.type = AC_LAYER_INPUT}
                                   : last    ? (ac_layer_desc){.type = AC_LAYER_OUTPUT}
                                             : next_desc(bytes);
        const char name[] = {(char)flags, '\0'};
        ac_layer *layer = NULL;
        if (!succeeded(ac_graph_add_layer(graph, &desc, name, &layer, &error), &error))
            continue;
        if (desc.type == AC_LAYER_INPUT || desc.type == AC_LAYER_CONSTANT || flags % 8 == 7) {
            const ac_tensor_info info = next_info(bytes);
            succeeded(ac_layer_declare(layer, &info, &error), &error);
        }
        succeeded(ac_layer_connect(previous, layer, 0, &error), &error);
        for (size_t slot = 1; slot < ac_layer_input_count(layer); slot++) {
            const size_t back = (size_t)next_byte(bytes) % MOST_LAYERS;
            ac_layer *source = ac_graph_layer(graph, ac_layer_index(layer) - 1 - back);
            succeeded(ac_layer_connect(source, layer, slot, &error), &error);
        }
        if (flags >= 192) {
            const size_t ends = (size_t)next_byte(bytes);
            succeeded(ac_layer_connect(ac_graph_layer(graph, ends % MOST_LAYERS),
                                       ac_graph_layer(graph, ends / MOST_LAYERS), 0, &error),
                      &error);
        }
        if (desc.type != AC_LAYER_OUTPUT)
            previous = layer;
    }
}

/* Float sums depend on their order, and linear resizes, which an area may be, on their strides.
 * Only other graphs have one right answer. */
static bool has_one_answer(const ac_graph *graph)
{
    for (size_t i = 0; i < ac_graph_layer_count(graph); i++) {
        const ac_layer *layer = ac_graph_layer(graph, i);
        const ac_layer_type kind = ac_layer_descriptor(layer)->type;
        if ((kind == AC_LAYER_MEAN || kind == AC_LAYER_REDUCE) &&
            ac_layer_inferred_info(layer)->type >= AC_TYPE_F16)
            return false;
        const ac_resize_desc *resize = &ac_layer_descriptor(layer)->resize;
        if (kind == AC_LAYER_RESIZE && (resize->interpolation == AC_INTERPOLATION_BILINEAR ||
                                        resize->interpolation == AC_INTERPOLATION_AREA))
            return false;
    }
    return true;
}

static bool is_small(const ac_graph *graph)
{
    for (size_t i = 0; i < ac_graph_layer_count(graph); i++) {
        const ac_tensor_info *info = ac_layer_inferred_info(ac_graph_layer(graph, i));
        if (ac_tensor_bytes(info) > MOST_BYTES || ac_shape_elements(&info->shape) > MOST_BYTES)
            return false;
    }
    return true;
}

typedef struct buffers {
    size_t count;
    size_t sizes[MOST_LAYERS];
    uint8_t *blocks[MOST_LAYERS];
    void *pointers[MOST_LAYERS];
} buffers;

typedef const ac_tensor_info *info_getter(const ac_compiled_graph *compiled, size_t index);

static buffers allocate(const ac_compiled_graph *compiled, info_getter *info_of)
{
    buffers all = {0};
    for (const ac_tensor_info *info; (info = info_of(compiled, all.count)); all.count++) {
        const size_t size = ac_tensor_bytes(info);
        if (size == 0)
            continue;
        uint8_t *block = malloc(size);
        for (size_t i = 0; i < size; i++)
            block[i] = (uint8_t)(i * 37 + i / 251);
        all.sizes[all.count] = size;
        all.blocks[all.count] = block;
        for (int axis = 0; axis < info->shape.rank; axis++)
            if (info->strides[axis] < 0)
                block -= (info->shape.extents[axis] - 1) * info->strides[axis];
        all.pointers[all.count] = block;
    }
    return all;
}

static void release(const buffers *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->blocks[i]);
}

/* False if a gather met a bad index, which is the only way to fail. */
static bool run(const ac_compiled_graph *compiled, const buffers *outputs)
{
    const buffers inputs = allocate(compiled, ac_compiled_graph_input_info);
    const size_t size = ac_compiled_graph_workspace_size(compiled);
    void *workspace = size ? malloc(size) : NULL;
    ac_error error = {{0}};
    const bool ran =
        ac_compiled_graph_run(compiled, (const void *const *)inputs.pointers, outputs->pointers,
                              workspace, size, NULL, &error) == AC_OK;
    require(ran || strstr(error.message, "out of range for an axis"));
    free(workspace);
    release(&inputs);
    return ran;
}

static bool is_nan(ac_type type, const uint8_t *element)
{
    const size_t width = ac_type_size(type);
    const uint64_t infinity = type == AC_TYPE_F16    ? 0x7c00
                              : type == AC_TYPE_BF16 ? 0x7f80
                              : type == AC_TYPE_F32  ? 0x7f800000
                                                     : UINT64_C(0x7ff) << 52;
    uint64_t bits = 0;
    memcpy(&bits, element, width);
    return type >= AC_TYPE_F16 && (bits & ~(UINT64_C(1) << (8 * width - 1))) > infinity;
}

/* NaN payloads aside. */
static bool are_same(ac_type type, const uint8_t *a, const uint8_t *b, size_t size)
{
    const size_t width = ac_type_size(type);
    for (size_t i = 0; i < size; i += width)
        if (memcmp(a + i, b + i, width) != 0 && !(is_nan(type, a + i) && is_nan(type, b + i)))
            return false;
    return true;
}

static void compare(const ac_compiled_graph *folded, const ac_compiled_graph *unfolded, bool exact)
{
    const buffers a = allocate(folded, ac_compiled_graph_output_info);
    const buffers b = allocate(unfolded, ac_compiled_graph_output_info);
    const bool ran_folded = run(folded, &a);
    const bool ran = run(unfolded, &b) && ran_folded;
    for (size_t i = 0; ran && exact && i < a.count; i++)
        require(are_same(ac_compiled_graph_output_info(folded, i)->type, a.blocks[i], b.blocks[i],
                         a.sizes[i]));
    release(&a);
    release(&b);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ac_graph *graph = NULL;
    require(ac_graph_create(NULL, &graph, NULL) == AC_OK);
    build(graph, &(reader){data, size});

    char text[256];
    ac_error error = {{0}};
    ac_compiled_graph *folded = NULL;
    ac_compiled_graph *unfolded = NULL;
    const ac_compile_options unfold = {.unfolded = true};
    succeeded(ac_graph_validate(graph, AC_VALIDATE_ONLY, &error), &error);
    if (succeeded(ac_graph_compile(graph, NULL, &folded, &error), &error)) {
        ac_compiled_graph_describe(folded, text, sizeof text);
        if (succeeded(ac_graph_compile(graph, &unfold, &unfolded, &error), &error) &&
            is_small(graph))
            compare(folded, unfolded, has_one_answer(graph));
    }
    ac_graph_to_dot(graph, text, sizeof text);
    ac_compiled_graph_destroy(unfolded);
    ac_compiled_graph_destroy(folded);
    ac_graph_destroy(graph);
    return 0;
}
