#include "operators/random_images.h"

#include "operators/resizes.h"
#include "support/assertions.h"
#include "support/oracle_resize.h"
#include "support/random_tensors.h"

#include <float.h>
#include <math.h>

/* Packed or planar, and as often tall as wide. */
static ac_shape random_picture_shape(test_random *random, ptrdiff_t budget)
{
    if (random_one_in(random, 4))
        return random_image_shape(random, budget);
    const ptrdiff_t most_channels = random_one_in(random, 5) ? budget / 12 + 1 : 4;
    const ptrdiff_t channels = random_between(random, 1, most_channels);
    const ptrdiff_t pixels = budget / channels + 1;
    const ptrdiff_t one = random_between(random, 1, (ptrdiff_t)sqrt((double)pixels));
    const ptrdiff_t other = random_between(random, 1, pixels / one);
    const bool is_tall = random_one_in(random, 3);
    const ptrdiff_t rows = is_tall ? other : one;
    const ptrdiff_t columns = is_tall ? one : other;
    return random_one_in(random, 3) ? SHAPE(channels, rows, columns)
                                    : SHAPE(rows, columns, channels);
}

/* Two axes if there are two, and mostly those that look like rows and columns. */
static ac_axes random_image_axes(test_random *random, const ac_shape *shape)
{
    const int rank = shape->rank;
    int order[AC_MAX_RANK] = {0};
    random_shuffle(random, rank, order);
    if (rank >= 3 && !random_one_in(random, 5)) {
        order[0] = shape->extents[rank - 1] <= 4 || random_one_in(random, 3) ? rank - 3 : rank - 2;
        order[1] = order[0] + 1;
    }
    ac_axes axes = {.count = rank < 2 ? 1 : 2};
    for (int i = 0; i < axes.count; i++)
        axes.at[i] = order[i] - (random_one_in(random, 4) ? rank : 0);
    return axes;
}

/* Antialiased linear that does not shrink is plain linear, and so is an area that halves. */
static bool is_plain_linear(const ac_shape *input, const ac_resize_desc *desc)
{
    const ac_shape output = oracle_resized_shape(input, desc);
    bool is_plain = desc->interpolation != AC_INTERPOLATION_CUBIC;
    for (int a = 0; a < input->rank; a++) {
        const ptrdiff_t n = input->extents[a];
        const ptrdiff_t m = output.extents[a];
        is_plain = is_plain && (desc->antialias ? m >= n : m == n || 2 * m == n);
    }
    return is_plain;
}

ac_resize_desc random_filter(test_random *random, const ac_shape *shape, ptrdiff_t budget)
{
    static const ac_resize_desc filters[] = {
        {.interpolation = AC_INTERPOLATION_CUBIC},
        {.interpolation = AC_INTERPOLATION_AREA},
        {.interpolation = AC_INTERPOLATION_BILINEAR, .antialias = true},
        {.interpolation = AC_INTERPOLATION_CUBIC, .antialias = true},
    };
    static const float coefficients[] = {-0.5F, -0.75F, -1, -2, -FLT_MIN, -0.3F};
    ac_resize_desc desc = RANDOM_PICK(random, filters);
    desc.axes = random_image_axes(random, shape);
    if (desc.axes.count == 2 && random_one_in(random, 5))
        desc.axes = AXES(desc.axes.at[random_below(random, 2)]);
    if (desc.interpolation != AC_INTERPOLATION_AREA && random_one_in(random, 2))
        desc.grid = (ac_resize_grid)random_below(random, 3);
    if (desc.interpolation == AC_INTERPOLATION_CUBIC && random_one_in(random, 3))
        desc.cubic_a = RANDOM_PICK(random, coefficients);
    choose_random_sizes(random, shape, budget, &desc);
    if (is_plain_linear(shape, &desc))
        desc.interpolation = AC_INTERPOLATION_CUBIC;
    return desc;
}

ac_yuv_desc random_yuv(test_random *random)
{
    const int coding = random_below(random, 6);
    return (ac_yuv_desc){(ac_yuv_matrix)(coding / 2), coding % 2};
}

ac_shape random_chroma_shape(test_random *random, const ac_shape *luma)
{
    ac_shape shape = *luma;
    for (int axis = 0; axis < shape.rank; axis++)
        if (!random_one_in(random, 3))
            shape.extents[axis] = (shape.extents[axis] + 1) / 2;
    return shape;
}

/* Gives `count` planes one block, in which they start at `offsets`. */
static void share_block(test_tensor *planes, const ptrdiff_t *offsets, size_t count)
{
    size_t size = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t end = (size_t)offsets[k] + ac_tensor_bytes(&planes[k].info);
        size = end > size ? end : size;
    }
    planes[0].block = allocate_or_exit(size, 1);
    planes[0].block_size = size;
    for (size_t k = 0; k < count; k++)
        planes[k].data = planes[0].block + offsets[k];
}

image_call random_yuv_frame(test_random *random, yuv_layout layout, ptrdiff_t rows,
                            ptrdiff_t columns, ptrdiff_t gap)
{
    static const struct {
        ptrdiff_t down, across; /* The pixels that one sample of chroma serves. */
        ptrdiff_t luma_step, chroma_step;
        size_t apart;         /* The planes, from Y on, that have a buffer to themselves. */
        ptrdiff_t offsets[3]; /* Of the others, in the one that they share. */
    } layouts[] = {
        [NV12] = {2, 2, 1, 2, 1, {0, 1}},    [NV21] = {2, 2, 1, 2, 1, {1, 0}},
        [NV16] = {1, 2, 1, 2, 1, {0, 1}},    [NV24] = {1, 1, 1, 2, 1, {0, 1}},
        [I420] = {2, 2, 1, 1, 3, {0}},       [I422] = {1, 2, 1, 1, 3, {0}},
        [I444] = {1, 1, 1, 1, 3, {0}},       [YUYV] = {1, 2, 2, 4, 0, {0, 1, 3}},
        [UYVY] = {1, 2, 2, 4, 0, {1, 0, 2}}, [ANDROID] = {2, 2, 1, 2, 3, {0}},
    };
    const size_t apart = layouts[layout].apart;
    const ptrdiff_t step = layouts[layout].chroma_step;
    const ac_shape chroma =
        SHAPE((rows - 1) / layouts[layout].down + 1, (columns - 1) / layouts[layout].across + 1);
    const ptrdiff_t pitch = chroma.extents[1] * step + gap;
    test_tensor planes[] = {
        {.info = STRIDED(AC_TYPE_U8, SHAPE(rows, columns), apart ? columns + gap : pitch,
                         layouts[layout].luma_step)},
        {.info = STRIDED(AC_TYPE_U8, chroma, pitch, step)},
        {.info = STRIDED(AC_TYPE_U8, chroma, pitch, step)},
    };
    for (size_t k = 0; k < apart; k++)
        planes[k] = image_input(planes[k].info);
    if (apart < 3)
        share_block(planes + apart, layouts[layout].offsets, 3 - apart);
    for (size_t k = 0; k < 3; k++)
        fill_random_bits(random, &planes[k]);
    return yuv_call(planes[0], planes[1], planes[2], random_yuv(random));
}

static test_tensor random_plane(test_random *random, ac_type type, ac_shape shape)
{
    return image_noise(random, random_layout(random, type, shape, true));
}

static image_call random_yuv_call(test_random *random, ptrdiff_t budget)
{
    if (random_one_in(random, 2)) {
        const ptrdiff_t rows = random_between(random, 1, budget < 3000 ? 5 : 40);
        const ptrdiff_t columns = random_between(random, 1, budget / 3 / rows + 1);
        const ptrdiff_t gap = random_one_in(random, 2) ? 0 : random_below(random, 20);
        return random_yuv_frame(random, (yuv_layout)random_below(random, YUV_LAYOUTS), rows,
                                columns, gap);
    }
    ac_shape luma = random_shape(random, budget / 3 + 1);
    luma.rank -= luma.rank == AC_MAX_RANK;
    const ac_shape chroma = random_chroma_shape(random, &luma);
    const test_tensor y = random_plane(random, AC_TYPE_U8, luma);
    const test_tensor u = random_plane(random, AC_TYPE_U8, chroma);
    const test_tensor v = random_plane(random, AC_TYPE_U8, chroma);
    return yuv_call(y, u, v, random_yuv(random));
}

/* The extent of the input along x, which is 0, or y. */
static ptrdiff_t warped_extent(const ac_shape *input, const ac_warp_desc *desc, int k)
{
    return input
        ->extents[desc->axes.count ? (desc->axes.at[1 - k] + input->rank) % input->rank : 1 - k];
}

/* The first two columns of a matrix, whose steps are about `step` pixels. */
static ac_affine random_linear_map(test_random *random, double step)
{
    const double angle = 3.2 * random_real(random);
    const float cosine = (float)(step * cos(angle));
    const float sine = (float)(step * sin(angle));
    const float other = (float)(step * (0.8 + random_real(random)));
    switch (random_below(random, 10)) {
    case 0: return (ac_affine){{{1, 0}, {0, 1}}};
    case 1: return (ac_affine){{{0, other}, {sine, 0}}};
    case 2: return (ac_affine){{{cosine, other}, {0, sine}}};
    case 3: return (ac_affine){{{cosine, sine}, {2 * cosine, 2 * sine}}};
    case 4:
    case 5:
    case 6: return (ac_affine){{{cosine, -sine}, {sine, cosine}}};
    default: return (ac_affine){{{other, 0}, {0, fabsf(cosine)}}};
    }
}

/* It mostly takes the middle of the output to somewhere in the input. */
static ac_affine random_matrix(test_random *random, const ac_shape *input, const ac_warp_desc *desc)
{
    static const double zooms[] = {0.01, 0.3, 0.6, 1, 1, 1, 2, 30};
    static const float wild[] = {NAN,     INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e20F, -3e9F,
                                 0x1p31F, 0x1p23F,  -65536,    32768,   1e-40F,   -0.0F, 0};
    const double fit = fmin((double)warped_extent(input, desc, 0) / (double)(desc->sizes[1] + 1),
                            (double)warped_extent(input, desc, 1) / (double)(desc->sizes[0] + 1));
    const double unit = random_one_in(random, 3) ? 1 : fit;
    ac_affine m = random_linear_map(random, unit * RANDOM_PICK(random, zooms));
    const float grid = random_one_in(random, 4) ? (float)(1 << random_below(random, 5)) : 0;
    for (int k = 0; k < 2; k++) {
        const double spread = random_one_in(random, 3) ? 0.7 : 0.1;
        const double middle =
            (0.5 + spread * random_real(random)) * (double)(warped_extent(input, desc, k) - 1);
        m.at[k][2] = (float)(middle - (double)m.at[k][0] * (double)(desc->sizes[1] - 1) / 2 -
                             (double)m.at[k][1] * (double)(desc->sizes[0] - 1) / 2);
        for (int i = 0; i < 3 && grid > 0; i++)
            m.at[k][i] = roundf(m.at[k][i] * grid) / grid;
    }
    for (int left = random_one_in(random, 6) ? 1 + random_below(random, 3) : 0; left > 0; left--) {
        const int entry = random_below(random, 6);
        m.at[entry / 3][entry % 3] = RANDOM_PICK(random, wild);
    }
    return m;
}

ac_warp_desc random_warp(test_random *random, const ac_tensor_info *input, ptrdiff_t budget)
{
    ac_warp_desc desc = {.axes = random_image_axes(random, &input->shape)};
    if (desc.axes.at[0] == 0 && desc.axes.at[1] == 1 && random_one_in(random, 2))
        desc.axes = (ac_axes){0};
    desc.interpolation =
        random_one_in(random, 4) ? AC_INTERPOLATION_NEAREST : AC_INTERPOLATION_BILINEAR;
    desc.repeats_edge = random_one_in(random, 2);
    if (!desc.repeats_edge && !random_one_in(random, 3))
        desc.value = (float)(random_below(random, 256) - (input->type == AC_TYPE_U8 ? 0 : 128));
    const ptrdiff_t pixels =
        warped_extent(&input->shape, &desc, 0) * warped_extent(&input->shape, &desc, 1);
    if (pixels > 0) {
        const ptrdiff_t channels = shape_count(&input->shape) / pixels;
        const ptrdiff_t most = budget / (channels > 0 ? channels : budget) + 1;
        desc.sizes[0] = random_between(random, 1, (ptrdiff_t)sqrt((double)most));
        desc.sizes[1] = random_between(random, 1, most / (ptrdiff_t)desc.sizes[0]);
    }
    desc.matrix = random_matrix(random, &input->shape, &desc);
    return desc;
}

test_tensor random_matrices(test_random *random, const ac_shape *input, const ac_warp_desc *desc)
{
    ac_shape shape = {0};
    if (input->rank < AC_MAX_RANK && !random_one_in(random, 4))
        shape.extents[shape.rank++] = random_one_in(random, 40) ? 0 : 1 + random_below(random, 3);
    shape.extents[shape.rank++] = 2;
    shape.extents[shape.rank++] = 3;
    const test_tensor matrices = image_input(random_layout(random, AC_TYPE_F32, shape, true));
    for (ptrdiff_t first = 0; first < shape_count(&shape); first += 6) {
        const ac_affine m = random_matrix(random, input, desc);
        for (int i = 0; i < 6; i++)
            memcpy(tensor_element(&matrices, first + i), &m.at[i / 3][i % 3], sizeof(float));
    }
    return matrices;
}

/* A float may have a few elements that are not finite. */
static test_tensor random_picture(test_random *random, ac_type type, ac_shape shape)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY};
    test_tensor picture = random_plane(random, type, shape);
    picture.info.quantization = random_quantization(random, type);
    const ptrdiff_t count = shape_count(&shape);
    for (bool more = element_is_float(type) && count > 0 && random_one_in(random, 4); more;
         more = random_one_in(random, 2)) {
        void *element = tensor_element(&picture, random_between(random, 0, count - 1));
        element_store(type, element, RANDOM_PICK(random, specials));
    }
    return picture;
}

image_call random_image_call(test_random *random, ac_layer_type type, ptrdiff_t budget)
{
    static const ac_type types[] = {AC_TYPE_U8,  AC_TYPE_U8,  AC_TYPE_I8,
                                    AC_TYPE_F16, AC_TYPE_F32, AC_TYPE_U16};
    if (type == AC_LAYER_YUV_TO_RGB)
        return random_yuv_call(random, budget);
    ac_shape shape = random_picture_shape(random, budget);
    if (type == AC_LAYER_RESIZE) {
        const test_tensor input = random_picture(random, RANDOM_PICK(random, types), shape);
        return resize_call(input, random_filter(random, &shape, budget));
    }
    if (shape.rank == 1)
        shape.extents[shape.rank++] = 1;
    const test_tensor input =
        random_picture(random, types[random_below(random, COUNT_OF(types) - 1)], shape);
    const bool takes_matrices = random_one_in(random, 3);
    ac_warp_desc desc = random_warp(random, &input.info, takes_matrices ? budget / 2 : budget);
    if (!takes_matrices)
        return warp_call(input, desc);
    desc.matrix = (ac_affine){0};
    return warp_call_with(input, random_matrices(random, &shape, &desc), desc);
}

image_call random_unread_call(test_random *random, ac_layer_type type, ptrdiff_t budget)
{
    static const ac_type types[] = {AC_TYPE_U8, AC_TYPE_F16, AC_TYPE_F32};
    ac_shape shape = random_picture_shape(random, budget);
    if (shape.rank == 1 || shape.rank == AC_MAX_RANK)
        shape = SHAPE(shape.extents[0], 3);
    const ac_type element = type == AC_LAYER_YUV_TO_RGB ? AC_TYPE_U8 : RANDOM_PICK(random, types);
    const test_tensor input = {.info = random_layout(random, element, shape, true)};
    if (type == AC_LAYER_RESIZE)
        return resize_call(input, random_filter(random, &shape, budget));
    if (type == AC_LAYER_WARP)
        return warp_call(input, random_warp(random, &input.info, budget));
    const ac_shape chroma = random_chroma_shape(random, &shape);
    const test_tensor u = {.info = random_layout(random, element, chroma, true)};
    const test_tensor v = {.info = random_layout(random, element, chroma, true)};
    return yuv_call(input, u, random_one_in(random, 2) ? u : v, random_yuv(random));
}

ac_tensor_info random_image_output(test_random *random, const image_call *call)
{
    ac_tensor_info info;
    assert_ok(image_infer(call, &info, &error));
    const int last = info.shape.rank - 1;
    ac_shape room = info.shape;
    ac_tensor_info layout = info;
    switch (random_below(random, 5)) {
    case 0: break;
    case 1: /* As RGB is in RGBA. */
        room.extents[last]++;
        layout = dense_info(info.type, room);
        break;
    case 2: /* Planes. */
        room.extents[last] = 1;
        layout = dense_info(info.type, room);
        layout.strides[last] = (ptrdiff_t)ac_tensor_bytes(&layout);
        break;
    default: layout = random_layout(random, info.type, info.shape, false); break;
    }
    memcpy(info.strides, layout.strides, sizeof info.strides);
    if (random_one_in(random, 4))
        info.strides[last] = -info.strides[last];
    return info;
}
