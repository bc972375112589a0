/* From a frame to a model's input by one descriptor, against direct code. */
#include "graph/builder.h"
#include "graph/frames.h"
#include "support/backends.h"
#include "support/guard_pages.h"
#include "support/schedulers.h"

#include <math.h>

static ac_compiled_graph *compile_image(const ac_image_desc *desc,
                                        const ac_compile_options *options, ac_affine *to_frame)
{
    ac_compiled_graph *compiled = NULL;
    assert_ok(ac_image_compile(desc, options, &compiled, to_frame, &error));
    return compiled;
}

/* Each plane touches a guard page. */
static test_tensor model_input(const ac_compiled_graph *compiled, const ac_image_desc *desc,
                               const test_frame *frame, bool upper)
{
    const void *planes[3];
    for (size_t p = 0; p < frame->count; p++)
        planes[p] = copy_beside_guard(&frame->planes[p], upper).data;
    assert_null(ac_compiled_graph_input_info(compiled, frame->count));
    const test_tensor output = tensor_create(&desc->model);
    test_scheduler pool;
    run_on_threads(compiled, planes, &output.data, reversed_scheduler(&pool, 3));
    return output;
}

static void fail_with_job(const ac_image_desc *desc, const ac_compiled_graph *compiled)
{
    char text[4096];
    ac_compiled_graph_describe(compiled, text, sizeof text);
    print_info("model", &desc->model);
    fail_msg("format %d of %td by %td, %d degrees, mirror %d, fit %d, side %td, filter %d:\n%s",
             desc->frame.format, desc->frame.width, desc->frame.height, desc->degrees, desc->mirror,
             desc->fit, desc->short_side, desc->filter, text);
}

/* The default backend gives what direct code does, and the portable one the same bits. */
static void expect_job(test_random *random, const ac_image_desc *desc)
{
    test_frame frame = random_frame(random, &desc->frame);
    const bool upper = !random_one_in(random, 3);
    ac_compiled_graph *compiled = compile_image(desc, NULL, NULL);
    test_tensor output = model_input(compiled, desc, &frame, upper);
    if (!oracle_accepts_model_input(desc, &frame, &output) || !tensor_gaps_intact(&output))
        fail_with_job(desc, compiled);
    ac_compiled_graph_destroy(compiled);

    compiled =
        compile_image(desc, &(ac_compile_options){.plan_options = &first_backend()->options}, NULL);
    test_tensor portable = model_input(compiled, desc, &frame, !upper);
    if (!tensors_match(&portable, &output))
        fail_with_job(desc, compiled);
    ac_compiled_graph_destroy(compiled);
    tensor_free(&portable);
    tensor_free(&output);
    frame_free(&frame);
}

enum { FORMATS = 9, JOBS = FORMATS * 4 * 2 * 3 };

/* Each index below JOBS is one format, turn, mirror and fit. The rest is random. */
static ac_image_desc job_at(test_random *random, int index, ptrdiff_t most)
{
    ac_image_desc desc;
    do
        desc = random_image_desc(random, (ac_frame_format)(AC_FRAME_RGB + index % FORMATS), most);
    while (desc.fit != (ac_fit)(index / FORMATS / 8));
    desc.degrees = index / FORMATS % 4 * 90 + 360 * (random_below(random, 3) - 1);
    desc.mirror = index / FORMATS / 4 % 2;
    return desc;
}

static void every_format_turn_mirror_and_fit_gives_what_direct_code_does(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 1) {
        for (int index = 0; index < JOBS; index++) {
            const ac_image_desc desc = job_at(random, index, random_one_in(random, 12) ? 50 : 14);
            expect_job(random, &desc);
        }
    }
}

static void a_frame_of_the_models_size_is_only_turned_and_converted(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 30) {
        ac_image_desc desc = job_at(random, random_below(random, JOBS), 20);
        const bool lies = desc.degrees % 180 != 0;
        desc.model =
            dense_info(desc.model.type, lies ? SHAPE(desc.frame.width, desc.frame.height, 3)
                                             : SHAPE(desc.frame.height, desc.frame.width, 3));
        desc.model.layout = AC_LAYOUT_NHWC;
        desc.short_side = 0;
        for (int c = 0; c < 3; c++)
            desc.mean[c] = desc.deviation[c] = 0;
        expect_job(random, &desc);
    }
}

#define GREY(columns, rows) .frame = {.format = AC_FRAME_GREY, .width = (columns), .height = (rows)}
#define BYTES(...)          .model = dense_info(AC_TYPE_U8, SHAPE(__VA_ARGS__))

/* Asserts what nearest makes of a grey frame that holds 1, 2, 3, ... */
#define assert_makes(desc, ...)                                                                    \
    do {                                                                                           \
        test_tensor output = counting_frame_to_model(desc);                                        \
        assert_values((uint8_t *)output.data, shape_count(&output.info.shape), __VA_ARGS__);       \
        tensor_free(&output);                                                                      \
    } while (0)
#define JOB(...) ((ac_image_desc){__VA_ARGS__})

static test_tensor counting_frame_to_model(ac_image_desc desc)
{
    desc.filter = AC_FILTER_NEAREST;
    desc.model.layout = AC_LAYOUT_NHWC;
    test_frame frame = random_frame(&(test_random){1}, &desc.frame);
    uint8_t next = 1;
    FOR_EACH_ELEMENT (cursor, frame.planes)
        *cursor.element = next++;
    ac_compiled_graph *compiled = compile_image(&desc, NULL, NULL);
    const test_tensor output = model_input(compiled, &desc, &frame, true);
    ac_compiled_graph_destroy(compiled);
    frame_free(&frame);
    return output;
}

static void the_turn_is_clockwise_and_the_mirror_follows_it(void **state)
{
    (void)state;
    assert_makes(JOB(GREY(3, 2), .degrees = 90, BYTES(3, 2, 1)), 4, 1, 5, 2, 6, 3);
    assert_makes(JOB(GREY(3, 2), .degrees = -90, BYTES(3, 2, 1)), 3, 6, 2, 5, 1, 4);
    assert_makes(JOB(GREY(3, 2), .degrees = 90, .mirror = true, BYTES(3, 2, 1)), 1, 4, 2, 5, 3, 6);
    assert_makes(JOB(GREY(2, 1), .mirror = true, BYTES(1, 2, 3)), 2, 2, 2, 1, 1, 1);
}

static void a_letterbox_has_the_lesser_bar_first_and_a_picture_of_at_least_one_pixel(void **state)
{
    (void)state;
#define LETTERBOX .fit = AC_FIT_LETTERBOX, .bar_level = 114
    assert_makes(JOB(GREY(1, 1), LETTERBOX, BYTES(1, 4, 1)), 114, 1, 114, 114);
    assert_makes(JOB(GREY(9, 1), LETTERBOX, BYTES(3, 1, 1)), 114, 5, 114);
    assert_makes(JOB(GREY(5, 3), LETTERBOX, BYTES(1, 3, 1)), 7, 9, 114);
}

static void a_crop_starts_where_torchvisions_does(void **state)
{
    (void)state;
    assert_makes(JOB(GREY(3, 1), .fit = AC_FIT_CROP, BYTES(1, 2, 1)), 1, 2);
    assert_makes(JOB(GREY(5, 1), .fit = AC_FIT_CROP, BYTES(1, 2, 1)), 3, 4);
    assert_makes(JOB(GREY(7, 1), .fit = AC_FIT_CROP, BYTES(1, 2, 1)), 3, 4);
    assert_makes(JOB(GREY(4, 3), .fit = AC_FIT_CROP, .short_side = 3, BYTES(1, 2, 1)), 6, 7);
}

/* Paints the frame black, but for a white square of 4 by 4 pixels. */
static void mark(const test_frame *frame, const ac_frame_info *info, const ptrdiff_t *corner)
{
    for (int c = 0; c < 3; c++) {
        const test_tensor plane = frame_channel(frame, info, c);
        FOR_EACH_ELEMENT (at, &plane) {
            const bool is_inside =
                (size_t)(at.at[1] - corner[0]) < 4 && (size_t)(at.at[0] - corner[1]) < 4;
            *at.element = c > 0 && info->format >= AC_FRAME_NV12 ? 128 : is_inside ? 255 : 0;
        }
    }
}

static void a_point_marked_in_the_frame_maps_back_to_itself(void **state)
{
    (void)state;
    test_random random = {1};
    for (int index = 0; index < JOBS; index++) {
        const ac_image_desc any = job_at(&random, index, 1);
        const ac_image_desc desc = {
            {.format = any.frame.format, 15 + index % 2, 12 + index % 5 / 3},
            any.degrees,
            any.mirror,
            any.fit,
            any.short_side ? 17 : 0,
            .filter = AC_FILTER_AREA,
            BYTES(11 + index % 7, 13, 1)};
        /* The mark must survive the tightest crop, which keeps columns 4.4 to 11.6. */
        const ptrdiff_t corner[] = {5 + random_below(&random, 3), 3 + random_below(&random, 3)};
        test_frame frame = random_frame(&random, &desc.frame);
        mark(&frame, &desc.frame, corner);
        ac_affine m;
        ac_compiled_graph *compiled = compile_image(&desc, NULL, &m);
        test_tensor output = model_input(compiled, &desc, &frame, true);
        double mass = 0, x = 0, y = 0;
        FOR_EACH_ELEMENT (at, &output) {
            mass += *at.element;
            x += (double)(*at.element * at.at[1]);
            y += (double)(*at.element * at.at[0]);
        }
        for (int k = 0; k < 2; k++) {
            const double found = m.at[k][0] * x / mass + m.at[k][1] * y / mass + m.at[k][2];
            if (!(fabs(found - ((double)corner[k] + 1.5)) < 0.15))
                fail_with_job(&desc, compiled);
        }
        tensor_free(&output);
        ac_compiled_graph_destroy(compiled);
        frame_free(&frame);
    }
}

static void the_pictures_corners_map_to_the_frames(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 100) {
        const ac_image_desc desc = job_at(random, random_below(random, JOBS), 600);
        const picture_place place = oracle_picture_place(&desc);
        ac_affine m;
        ac_compiled_graph_destroy(compile_image(&desc, NULL, &m));
        for (int corner = 0; corner < 4; corner++) {
            const double x = (double)(place.start[0] + (corner & 1 ? place.size[0] : 0)) - 0.5;
            const double y = (double)(place.start[1] + (corner & 2 ? place.size[1] : 0)) - 0.5;
            for (int k = 0; k < 2; k++) {
                const double half = (double)(k ? desc.frame.height : desc.frame.width) / 2;
                const double found = m.at[k][0] * x + m.at[k][1] * y + m.at[k][2];
                assert_true(fabs(fabs(found + 0.5 - half) - half) <
                            1e-6 * (fabsf(m.at[k][2]) + 4e3));
            }
        }
    }
}

static ac_image_desc detector(ac_type type, ac_shape shape)
{
    ac_image_desc desc = {.frame = {.format = AC_FRAME_NV12, 1920, 1080, {2048, 2048}},
                          .degrees = 90,
                          LETTERBOX,
                          .filter = AC_FILTER_LINEAR,
                          .deviation = {1, 1, 1},
                          .model = dense_info(type, shape)};
    if (type == AC_TYPE_I8)
        desc.model.quantization = (ac_quantization){1 / 255.0F, -128};
    return desc;
}

/* The three scaled planes are the most that it may hold, and they are less than half of Y. */
static void a_letterboxed_1080p_frame_needs_no_tensor_of_its_own_size(void **state)
{
    (void)state;
    ac_image_desc jobs[] = {detector(AC_TYPE_I8, SHAPE(1, 640, 640, 3)),
                            detector(AC_TYPE_F32, SHAPE(1, 3, 640, 640))};
    for (int i = 0; i < 2 * 4 * AC_FILTER_CUBIC_ANTIALIASED; i++) {
        ac_image_desc *desc = &jobs[i % 2];
        desc->degrees = i / 2 % 4 * 90;
        desc->filter = (ac_filter)(AC_FILTER_NEAREST + i / 8);
        ac_compiled_graph *compiled = compile_image(desc, NULL, NULL);
        if (ac_compiled_graph_workspace_size(compiled) > (size_t)3 * 640 * 360)
            fail_with_job(desc, compiled);
        ac_compiled_graph_destroy(compiled);
    }
}

static void by_default_the_graph_owns_its_workspace(void **state)
{
    (void)state;
    const ac_image_desc desc = {
        .frame = {.format = AC_FRAME_I420, 8, 8}, .filter = AC_FILTER_AREA, BYTES(2, 2, 3)};
    static const uint8_t zeros[64];
    const void *const planes[] = {zeros, zeros, zeros};
    uint8_t rgb[12];
    ac_compiled_graph *compiled = compile_image(&desc, NULL, NULL);
    assert_ok(ac_compiled_graph_run(compiled, planes, (void *[]){rgb}, NULL, 0, NULL, &error));
    assert_values(rgb, 3, 0, 136, 0);
    ac_compiled_graph_destroy(compiled);

    compiled = compile_image(&desc, &(ac_compile_options){.unfolded = true}, NULL);
    assert_fails(ac_compiled_graph_run(compiled, planes, (void *[]){rgb}, NULL, 0, NULL, &error),
                 AC_ERROR_INVALID, "workspace");
    ac_compiled_graph_destroy(compiled);
}

static void a_box_goes_back_to_the_frame_through_a_turn_and_bars(void **state)
{
    (void)state;
    const ac_image_desc desc = detector(AC_TYPE_F32, SHAPE(1, 3, 640, 640));
    ac_affine back;
    ac_compiled_graph_destroy(compile_image(&desc, NULL, &back));
    /* The picture is columns 140 to 500, at a third of its size. */
    ac_box box = ac_affine_map_box(back, (ac_box){150, 20, 200, 100, 0});
    assert_values(((float[]){box.left, box.top, box.right, box.bottom}), 4, 60, 900, 300, 1050);
    box = ac_affine_map_box((ac_affine){{{1, 0, 0}, {0, 1, 0}}}, (ac_box){10, 0, 0, 2, 90});
    assert_values(((float[]){box.left, box.top, box.right, box.bottom}), 4, 4, -4, 6, 6);
}

static void a_built_frame_is_the_picture_that_the_descriptor_gives(void **state)
{
    (void)state;
    uint8_t bytes[3][64];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i / 64][i % 64] = (uint8_t)(i * 37);
    const void *const planes[] = {bytes[0], bytes[1], bytes[2]};
    for (ac_frame_format format = AC_FRAME_RGB; format <= AC_FRAME_YUYV; format++) {
        const ac_image_desc desc = {.frame = {format, 4, 2, .pitches = {20, 20, 20}},
                                    .filter = AC_FILTER_NEAREST,
                                    BYTES(2, 4, format == AC_FRAME_GREY ? 1 : 3)};
        ac_builder b = ac_build_start(NULL);
        ac_build_output(&b, ac_build_frame(&b, desc.frame));
        ac_compiled_graph *graphs[2] = {compile_image(&desc, NULL, NULL)};
        assert_ok(ac_build_finish(&b, &graphs[1], &error));
        uint8_t pictures[2][2 * 4 * 3] = {{0}};
        for (int i = 0; i < 2; i++) {
            assert_ok(ac_compiled_graph_run(graphs[i], planes, (void *[]){pictures[i]}, NULL, 0,
                                            NULL, &error));
            ac_compiled_graph_destroy(graphs[i]);
        }
        assert_memory_equal(pictures[0], pictures[1], sizeof pictures[0]);
    }
}

static void expect_warp_refused(ac_frame_info frame, bool has_batch, ac_warp_desc desc,
                                const char *words)
{
    ac_builder b = ac_build_start(NULL);
    ac_layer *x = ac_build_frame(&b, frame);
    if (has_batch)
        x = ac_build_reshape(&b, x, SHAPE(1, frame.height, frame.width, 3));
    ac_build_output(&b, ac_build_warp(&b, x, NULL, desc));
    ac_compiled_graph *compiled;
    assert_fails(ac_build_finish(&b, &compiled, &error), AC_ERROR_INVALID, words);
}

static void the_builder_names_what_a_warp_of_a_frame_has_forgotten(void **state)
{
    (void)state;
    const ac_frame_info frame = {.format = AC_FRAME_BGR, 9, 9};
    const ac_warp_desc desc = {.sizes = {4, 4}, .matrix = {{{1, 0, 0}, {0, 1, 0}}}};
    expect_warp_refused((ac_frame_info){.format = AC_FRAME_BGR}, false, desc, "frame.width");
    expect_warp_refused(frame, false, (ac_warp_desc){.sizes = {4, 4}}, "warp|matrix");
    expect_warp_refused(frame, true, desc, "warp|axes");
}

static void expect_refused(const ac_image_desc *desc, ac_status status, const char *words)
{
    ac_compiled_graph *compiled = NULL;
    ac_affine to_frame = {{{7}}};
    assert_fails(ac_image_compile(desc, NULL, &compiled, &to_frame, &error), status, words);
    assert_int_equal(ac_image_compile(desc, NULL, &compiled, NULL, NULL), status);
    assert_null(compiled);
    assert_values(to_frame.at[0], 3, 7, 0, 0);
}

/* Asserts that a sound job is refused once these statements have changed it. */
#define assert_refuses(status, words, ...)                                                         \
    do {                                                                                           \
        ac_image_desc d = detector(AC_TYPE_F32, SHAPE(1, 3, 640, 640));                            \
        __VA_ARGS__;                                                                               \
        expect_refused(&d, AC_ERROR_##status, words);                                              \
    } while (0)

static void a_bad_frame_is_named(void **state)
{
    (void)state;
    assert_refuses(INVALID, "format is 0", d.frame.format = (ac_frame_format)0);
    assert_refuses(INVALID, "format is 10", d.frame.format = (ac_frame_format)10);
    assert_refuses(INVALID, "width", d.frame.width = 0);
    assert_refuses(INVALID, "height|-1", d.frame.height = -1);
    assert_refuses(INVALID, "pitches[0]|1919", d.frame.pitches[0] = 1919);
    assert_refuses(INVALID, "pitches[1]|-960", d.frame.pitches[1] = -960);
    assert_refuses(INVALID, "pitches[0]|2048", d.frame.format = AC_FRAME_YUYV,
                   d.frame.pitches[1] = 0);
    assert_refuses(INVALID, "pitches[1] is 0", d.frame.pitches[1] = 0);
    assert_refuses(INVALID, "pitches[2] is 0", d.frame.format = AC_FRAME_I420);
    assert_refuses(INVALID, "2048|7680 bytes", d.frame.format = AC_FRAME_BGRA);
    assert_refuses(OVERFLOW, "", d.frame.pitches[0] = PTRDIFF_MIN);
    assert_refuses(INVALID, "chroma_step|-1", d.frame.format = AC_FRAME_I420,
                   d.frame.chroma_step = -1);
    assert_refuses(INVALID, "chroma_step|I420", d.frame.chroma_step = 2);
    assert_refuses(INVALID, "matrix is 3", d.frame.yuv.matrix = (ac_yuv_matrix)3);
}

static void a_bad_step_is_named(void **state)
{
    (void)state;
    assert_refuses(INVALID, "degrees is 45", d.degrees = 45);
    assert_refuses(INVALID, "fit is 3", d.fit = (ac_fit)3);
    assert_refuses(INVALID, "filter", d.filter = (ac_filter)0);
    assert_refuses(INVALID, "filter is 7", d.filter = (ac_filter)7);
    assert_refuses(INVALID, "short_side|639", d.fit = AC_FIT_CROP, d.bar_level = 0,
                   d.short_side = 639);
    assert_refuses(INVALID, "short_side|-1", d.fit = AC_FIT_CROP, d.bar_level = 0,
                   d.short_side = -1);
    assert_refuses(INVALID, "channel 1|deviation 0", d.deviation[1] = 0);
    assert_refuses(INVALID, "channel 2|mean", d.mean[2] = NAN);
    assert_refuses(INVALID, "channel 0|deviation 0", d.mean[0] = 0.5F,
                   memset(d.deviation, 0, sizeof d.deviation));
    assert_refuses(INVALID, "short_side|AC_FIT_CROP", d.short_side = 700);
    assert_refuses(OVERFLOW, "frame|2 by 4194304", d.frame.width = 2, d.frame.height = 1 << 22,
                   d.fit = AC_FIT_CROP, d.bar_level = 0, d.short_side = 1 << 22);
    assert_refuses(INVALID, "bar_level is 114|AC_FIT_LETTERBOX", d.fit = AC_FIT_STRETCH);
    expect_refused(NULL, AC_ERROR_INVALID, "desc is NULL");
    const ac_image_desc sound = detector(AC_TYPE_F32, SHAPE(3, 64, 64));
    assert_fails(ac_image_compile(&sound, NULL, NULL, NULL, &error), AC_ERROR_INVALID,
                 "compiled is NULL");
}

static void a_bad_model_is_named(void **state)
{
    (void)state;
#define MODEL(...) d.model = dense_info(AC_TYPE_F32, SHAPE(__VA_ARGS__))
    assert_refuses(INVALID, "model|[64,64]", MODEL(64, 64));
    assert_refuses(INVALID, "model|[2,3,64,64]", MODEL(2, 3, 64, 64));
    assert_refuses(INVALID, "model|[64,64,4]", MODEL(64, 64, 4));
    assert_refuses(INVALID, "model|[3,0,64]", MODEL(3, 0, 64));
    assert_refuses(INVALID, "model|layout", MODEL(3, 9, 3));
    assert_refuses(INVALID, "model", d.model.layout = AC_LAYOUT_NHWC);
    assert_refuses(INVALID, "model", d.model.layout = AC_LAYOUT_NCDHW);
    assert_refuses(INVALID, "model|type 0", d.model.type = AC_TYPE_UNKNOWN);
    assert_refuses(INVALID, "model|i8|quantization",
                   d.model = dense_info(AC_TYPE_I8, SHAPE(3, 64, 64)));
    assert_refuses(OVERLAP, "may overlap", d.model.strides[1] = 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_turn_mirror_and_fit_gives_what_direct_code_does),
        cmocka_unit_test(a_frame_of_the_models_size_is_only_turned_and_converted),
        cmocka_unit_test(the_turn_is_clockwise_and_the_mirror_follows_it),
        cmocka_unit_test(a_letterbox_has_the_lesser_bar_first_and_a_picture_of_at_least_one_pixel),
        cmocka_unit_test(a_crop_starts_where_torchvisions_does),
        cmocka_unit_test(a_point_marked_in_the_frame_maps_back_to_itself),
        cmocka_unit_test(the_pictures_corners_map_to_the_frames),
        cmocka_unit_test(a_letterboxed_1080p_frame_needs_no_tensor_of_its_own_size),
        cmocka_unit_test(by_default_the_graph_owns_its_workspace),
        cmocka_unit_test(a_box_goes_back_to_the_frame_through_a_turn_and_bars),
        cmocka_unit_test(a_built_frame_is_the_picture_that_the_descriptor_gives),
        cmocka_unit_test(the_builder_names_what_a_warp_of_a_frame_has_forgotten),
        cmocka_unit_test(a_bad_frame_is_named),
        cmocka_unit_test(a_bad_step_is_named),
        cmocka_unit_test(a_bad_model_is_named),
    };
    return cmocka_run_group_tests_name("image", tests, NULL, NULL);
}
