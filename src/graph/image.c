/* The chain of layers from a frame to a model's input:
 *
 *     RGB, or YUV that grows     [to RGB] -> turn -> resize -> crop -> bars -> normalise -> layout
 *     YUV that shrinks           turn -> resize -> crop, for each plane -> to RGB -> bars -> ... */
#include <arm_compute/builder.h>
#include <arm_compute/image.h>

#include "core/arithmetic.h"
#include "core/checks.h"
#include "core/error.h"
#include "core/sized.h"
#include "core/text.h"
#include "core/type_traits.h"

enum { ROWS, COLUMNS, CHANNELS };
enum { MOST_PIXELS = 1 << 22 }; /* On any side, so that a product of two fits. */

/* A descriptor with nothing left to look up. Each pair has the rows and then the columns. */
typedef struct job {
    const ac_image_desc *desc;
    ac_builder *builder;
    bool is_planar, has_batch; /* The model's input. */
    ptrdiff_t channels;
    bool transposes, flips[2]; /* The turn and the mirror, as a transpose and then flips. */
    int64_t turned[2], scaled[2], model[2];
    int64_t offset[2]; /* Of the scaled picture in the model's input. Below 0, it is cropped. */
} job;

static ac_status check_frame(const ac_frame_info *frame, ac_error *error)
{
    if (frame->format < AC_FRAME_RGB || frame->format > AC_FRAME_YUYV)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "frame.format is %d, which is not an ac_frame_format", (int)frame->format);
    if (ac_min(frame->width, frame->height) < 1 ||
        ac_max(frame->width, frame->height) > MOST_PIXELS)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "frame.width is %td and frame.height %td, but each is from 1 to %d",
                       frame->width, frame->height, MOST_PIXELS);
    if (frame->chroma_step < 0 || frame->chroma_step > (frame->format == AC_FRAME_I420 ? 255 : 0))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "frame.chroma_step is %td, but is only for I420, and from 1 to 255",
                       frame->chroma_step);
    /* A camera pads all planes or none, so one pitch alone means that the rest were forgotten. */
    const bool has_chroma_planes = frame->format >= AC_FRAME_NV12 && frame->format <= AC_FRAME_I420;
    const int planes = frame->format == AC_FRAME_I420 ? 3 : 1 + has_chroma_planes;
    for (int p = 1; p < planes; p++) {
        if (frame->pitches[p] == 0 && frame->pitches[0] != 0 && frame->pitches[0] != frame->width)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "frame.pitches[0] is %td, but pitches[%d] is 0: give every plane's",
                           frame->pitches[0], p);
    }
    return AC_OK;
}

static ac_status check_choices(const ac_image_desc *desc, ac_error *error)
{
    if (desc->degrees % 90 != 0)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "degrees is %d, not a multiple of 90; see ac_warp()", desc->degrees);
    if ((unsigned)desc->fit > AC_FIT_CROP)
        return AC_FAIL(error, AC_ERROR_INVALID, "fit is %d, which is not an ac_fit",
                       (int)desc->fit);
    if (desc->filter < AC_FILTER_NEAREST || desc->filter > AC_FILTER_CUBIC_ANTIALIASED)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "filter is %d: name the ac_filter that the model was trained with",
                       (int)desc->filter);
    if (desc->short_side < 0 || desc->short_side > (desc->fit == AC_FIT_CROP ? MOST_PIXELS : 0))
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "short_side is %td, but is only for AC_FIT_CROP, and from 1 to %d",
                       desc->short_side, MOST_PIXELS);
    if (desc->bar_level != 0 && desc->fit != AC_FIT_LETTERBOX)
        return AC_FAIL(error, AC_ERROR_INVALID, "bar_level is %d, but is only for AC_FIT_LETTERBOX",
                       desc->bar_level);
    return AC_OK;
}

static bool may_be_channels(ptrdiff_t extent)
{
    return extent == 1 || extent == 3;
}

static ac_status read_model(job *j, ac_error *error)
{
    const ac_tensor_info *model = &j->desc->model;
    AC_TRY(ac_check_info(model, "model", error));
    j->has_batch = model->shape.rank == 4 && model->shape.extents[0] == 1;
    const ptrdiff_t *extents = model->shape.extents + j->has_batch;
    const bool is_image = model->shape.rank == 3 + j->has_batch;
    j->is_planar = is_image && may_be_channels(extents[0]) &&
                   (model->layout == AC_LAYOUT_NONE || model->layout == AC_LAYOUT_NCHW);
    const bool is_packed = is_image && may_be_channels(extents[2]) &&
                           (model->layout == AC_LAYOUT_NONE || model->layout == AC_LAYOUT_NHWC);
    if (j->is_planar == is_packed)
        return AC_FAIL(error, AC_ERROR_INVALID, "model: shape %s is %s",
                       ac_format_shape(&model->shape).text,
                       is_packed ? "ambiguous: set its layout to NCHW or NHWC"
                                 : "not one image of 1 or 3 channels in its layout");
    j->channels = extents[j->is_planar ? 0 : 2];
    for (int a = ROWS; a <= COLUMNS; a++) {
        j->model[a] = extents[j->is_planar + a];
        if (j->model[a] < 1 || j->model[a] > MOST_PIXELS)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "model: shape %s has a side that is not 1 to %d",
                           ac_format_shape(&model->shape).text, MOST_PIXELS);
    }
    return AC_OK;
}

static void find_turn(job *j)
{
    const int quarters = (j->desc->degrees / 90 % 4 + 4) % 4;
    j->transposes = quarters % 2 != 0;
    j->flips[ROWS] = quarters >= 2;
    j->flips[COLUMNS] = (quarters == 1 || quarters == 2) != j->desc->mirror;
    j->turned[j->transposes] = j->desc->frame.height;
    j->turned[!j->transposes] = j->desc->frame.width;
}

/* The axis whose size sets the scale. The other keeps the picture's proportions. */
static int leading_axis(const job *j)
{
    if (j->desc->short_side > 0)
        return j->turned[COLUMNS] < j->turned[ROWS] ? COLUMNS : ROWS;
    const bool is_wider = j->turned[COLUMNS] * j->model[ROWS] > j->model[COLUMNS] * j->turned[ROWS];
    if (j->desc->fit == AC_FIT_LETTERBOX)
        return is_wider ? COLUMNS : ROWS;
    return is_wider ? ROWS : COLUMNS;
}

/* Where a picture starts, to lie in the middle with `spare` pixels around it. A letterbox rounds
 * down. A crop, whose `spare` is negative, rounds half to even: -3 and -5 both give -2. */
static int64_t centred_offset(int64_t spare)
{
    const int64_t half = spare / 2;
    return spare < 0 && spare % 2 != 0 && half % 2 != 0 ? half - 1 : half;
}

/* The sizes are rounded as YOLO's letterbox and torchvision's Resize and CenterCrop round them. */
static ac_status find_fit(job *j, ac_error *error)
{
    const ac_image_desc *desc = j->desc;
    const int leading = leading_axis(j);
    const int other = leading == ROWS ? COLUMNS : ROWS;
    j->scaled[leading] = desc->short_side > 0 ? desc->short_side : j->model[leading];
    const int64_t half = desc->fit == AC_FIT_LETTERBOX ? j->turned[leading] / 2 : 0;
    j->scaled[other] = (j->scaled[leading] * j->turned[other] + half) / j->turned[leading];
    if (desc->fit == AC_FIT_STRETCH)
        j->scaled[other] = j->model[other];
    if (j->scaled[other] > INT32_MAX)
        return AC_FAIL(error, AC_ERROR_OVERFLOW,
                       "frame: %td by %td would be scaled to over 2^31 pixels on one side",
                       desc->frame.width, desc->frame.height);
    for (int a = ROWS; a <= COLUMNS; a++) {
        if (j->scaled[a] == 0)
            j->scaled[a] = 1;
        const int64_t spare = j->model[a] - j->scaled[a];
        if (desc->fit == AC_FIT_CROP && spare > 0)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "short_side is %td, which does not cover the model's input %s",
                           desc->short_side, ac_format_shape(&desc->model.shape).text);
        j->offset[a] = centred_offset(spare);
    }
    return AC_OK;
}

static ac_affine map_to_frame(const job *j)
{
    enum { X, Y, CONSTANT }; /* The order within a matrix. x runs along the columns. */
    ac_affine matrix = {{{0}}};
    for (int a = ROWS; a <= COLUMNS; a++) {
        const double ratio = (double)j->turned[a] / (double)j->scaled[a];
        const double origin = (0.5 - (double)j->offset[a]) * ratio - 0.5;
        const int in_model = a == COLUMNS ? X : Y;
        const int in_frame = j->transposes ? X + Y - in_model : in_model;
        matrix.at[in_frame][in_model] = (float)(j->flips[a] ? -ratio : ratio);
        matrix.at[in_frame][CONSTANT] =
            (float)(j->flips[a] ? (double)j->turned[a] - 1 - origin : origin);
    }
    return matrix;
}

static ac_layer *add(job *j, ac_layer *x, const ac_layer_desc *desc)
{
    return ac_build_layer(j->builder, desc, &x, 1);
}

/* `count` indices of one axis, from `first` on. */
static ac_layer *pick(job *j, ac_layer *x, int axis, int64_t first, int64_t count, int64_t step)
{
    const uint32_t before = (1U << axis) - 1;
    const int64_t end = first + count * step;
    ac_layer_desc desc = {AC_LAYER_STRIDED_SLICE,
                          .strided_slice = {axis + 1, .strides = {1, 1, 1}, .begin_mask = before,
                                            .end_mask = before | (uint32_t)(end < 0) << axis}};
    desc.strided_slice.begin[axis] = first;
    desc.strided_slice.end[axis] = end;
    desc.strided_slice.strides[axis] = step;
    return add(j, x, &desc);
}

/* Adds the next input: a plane of pixels that have so many `bytes`, and lie `step` apart. */
static ac_layer *add_plane(job *j, int plane, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t bytes,
                           ptrdiff_t step)
{
    const ptrdiff_t pitch = j->desc->frame.pitches[plane];
    const ptrdiff_t row = (columns - 1) * step + bytes;
    if (pitch != 0 && ac_magnitude(pitch) < (size_t)row && j->builder->status == AC_OK)
        j->builder->status = AC_FAIL(&j->builder->error, AC_ERROR_INVALID,
                                     "frame.pitches[%d] is %td, but a row has %td bytes", plane,
                                     pitch, columns * step);
    return ac_build_input(j->builder, (ac_tensor_info){{3, {rows, columns, bytes}},
                                                       {pitch ? pitch : columns * step, step, 1},
                                                       .type = AC_TYPE_U8});
}

/* Turns, scales and crops a picture [rows, columns, channels] of any size. */
static ac_layer *fit(job *j, ac_layer *x)
{
    static const ac_interpolation interpolations[] = {
        [AC_FILTER_NEAREST] = AC_INTERPOLATION_NEAREST,
        [AC_FILTER_LINEAR] = AC_INTERPOLATION_BILINEAR,
        [AC_FILTER_CUBIC] = AC_INTERPOLATION_CUBIC,
        [AC_FILTER_AREA] = AC_INTERPOLATION_AREA,
        [AC_FILTER_LINEAR_ANTIALIASED] = AC_INTERPOLATION_BILINEAR,
        [AC_FILTER_CUBIC_ANTIALIASED] = AC_INTERPOLATION_CUBIC};
    if (j->transposes)
        x = ac_build_transpose(j->builder, x, (ac_axes){3, {COLUMNS, ROWS, CHANNELS}});
    for (int a = ROWS; a <= COLUMNS; a++) {
        const ptrdiff_t extent = ac_build_info(j->builder, x).shape.extents[a];
        x = j->flips[a] ? pick(j, x, a, extent - 1, extent, -1) : x;
    }
    x = ac_build_resize(
        j->builder, x,
        (ac_resize_desc){{2, {ROWS, COLUMNS}},
                         {j->scaled[ROWS], j->scaled[COLUMNS]},
                         interpolations[j->desc->filter],
                         .antialias = j->desc->filter >= AC_FILTER_LINEAR_ANTIALIASED});
    for (int a = ROWS; a <= COLUMNS; a++)
        x = j->scaled[a] > j->model[a] ? pick(j, x, a, -j->offset[a], j->model[a], 1) : x;
    return x;
}

/* Adds the inputs of a YUV frame. U and V are one tensor of two channels, if they lie so. */
static void add_yuv_planes(job *j, ac_layer **planes)
{
    const ac_frame_info *frame = &j->desc->frame;
    const ptrdiff_t pairs = ac_divide_up(frame->width, 2);
    const ptrdiff_t rows = ac_divide_up(frame->height, 2);
    if (frame->format == AC_FRAME_YUYV) {
        ac_layer *both = add_plane(j, 0, frame->height, pairs, 4, 4);
        planes[0] = ac_build_reshape(j->builder, pick(j, both, CHANNELS, 0, 2, 2),
                                     (ac_shape){3, {frame->height, 2 * pairs, 1}});
        planes[0] = pick(j, planes[0], COLUMNS, 0, frame->width, 1);
        planes[1] = pick(j, both, CHANNELS, 1, 2, 2);
        return;
    }
    planes[0] = add_plane(j, 0, frame->height, frame->width, 1, 1);
    if (frame->format != AC_FRAME_I420)
        planes[1] = add_plane(j, 1, rows, pairs, 2, 2);
    for (int p = 1; p <= 2 && frame->format == AC_FRAME_I420; p++)
        planes[p] = add_plane(j, p, rows, pairs, 1, ac_max(frame->chroma_step, 1));
}

static ac_layer *yuv_to_rgb(job *j, ac_layer **planes)
{
    const ac_frame_info *frame = &j->desc->frame;
    if (frame->format != AC_FRAME_I420) {
        planes[2] = pick(j, planes[1], CHANNELS, frame->format != AC_FRAME_NV21, 1, 1);
        planes[1] = pick(j, planes[1], CHANNELS, frame->format == AC_FRAME_NV21, 1, 1);
    }
    ac_layer *rgb = ac_build_yuv_to_rgb(j->builder, planes[0], planes[1], planes[2], frame->yuv);
    rgb = add(j, rgb, &(ac_layer_desc){AC_LAYER_SQUEEZE, .squeeze = {{1, {CHANNELS}}}});
    return j->desc->bgr ? pick(j, rgb, CHANNELS, 2, 3, -1) : rgb;
}

/* Adds the inputs, and gives the picture at its own size, with its channels in the model's order.
 */
static ac_layer *add_frame(job *j)
{
    const ac_frame_info *frame = &j->desc->frame;
    if (frame->format >= AC_FRAME_NV12) {
        ac_layer *planes[3] = {NULL};
        add_yuv_planes(j, planes);
        return yuv_to_rgb(j, planes);
    }
    const ptrdiff_t step = frame->format == AC_FRAME_GREY   ? 1
                           : frame->format >= AC_FRAME_RGBA ? 4
                                                            : 3;
    ac_layer *x = add_plane(j, 0, frame->height, frame->width, ac_min(step, 3), step);
    const bool is_bgr = frame->format == AC_FRAME_BGR || frame->format == AC_FRAME_BGRA;
    return step > 1 && is_bgr != j->desc->bgr ? pick(j, x, CHANNELS, 2, 3, -1) : x;
}

/* Likewise, but turned, scaled and cropped. */
static ac_layer *add_fitted_frame(job *j)
{
    const ac_frame_info *frame = &j->desc->frame;
    const bool shrinks =
        j->scaled[ROWS] * j->scaled[COLUMNS] < j->turned[ROWS] * j->turned[COLUMNS];
    /* The chroma of an odd size overhangs the frame, so a resize would shift it. */
    if (frame->format < AC_FRAME_NV12 || !shrinks || (frame->width | frame->height) % 2 != 0)
        return fit(j, add_frame(j));
    ac_layer *planes[3] = {NULL};
    add_yuv_planes(j, planes);
    for (int p = 0; p < 3 && planes[p]; p++)
        planes[p] = fit(j, planes[p]);
    return yuv_to_rgb(j, planes);
}

static ac_layer *add_bars(job *j, ac_layer *x)
{
    ac_layer_desc desc = {AC_LAYER_PAD,
                          .pad = {3, .has_value = true, .value.u8 = j->desc->bar_level}};
    for (int a = ROWS; a <= COLUMNS; a++) {
        desc.pad.before[a] = j->offset[a];
        desc.pad.after[a] = j->model[a] - j->scaled[a] - j->offset[a];
    }
    return add(j, x, &desc);
}

static ac_layer *match_channels(job *j, ac_layer *x)
{
    if ((j->desc->frame.format == AC_FRAME_GREY) == (j->channels == 1))
        return x;
    if (j->channels == 3)
        return add(j, x, &(ac_layer_desc){AC_LAYER_TILE, .tile = {3, .repeats = {1, 1, 3}}});
    /* Grey is the luma of BT.601. */
    ac_layer_desc weigh = {AC_LAYER_CONVERT,
                           .convert = {AC_TYPE_F32, .axis = CHANNELS, .scale.count = 3}};
    const int red = j->desc->bgr ? 2 : 0;
    weigh.convert.scale.at[red] = 0.299;
    weigh.convert.scale.at[1] = 0.587;
    weigh.convert.scale.at[2 - red] = 0.114;
    return ac_build_reduce(j->builder, AC_REDUCE_SUM, add(j, x, &weigh), (ac_axes){1, {CHANNELS}});
}

static ac_status add_layers(job *j, ac_error *error)
{
    const ac_image_desc *desc = j->desc;
    ac_builder *b = j->builder;
    ac_layer_desc normalise = {AC_LAYER_CONVERT,
                               .convert = {desc->model.type, desc->model.quantization, .axis = -1}};
    if (!ac_is_zero(desc->mean, sizeof desc->mean) ||
        !ac_is_zero(desc->deviation, sizeof desc->deviation)) {
        AC_TRY(ac_convert_from_mean_std(desc->mean, desc->deviation, (size_t)j->channels,
                                        &normalise.convert, error));
        if (!ac_is_float(desc->model.type) && desc->model.quantization.scale == 0)
            return AC_FAIL(error, AC_ERROR_INVALID,
                           "model: %s needs a quantization to hold normalised values",
                           ac_type_name(desc->model.type));
    }
    ac_layer *x = add_fitted_frame(j);
    if (desc->fit == AC_FIT_LETTERBOX)
        x = add_bars(j, x);
    x = add(j, match_channels(j, x), &normalise);
    if (j->is_planar && j->channels > 1)
        x = ac_build_transpose(b, x, (ac_axes){3, {CHANNELS, ROWS, COLUMNS}});
    ac_build_declare(b, ac_build_output(b, ac_build_reshape(b, x, desc->model.shape)), desc->model);
    return AC_OK;
}

ac_layer *ac_build_frame(ac_builder *builder, ac_frame_info frame)
{
    if (!builder || builder->status != AC_OK)
        return NULL;
    builder->status = check_frame(&frame, &builder->error);
    if (builder->status != AC_OK)
        return NULL;
    return add_frame(&(job){&(ac_image_desc){.frame = frame}, .builder = builder});
}

ac_status ac_image_compile(const ac_image_desc *desc, const ac_compile_options *options,
                           ac_compiled_graph **compiled, ac_affine *to_frame, ac_error *error)
{
    AC_REQUIRE(desc, error);
    job j = {.desc = desc};
    AC_TRY(check_frame(&desc->frame, error));
    AC_TRY(check_choices(desc, error));
    AC_TRY(read_model(&j, error));
    find_turn(&j);
    AC_TRY(find_fit(&j, error));
    if (options)
        AC_TRY(AC_CHECK_SIZE(options, "options", error));

    ac_builder builder = ac_build_start(NULL);
    j.builder = &builder;
    if (options)
        builder.options = *options;
    if (builder.status == AC_OK && add_layers(&j, &builder.error) != AC_OK)
        builder.status = AC_ERROR_INVALID;
    AC_TRY(ac_build_finish(&builder, compiled, error));
    if (to_frame)
        *to_frame = map_to_frame(&j);
    return AC_OK;
}
