/* The check that stands between a contender and its figures. */
#include "harness/trial.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

typedef struct fixture {
    ac_tensor_info input;
    bench_case source;
    trial trial;
    ac_error error;
} fixture;

static bool load(fixture *f, ac_type type, ac_shape shape, const char *steps)
{
    *f = (fixture){.source = {.name = "case", .input_count = 1, .inputs = &f->input}};
    assert_int_equal(ac_tensor_info_dense(type, &shape, &f->input, NULL), AC_OK);
    assert_true(steps_parse(steps, &f->source.steps, &f->error));
    return trial_load(&f->trial, &f->source, &f->error);
}

static void unload(fixture *f)
{
    trial_free(&f->trial);
    steps_free(&f->source.steps);
}

static bool passes(fixture *f, const contender *who)
{
    const run_settings settings = {0};
    job j;
    const bool ok = trial_enter(&f->trial, who, &settings, &j, &f->error);
    job_release(&j);
    return ok;
}

static void do_nothing(void *state, const void *input, void *output)
{
    (void)state, (void)input, (void)output;
}

static bool prepare_idle(const workload *work, const run_settings *settings, job *result,
                         ac_error *error)
{
    (void)work, (void)settings, (void)error;
    result->run = do_nothing;
    return true;
}

/* Runs the library, then flips bits in the low byte of the last element. */
static struct {
    job honest;
    const workload *work;
    unsigned char flipped;
} spoiler;

static void run_and_spoil(void *state, const void *input, void *output)
{
    spoiler.honest.run(state, input, output);
    const ac_tensor_info *info = &spoiler.work->output_info;
    unsigned char *bytes = output;
    bytes[ac_tensor_bytes(info) - ac_type_size(info->type)] ^= spoiler.flipped;
}

static bool prepare_spoiled(const workload *work, const run_settings *settings, job *result,
                            ac_error *error)
{
    assert_true(ours_contender.prepare(work, settings, &spoiler.honest, error));
    spoiler.work = work;
    *result = spoiler.honest;
    result->run = run_and_spoil;
    return true;
}

static const contender spoiled = {"spoiled", ROLE_SUBJECT, prepare_spoiled};

static void one_wrong_bit_of_data_movement_is_caught_in_every_type(void **state)
{
    (void)state;
    spoiler.flipped = 1;
    for (int type = AC_TYPE_I8; type <= AC_TYPE_F64; type++) {
        fixture f;
        assert_true(load(&f, (ac_type)type, (ac_shape){2, {3, 5}}, "permute 1,0"));
        assert_true(passes(&f, &ours_contender));
        assert_false(passes(&f, &spoiled));
        assert_non_null(strstr(f.error.message, "element 14"));
        unload(&f);
    }
}

static void a_mean_beyond_its_promise_is_caught(void **state)
{
    (void)state;
    const ac_type types[] = {AC_TYPE_I8,  AC_TYPE_U8,  AC_TYPE_I16,
                             AC_TYPE_I32, AC_TYPE_F16, AC_TYPE_BF16};
    spoiler.flipped = 2;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        fixture f;
        assert_true(load(&f, types[i], (ac_shape){3, {4, 3, 5}}, "mean 0,2"));
        assert_true(passes(&f, &ours_contender));
        assert_false(passes(&f, &spoiled));
        unload(&f);
    }
}

static void a_conversion_beyond_its_promise_is_caught(void **state)
{
    (void)state;
    const char *const chains[] = {"cast f16", "cast i8", "normalize offset=0.5 scale=0.3 | permute",
                                  "dequantize scale=0.05 | quantize i8 scale=0.07 zero=-100",
                                  "m = slice :,0 ; normalize offset=m axis=0 | mean 1 | cast bf16"};
    spoiler.flipped = 0x80;
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        fixture f;
        assert_true(load(&f, AC_TYPE_U8, (ac_shape){2, {3, 5}}, chains[i]));
        assert_true(passes(&f, &ours_contender));
        assert_false(passes(&f, &spoiled));
        unload(&f);
    }
}

static void a_reduction_or_a_resize_beyond_its_promise_is_caught(void **state)
{
    (void)state;
    const struct {
        const char *steps;
        unsigned char flipped;
    } rows[] = {{"sum 0", 1},
                {"sumsq 1 type=i32", 1},
                {"min 1", 1},
                {"cast f16 | max 0", 1},
                {"argmax 1", 1},
                {"slice :,:1 | broadcast 6,3 | argmin 1 last", 1},
                {"cast f16 | meansq 1", 2},
                {"cast f16 | var 0 ddof=1", 2},
                {"windows axis=(1,0) size=(3,2) step=(2,1) dilation=(1,3)", 1},
                {"windows axis=1 size=3 step=2 | mean 2", 2},
                {"resize axis=(0,1) size=(4,13) mode=nearest", 1},
                {"resize axis=1 size=13 mode=nearest grid=align_corners rounding=ceil", 1},
                {"resize axis=(1,0) size=(4,13)", 4},
                {"cast f16 | resize axis=0 size=13 grid=asymmetric", 2}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        fixture f;
        spoiler.flipped = rows[i].flipped;
        assert_true(load(&f, AC_TYPE_U8, (ac_shape){2, {6, 9}}, rows[i].steps));
        if (!passes(&f, &ours_contender) || passes(&f, &spoiled))
            fail_msg("%s: %s", rows[i].steps, f.error.message);
        unload(&f);
    }
}

#define YUV_OF_ITSELF "u = slice ::2,::2 ; v = slice ::-2,::-2 ; yuv_to_rgb u,v"

static void a_step_on_images_beyond_its_promise_is_caught(void **state)
{
    (void)state;
    const struct {
        const char *steps;
        unsigned char flipped;
    } rows[] = {{"resize axis=(0,1) size=(4,13) mode=cubic", 2},
                {"resize axis=(1,0) size=(4,13) mode=cubic antialias a=-1", 2},
                {"resize axis=(0,1) scale=(0.4,1.7) antialias", 2},
                {"cast f16 | resize axis=(0,1) size=(5,20) mode=area", 2},
                {"resize axis=1 scale=0.6 mode=nearest", 1},
                {YUV_OF_ITSELF, 2},
                {YUV_OF_ITSELF " matrix=bt2020 range=full", 2},
                {"warp matrix=(0.9,0.2,-1.3,-0.2,0.9,0.6) size=(5,7) value=114", 8},
                {"warp matrix=(2,0,0.4,0,2,0.6) size=(5,7) mode=nearest border=edge", 1},
                {"unsqueeze 0 | warp matrix=(nan,0,0,0,1e30,0) size=(2,3) axis=(2,1)", 4},
                {"m = slice :4,:3 | reshape 2,2,3 | cast f16 ; warp matrix=m size=(3,3)", 4}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        fixture f;
        spoiler.flipped = rows[i].flipped;
        assert_true(load(&f, AC_TYPE_U8, (ac_shape){2, {6, 9}}, rows[i].steps));
        if (!passes(&f, &ours_contender) || passes(&f, &spoiled))
            fail_msg("%s: %s", rows[i].steps, f.error.message);
        unload(&f);
    }
}

static void a_peer_on_images_is_given_its_distance_but_must_do_the_work(void **state)
{
    (void)state;
    const contender rough = {"rough", ROLE_PEER, prepare_spoiled};
    const contender idle = {"idle", ROLE_PEER, prepare_idle};
    fixture f;
    spoiler.flipped = 0x40;
    assert_true(load(&f, AC_TYPE_U8, (ac_shape){2, {6, 9}},
                     "warp matrix=(1,0,0,0,1,0) size=(6,9) mode=nearest"));
    assert_true(passes(&f, &rough));
    double distance;
    assert_true(trial_distance(&f.trial, &distance, &f.error));
    assert_true(distance == 0x40);
    assert_false(passes(&f, &idle));
    unload(&f);
}

static void arithmetic_or_a_row_beyond_its_promise_is_caught(void **state)
{
    (void)state;
    const struct {
        const char *steps;
        ac_type type;
        unsigned char flipped;
    } rows[] = {{"mul 0.3", AC_TYPE_F32, 1},
                {"a = slice :,:1 ; div a | clip -9,9 | sub a", AC_TYPE_F32, 1},
                {"sigmoid", AC_TYPE_F32, 0x20},
                {"abs | add 1 | gelu", AC_TYPE_F32, 0x40},
                {"tanh | gelu tanh | silu | square", AC_TYPE_F16, 0x40},
                {"add 1 | log | rsqrt", AC_TYPE_BF16, 4},
                {"m = greater 0 ; where m,0.1", AC_TYPE_F16, 1},
                {"a = slice 0 ; equal a", AC_TYPE_I64, 1},
                {"mul x | div 7", AC_TYPE_I32, 1},
                {"add x scale=(0.05,0.04,0.2) zero=(3,-2,1)", AC_TYPE_I8, 2},
                {"mul 3 scale=(1,2,99)", AC_TYPE_U8, 2},
                {"softmax 0", AC_TYPE_F16, 2},
                {"tanh | log_softmax 1", AC_TYPE_F16, 8},
                {"layer_norm 0,1", AC_TYPE_F16, 2},
                {"rms_norm 0", AC_TYPE_BF16, 2},
                {"l2_norm -1", AC_TYPE_F16, 2},
                {"topk 0 k=2 smallest", AC_TYPE_I16, 1},
                {"floor | topk 1 k=4 indices", AC_TYPE_F32, 1},
                {"exp | topk 1 k=4 indices", AC_TYPE_F32, 1}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        fixture f;
        spoiler.flipped = rows[i].flipped;
        assert_true(load(&f, rows[i].type, (ac_shape){2, {6, 9}}, rows[i].steps));
        if (!passes(&f, &ours_contender) || passes(&f, &spoiled))
            fail_msg("%s: %s", rows[i].steps, f.error.message);
        unload(&f);
    }
}

static void a_result_that_is_nan_by_rights_is_not_called_wrong(void **state)
{
    (void)state;
    const char *const chains[] = {"sub 0.5 | log | max 1",
                                  "sub 0.5 | sqrt | cast i8 | cast f32",
                                  "sub x | div 0 | softmax 0",
                                  "sub 0.5 | log | topk 1 k=2",
                                  "sub 0.5 | sqrt | resize axis=1 size=4",
                                  "mul 0 | neg | reciprocal"};
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        fixture f;
        assert_true(load(&f, AC_TYPE_F32, (ac_shape){2, {6, 9}}, chains[i]));
        if (!passes(&f, &ours_contender))
            fail_msg("%s: %s", chains[i], f.error.message);
        unload(&f);
    }
}

static void an_answer_left_by_an_earlier_contender_does_not_count(void **state)
{
    (void)state;
    const contender idle = {"idle", ROLE_PEER, prepare_idle};
    fixture f;
    assert_true(load(&f, AC_TYPE_F32, (ac_shape){2, {4, 6}}, "mean 1"));
    assert_true(passes(&f, &ours_contender));
    assert_false(passes(&f, &idle));
    unload(&f);
}

static void only_the_bytes_that_must_move_are_counted(void **state)
{
    (void)state;
    const struct {
        const char *steps;
        size_t elements;
    } rows[] = {{"permute 1,0", 60 + 60},
                {"slice ::2", 30 + 30},
                {"mean 1", 60 + 6},
                {"slice 1: | mean 0", 50 + 10},
                {"mean 1 | slice :2", 20 + 2},
                {"slice ::2 | cast f16", 30 + 15},
                {"pad after=(0,2)", 60 + 72},
                {"tile 1,3 | slice :3", 30 + 90},
                {"a = slice :2 ; b = slice 4: ; concat a,b", 40 + 40},
                {"argmax 1 type=i32", 60 + 6},
                {"windows axis=1 size=3 | max 2", 60 + 48},
                {"resize axis=(0,1) size=(12,2)", 24 + 24},
                {"resize axis=1 size=2 mode=cubic", 48 + 12},
                {"resize axis=1 size=2 antialias", 60 + 12},
                {"warp matrix=(3,0,0,0,0.5,0) size=(4,3)", 12 + 12},
                {"mul 2 | add x | softmax 1", 60 + 60},
                {"topk 1 k=2", 60 + 12},
                {"concat x,x", 60 + 120},
                {"normalize axis=0 scale=1,2,3,4,5,6", 60 + 6 + 60}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        fixture f;
        assert_true(load(&f, AC_TYPE_F32, (ac_shape){2, {6, 10}}, rows[i].steps));
        assert_int_equal(f.trial.work.least_bytes, rows[i].elements * sizeof(float));
        unload(&f);
    }
}

static void tensors_are_aligned_and_quantized_as_the_peers_had_them(void **state)
{
    (void)state;
    fixture f;
    assert_true(load(&f, AC_TYPE_U8, (ac_shape){2, {6, 10}}, "mean 1"));
    const workload *work = &f.trial.work;
    assert_int_equal(((uintptr_t)work->input | (uintptr_t)work->output) % 64, 0);
    assert_true(work->input_info.quantization.scale == 0.05F);
    assert_true(work->output_info.quantization.scale == 0.04F);
    assert_int_equal(work->input_info.quantization.zero_point, 131);
    assert_int_equal(work->output_info.quantization.zero_point, 126);
    unload(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_wrong_bit_of_data_movement_is_caught_in_every_type),
        cmocka_unit_test(a_mean_beyond_its_promise_is_caught),
        cmocka_unit_test(a_conversion_beyond_its_promise_is_caught),
        cmocka_unit_test(a_reduction_or_a_resize_beyond_its_promise_is_caught),
        cmocka_unit_test(a_step_on_images_beyond_its_promise_is_caught),
        cmocka_unit_test(a_peer_on_images_is_given_its_distance_but_must_do_the_work),
        cmocka_unit_test(arithmetic_or_a_row_beyond_its_promise_is_caught),
        cmocka_unit_test(a_result_that_is_nan_by_rights_is_not_called_wrong),
        cmocka_unit_test(an_answer_left_by_an_earlier_contender_does_not_count),
        cmocka_unit_test(only_the_bytes_that_must_move_are_counted),
        cmocka_unit_test(tensors_are_aligned_and_quantized_as_the_peers_had_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
