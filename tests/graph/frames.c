#include "graph/frames.h"

#include "support/oracle_resize.h"
#include "support/oracle_yuv.h"
#include "support/random_tensors.h"

#include <math.h>
#include <stdio.h>

enum { X, Y };

static bool is_yuv(ac_frame_format format)
{
    return format >= AC_FRAME_NV12;
}

/* Where the samples of a channel lie. */
typedef struct channel_layout {
    size_t plane;
    ptrdiff_t offset, step; /* In bytes. */
    ptrdiff_t rows, columns;
} channel_layout;

static channel_layout layout_of(const ac_frame_info *info, int c)
{
    const ptrdiff_t rows = info->height;
    const ptrdiff_t columns = info->width;
    const ptrdiff_t half_rows = (rows + 1) / 2;
    const ptrdiff_t half_columns = (columns + 1) / 2;
    switch (c == 0 && is_yuv(info->format) && info->format != AC_FRAME_YUYV ? AC_FRAME_GREY
                                                                            : info->format) {
    case AC_FRAME_RGB: return (channel_layout){0, c, 3, rows, columns};
    case AC_FRAME_BGR: return (channel_layout){0, 2 - c, 3, rows, columns};
    case AC_FRAME_RGBA: return (channel_layout){0, c, 4, rows, columns};
    case AC_FRAME_BGRA: return (channel_layout){0, 2 - c, 4, rows, columns};
    case AC_FRAME_GREY: return (channel_layout){0, 0, 1, rows, columns};
    case AC_FRAME_NV12: return (channel_layout){1, c - 1, 2, half_rows, half_columns};
    case AC_FRAME_NV21: return (channel_layout){1, 2 - c, 2, half_rows, half_columns};
    case AC_FRAME_I420:
        return (channel_layout){(size_t)c, 0, info->chroma_step ? info->chroma_step : 1, half_rows,
                                half_columns};
    default:
        return c == 0 ? (channel_layout){0, 0, 2, rows, columns}
                      : (channel_layout){0, 2 * c - 1, 4, rows, half_columns};
    }
}

/* The last channel that lies in a plane. Its samples' steps make up a row that has no gap. */
static channel_layout layout_of_plane(const ac_frame_info *info, size_t plane)
{
    int c = 2;
    while (layout_of(info, c).plane != plane)
        c--;
    return layout_of(info, c);
}

test_frame random_frame(test_random *random, const ac_frame_info *info)
{
    test_frame frame = {.count = layout_of(info, 2).plane + 1};
    for (size_t p = 0; p < frame.count; p++) {
        const channel_layout layout = layout_of_plane(info, p);
        const ptrdiff_t bytes = layout.columns * layout.step;
        const ptrdiff_t unused = info->format == AC_FRAME_I420 ? layout.step - 1 : 0;
        const ac_tensor_info rows = STRIDED(AC_TYPE_U8, SHAPE(layout.rows, bytes - unused),
                                            info->pitches[p] ? info->pitches[p] : bytes, 1);
        frame.planes[p] = tensor_allocate(&rows, 0, 0xFF);
        fill_random_bits(random, &frame.planes[p]);
    }
    return frame;
}

void frame_free(test_frame *frame)
{
    for (size_t p = 0; p < frame->count; p++)
        tensor_free(&frame->planes[p]);
}

test_tensor frame_channel(const test_frame *frame, const ac_frame_info *info, int channel)
{
    const channel_layout layout = layout_of(info, channel);
    const test_tensor *plane = &frame->planes[layout.plane];
    return (test_tensor){.info = STRIDED(AC_TYPE_U8, SHAPE(layout.rows, layout.columns),
                                         plane->info.strides[0], layout.step),
                         .data = (char *)plane->data + layout.offset};
}

static ac_frame_info random_frame_info(test_random *random, ac_frame_format format, ptrdiff_t most)
{
    ac_frame_info info = {.format = format, .width = random_between(random, 1, most)};
    info.height = random_between(random, 1, most);
    if (random_one_in(random, 2)) {
        info.width += info.width % 2;
        info.height += info.height % 2;
    }
    if (format == AC_FRAME_I420)
        info.chroma_step = random_below(random, 4);
    if (is_yuv(format)) {
        info.yuv.matrix = (ac_yuv_matrix)random_below(random, 3);
        info.yuv.full_range = random_one_in(random, 2);
    }
    for (size_t p = 0; p <= layout_of(&info, 2).plane; p++) {
        const channel_layout layout = layout_of_plane(&info, p);
        const ptrdiff_t pitch = layout.columns * layout.step + random_below(random, 9);
        const bool is_given = p == 0 ? !random_one_in(random, 3) : info.pitches[0] != 0;
        info.pitches[p] = !is_given ? 0 : random_one_in(random, 2) ? pitch : -pitch;
    }
    return info;
}

static ac_tensor_info random_model(test_random *random, ptrdiff_t most)
{
    static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F32, AC_TYPE_F16,  AC_TYPE_U8,
                                    AC_TYPE_I8,  AC_TYPE_I8,  AC_TYPE_BF16, AC_TYPE_I16,
                                    AC_TYPE_I32, AC_TYPE_F64};
    const ptrdiff_t channels = random_one_in(random, 5) ? 1 : 3;
    const ptrdiff_t rows = random_between(random, 1, most);
    const ptrdiff_t columns = random_between(random, 1, most);
    const bool is_planar = random_one_in(random, 2);
    const ptrdiff_t other_end = is_planar ? columns : rows;
    const bool tells = other_end == 1 || other_end == 3 || random_one_in(random, 4);
    ac_shape shape = {.rank = random_below(random, 2), .extents = {1}};
    for (int i = 0; i < 3; i++)
        shape.extents[shape.rank++] =
            (const ptrdiff_t[]){channels, rows, columns}[(i + !is_planar) % 3];
    const ac_type type = RANDOM_PICK(random, types);
    ac_tensor_info model = random_one_in(random, 3) ? random_layout(random, type, shape, false)
                                                    : dense_info(type, shape);
    model.layout = !tells ? AC_LAYOUT_NONE : is_planar ? AC_LAYOUT_NCHW : AC_LAYOUT_NHWC;
    return model;
}

ac_image_desc random_image_desc(test_random *random, ac_frame_format format, ptrdiff_t most)
{
    ac_image_desc desc = {.frame = random_frame_info(random, format, most)};
    desc.model = random_model(random, most);
    desc.degrees = 90 * (int)random_between(random, -4, 7);
    desc.mirror = random_one_in(random, 2);
    desc.fit = (ac_fit)random_below(random, 3);
    if (desc.fit == AC_FIT_CROP && random_one_in(random, 2))
        desc.short_side = most + random_below(random, 4);
    if (desc.fit == AC_FIT_LETTERBOX)
        desc.bar_level = (uint8_t)random_below(random, 256);
    desc.filter = (ac_filter)random_between(random, AC_FILTER_NEAREST, AC_FILTER_CUBIC_ANTIALIASED);
    const ptrdiff_t channels = desc.model.shape.extents[model_channel_axis(&desc.model)];
    desc.bgr = channels == 3 && random_one_in(random, 3);
    const bool normalises = desc.model.type != AC_TYPE_I32 && !random_one_in(random, 3);
    for (ptrdiff_t c = 0; c < channels && normalises; c++) {
        desc.mean[c] = (float)(0.45 + 0.1 * random_real(random));
        desc.deviation[c] = (float)(0.25 + 0.05 * random_real(random));
    }
    if (element_is_quantizable(desc.model.type) && (normalises || desc.model.type == AC_TYPE_I8)) {
        const int32_t middle = desc.model.type == AC_TYPE_U8 ? 120 : -8;
        desc.model.quantization =
            normalises ? (ac_quantization){0.017F, middle} : (ac_quantization){1, -128};
    }
    return desc;
}

int model_channel_axis(const ac_tensor_info *model)
{
    const int last = model->shape.rank - 1;
    const ptrdiff_t extent = model->shape.extents[last];
    const bool is_packed =
        model->layout ? model->layout == AC_LAYOUT_NHWC : extent == 1 || extent == 3;
    return is_packed ? last : last - 2;
}

static int model_axis(const ac_tensor_info *model, int k)
{
    const int last = model->shape.rank - 1;
    return (model_channel_axis(model) == last ? last - 1 : last) - k;
}

static int quarter_turns(const ac_image_desc *desc)
{
    return (desc->degrees / 90 % 4 + 4) % 4;
}

picture_place oracle_picture_place(const ac_image_desc *desc)
{
    const bool lies = quarter_turns(desc) % 2;
    const int64_t frame[] = {lies ? desc->frame.height : desc->frame.width,
                             lies ? desc->frame.width : desc->frame.height};
    const int64_t model[] = {desc->model.shape.extents[model_axis(&desc->model, X)],
                             desc->model.shape.extents[model_axis(&desc->model, Y)]};
    /* The scale is `top` over the frame's extent on the axis `by`. */
    const int tighter = model[X] * frame[Y] <= model[Y] * frame[X] ? X : Y;
    const int shorter = frame[X] <= frame[Y] ? X : Y;
    const int by = desc->fit == AC_FIT_LETTERBOX ? tighter
                   : desc->short_side            ? shorter
                                                 : 1 - tighter;
    const int64_t top = desc->short_side ? desc->short_side : model[by];

    picture_place place;
    for (int k = X; k <= Y; k++) {
        const double exact = (double)(frame[k] * top) / (double)frame[by];
        const double size = desc->fit == AC_FIT_STRETCH ? (double)model[k]
                            : desc->fit == AC_FIT_CROP  ? floor(exact)
                                                        : fmax(floor(exact + 0.5), 1);
        const double half_spare = ((double)model[k] - size) / 2;
        place.size[k] = (ptrdiff_t)size;
        place.start[k] = (ptrdiff_t)(half_spare < 0 ? rint(half_spare) : floor(half_spare));
    }
    return place;
}

static void flip(test_tensor *plane, int axis)
{
    ac_tensor_info *info = &plane->info;
    plane->data = (char *)plane->data + (info->shape.extents[axis] - 1) * info->strides[axis];
    info->strides[axis] = -info->strides[axis];
}

/* A clockwise turn makes the left column, from the bottom up, the top row. */
static test_tensor upright(test_tensor plane, const ac_image_desc *desc)
{
    for (int turn = 0; turn < quarter_turns(desc); turn++) {
        flip(&plane, 0);
        const ac_tensor_info was = plane.info;
        plane.info = STRIDED(was.type, SHAPE(was.shape.extents[1], was.shape.extents[0]),
                             was.strides[1], was.strides[0]);
    }
    if (desc->mirror)
        flip(&plane, 1);
    return plane;
}

static test_tensor scaled(test_tensor plane, const ac_image_desc *desc, const picture_place *place)
{
    static const ac_resize_desc filters[] = {
        [AC_FILTER_NEAREST] = {.interpolation = AC_INTERPOLATION_NEAREST},
        [AC_FILTER_LINEAR] = {.interpolation = AC_INTERPOLATION_BILINEAR},
        [AC_FILTER_CUBIC] = {.interpolation = AC_INTERPOLATION_CUBIC},
        [AC_FILTER_AREA] = {.interpolation = AC_INTERPOLATION_AREA},
        [AC_FILTER_LINEAR_ANTIALIASED] = {.interpolation = AC_INTERPOLATION_BILINEAR,
                                          .antialias = true},
        [AC_FILTER_CUBIC_ANTIALIASED] = {.interpolation = AC_INTERPOLATION_CUBIC,
                                         .antialias = true},
    };
    ac_resize_desc resize = filters[desc->filter];
    resize.axes = AXES(0, 1);
    resize.sizes[0] = place->size[Y];
    resize.sizes[1] = place->size[X];
    const test_tensor turned = upright(plane, desc);
    return oracle_resize(&turned, &resize);
}

/* Rounded to bytes, as one plane. */
static test_tensor channel_of(const test_tensor *pixels, int c)
{
    const ptrdiff_t *extents = pixels->info.shape.extents;
    const test_tensor plane = tensor_dense(AC_TYPE_U8, SHAPE(extents[0], extents[1]));
    for (ptrdiff_t i = 0; i < extents[0] * extents[1]; i++)
        ((uint8_t *)plane.data)[i] = (uint8_t)(((const double *)pixels->data)[3 * i + c] + 0.5);
    return plane;
}

/* Replaces Y, U and V with R, G and B. */
static void convert(test_tensor *planes, const ac_yuv_desc *desc)
{
    test_tensor pixels = oracle_yuv_to_rgb(planes, desc);
    for (int c = 0; c < 3; c++) {
        tensor_free(&planes[c]);
        planes[c] = channel_of(&pixels, c);
    }
    tensor_free(&pixels);
}

/* R, G and B of the whole scaled frame. YUV is converted on the side that has fewer pixels; but
 * first if a size is odd, as chroma then overhangs the frame. */
static void make_picture(const ac_image_desc *desc, const test_frame *frame,
                         const picture_place *place, test_tensor *planes)
{
    const ac_frame_info *info = &desc->frame;
    const bool shrinks = info->width * info->height > place->size[X] * place->size[Y] &&
                         info->width % 2 == 0 && info->height % 2 == 0;
    for (int c = 0; c < 3; c++)
        planes[c] = frame_channel(frame, info, c);
    if (is_yuv(info->format) && !shrinks)
        convert(planes, &info->yuv);
    for (int c = 0; c < 3; c++) {
        const test_tensor result = scaled(planes[c], desc, place);
        tensor_free(&planes[c]);
        planes[c] = result;
    }
    if (is_yuv(info->format) && shrinks)
        convert(planes, &info->yuv);
}

/* What the model's input holds for a level, before it is rounded. */
static double stored(const ac_image_desc *desc, ptrdiff_t c, double level)
{
    const ac_type type = desc->model.type;
    const ac_quantization quantization = desc->model.quantization;
    double value = level;
    if (desc->deviation[0] != 0)
        value = (level / 255 - (double)desc->mean[c]) / (double)desc->deviation[c];
    if (quantization.scale != 0)
        value = value / (double)quantization.scale + quantization.zero_point;
    return element_is_float(type) ? value
                                  : fmin(fmax(value, element_lowest(type)), element_highest(type));
}

bool oracle_accepts_model_input(const ac_image_desc *desc, const test_frame *frame,
                                const test_tensor *output)
{
    const picture_place place = oracle_picture_place(desc);
    test_tensor rgb[3];
    make_picture(desc, frame, &place, rgb);
    const int channel_axis = model_channel_axis(&desc->model);
    const bool is_grey = desc->model.shape.extents[channel_axis] == 1;
    /* Blue has 3.3 times the error of the planes. Its own is 0.6, and direct code rounds too. */
    const double of_resize = desc->filter <= AC_FILTER_LINEAR ? 0.521 : 0.8;
    const double bound = is_yuv(desc->frame.format) ? 3.3 * of_resize + 1.1 : of_resize;
    bool right = true;
    for (tensor_cursor at = cursor_start(output); right && at.element; cursor_advance(&at)) {
        const ptrdiff_t x = at.at[model_axis(&desc->model, X)] - place.start[X];
        const ptrdiff_t y = at.at[model_axis(&desc->model, Y)] - place.start[Y];
        const ptrdiff_t c = at.at[channel_axis];
        const ptrdiff_t i = y * place.size[X] + x;
        const bool is_bar = x < 0 || x >= place.size[X] || y < 0 || y >= place.size[Y];
        const double level = is_bar    ? desc->bar_level
                             : is_grey ? 0.299 * tensor_value(&rgb[0], i) +
                                             0.587 * tensor_value(&rgb[1], i) +
                                             0.114 * tensor_value(&rgb[2], i)
                                       : tensor_value(&rgb[desc->bgr ? 2 - c : c], i);
        const double slack = is_bar ? 1e-3 : bound;
        const double actual = element_load(desc->model.type, at.element);
        right = element_rounds_from(desc->model.type, actual, stored(desc, c, level - slack),
                                    stored(desc, c, level + slack));
        if (!right)
            (void)fprintf(stderr, "channel %td of the picture's pixel (%td, %td) is %g, not %g\n",
                          c, x, y, actual, stored(desc, c, level));
    }
    for (int c = 0; c < 3; c++)
        tensor_free(&rgb[c]);
    return right;
}
