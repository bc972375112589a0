/* Operators and compiled graphs never allocate, and no call uses more than 16 KiB of stack.
 *
 * Threaded runs use a scheduler that runs every piece on the calling thread. That is the deepest a
 * stack can get, as a piece's frames then lie below the caller's. */
#include "integration/footprint.h"
#include "integration/trial.h"
#include "operators/placements.h"
#include "operators/random_images.h"
#include "operators/resizes.h"
#include "operators/rows.h"
#include "support/assertions.h"
#include "support/backends.h"
#include "support/operations.h"
#include "support/random_operators.h"
#include "support/random_tensors.h"
#include "support/schedulers.h"

#include <stdlib.h>

static void call_operator(void *argument)
{
    trial *self = argument;
    self->status = job_call(&self->work, self->output, self->scheduler, &self->error);
}

static void plan_describe_and_run(void *argument)
{
    trial *self = argument;
    ac_tensor_info inferred;
    self->status = job_infer(&self->work, &inferred, &self->error);
    if (self->status == AC_OK)
        self->status = job_plan(&self->work, self->options, &self->plan, &self->error);
    if (self->status != AC_OK)
        return;
    ac_plan_describe(&self->plan, self->text, sizeof self->text);
    self->status = ac_plan_run(&self->plan, self->work.input.data, self->output, self->scheduler,
                               &self->error);
}

static void assert_job_within_limits(const job *work, const ac_scheduler *scheduler)
{
    test_tensor output = tensor_create(&work->output_info);
    trial self = {.work = *work, .output = output.data, .scheduler = scheduler};
    assert_within_limits(call_operator, &self, AC_OK);
    FOR_EACH_BACKEND (backend) {
        self.options = &backend->options;
        assert_within_limits(plan_describe_and_run, &self, AC_OK);
    }
    tensor_free(&output);
}

static void squander(void *argument)
{
    char frame[STACK_LIMIT + 1] = "through libc";
    char *volatile escaped = frame; /* So that no compiler can shrink the frame. */
    *(char **)argument = strdup(escaped);
}

static void the_measure_sees_a_deep_frame_and_an_allocation_inside_libc(void **state)
{
    (void)state;
    char *copy = NULL;
    const footprint used = measure_footprint(squander, &copy);
    assert_string_equal(copy, "through libc");
    assert_int_equal(used.allocations, 1);
    assert_in_range(used.stack_bytes, STACK_LIMIT + 1, STACK_LIMIT + 1024);
    free(copy);
}

static void every_operator_stays_within_the_limits_alone_and_in_pieces(void **state)
{
    (void)state;
    FOR_EACH_JOB(work)
    {
        test_scheduler pool;
        assert_job_within_limits(work, NULL);
        assert_job_within_limits(work, reversed_scheduler(&pool, 32));
        if (pool.pieces == 0)
            fail_msg("%s ran in no pieces", work->name);
    }
}

static void random_shapes_and_strides_stay_within_the_limits(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 120) {
        const ac_shape shape = random_shape(random, 2000);
        job work = {.name = "a random job",
                    .input = random_input(random, random_mean_type(random), shape)};
        const ac_layer_desc descs[] = {
            {AC_LAYER_TRANSPOSE, .transpose = random_permute(random, &shape)},
            {AC_LAYER_STRIDED_SLICE, .strided_slice = random_strided_slice(random, &shape)},
            {AC_LAYER_RESHAPE, .reshape = random_reshape(random, &shape)},
            {AC_LAYER_MEAN, .mean = random_mean(random, &shape)},
            {AC_LAYER_REDUCE, .reduce = random_reduce(random, &work.input.info)},
            {AC_LAYER_REDUCE, .reduce = random_reduce(random, &work.input.info)},
            {AC_LAYER_REDUCE, .reduce = random_reduce(random, &work.input.info)},
            {AC_LAYER_SLIDING_WINDOWS, .sliding_windows = random_sliding_windows(random, &shape)},
        };
        work.desc = RANDOM_PICK(random, descs);
        assert_ok(job_infer(&work, &work.output_info, &error));
        assert_job_within_limits(&work, NULL);
        tensor_free(&work.input);
    }
}

static test_operation operation;
static test_tensor operation_output;

static void call_operation(void *argument)
{
    trial *self = argument;
    self->status = operation_call(&operation, &operation_output, self->scheduler, &self->error);
}

static void random_arithmetic_stays_within_the_limits(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 90) {
        const ac_shape shape =
            random_one_in(random, 15) ? SHAPE(3, 111, 97) : random_shape(random, 3000);
        operation = random_operation(random, 1 + (size_t)random_below(random, 3), shape, 0);
        ac_tensor_info result;
        assert_ok(operation_infer(&operation, &result, &error));
        operation_output = random_output(random, &result);
        test_scheduler pool;
        trial self = {.work.name = "random arithmetic", .scheduler = reversed_scheduler(&pool, 32)};
        assert_within_limits(call_operation, &self, AC_OK);
        tensor_free(&operation_output);
        operation_free(&operation);
    }
}

static void random_reductions_of_images_stay_within_the_limits_in_pieces(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 30) {
        const ac_shape shape = random_image_shape(random, random_one_in(random, 3) ? 60000 : 2000);
        job work = {.name = "a random reduction",
                    .input = random_input(random, random_mean_type(random), shape)};
        work.desc =
            (ac_layer_desc){AC_LAYER_REDUCE, .reduce = random_reduce(random, &work.input.info)};
        assert_ok(job_infer(&work, &work.output_info, &error));
        test_tensor output = random_output(random, &work.output_info);
        work.output_info = output.info;
        test_scheduler pool;
        trial self = {
            .work = work, .output = output.data, .scheduler = reversed_scheduler(&pool, 32)};
        assert_within_limits(call_operator, &self, AC_OK);
        tensor_free(&output);
        tensor_free(&work.input);
    }
}

static struct {
    placement call;
    placement_plan plan;
    test_tensor output;
} placed;

static void place_in_every_form(void *argument)
{
    trial *self = argument;
    self->status = placement_call(&placed.call, &placed.output, self->scheduler, &self->error);
    if (self->status == AC_OK)
        self->status = placement_make_plan(&placed.call, &placed.output.info, NULL, &placed.plan,
                                           &self->error);
    if (self->status != AC_OK)
        return;
    ac_plan_describe(placed.plan.plans, self->text, sizeof self->text);
    self->status = placement_run(&placed.call, &placed.plan, placed.output.data, self->scheduler,
                                 &self->error);
}

static void random_concats_pads_and_gathers_stay_within_the_limits(void **state)
{
    (void)state;
    const ac_layer_type types[] = {AC_LAYER_CONCAT, AC_LAYER_CONCAT, AC_LAYER_PAD, AC_LAYER_GATHER};
    FOR_EACH_ROUND (random, 150) {
        placed.call = random_placement(random, RANDOM_PICK(random, types),
                                       random_one_in(random, 3) ? 30000 : 2000);
        ac_tensor_info info;
        assert_ok(placement_infer(&placed.call, &info, &error));
        placed.output = random_output(random, &info);
        test_scheduler pool;
        trial self = {.work.name = ac_layer_type_name(placed.call.desc.type),
                      .scheduler = reversed_scheduler(&pool, 32)};
        assert_within_limits(place_in_every_form, &self, AC_OK);
        tensor_free(&placed.output);
        placement_free(&placed.call);
    }
}

/* The top k of each row of the work's input, as one call and as a graph's pass. */
static void take_top_k(void *argument)
{
    trial *self = argument;
    const ac_top_k_desc desc = {.axis = 1, .k = self->work.output_info.shape.extents[1]};
    const test_tensor *input = &self->work.input;
    self->status = ac_top_k(&input->info, input->data, &self->work.output_info, self->output, NULL,
                            NULL, &desc, self->scheduler, &self->error);
    if (self->status == AC_OK)
        self->status = ac_compiled_graph_run(self->compiled, (const void *[]){input->data},
                                             &self->output, NULL, 0, self->scheduler, &self->error);
}

static void top_k_stays_within_the_limits_at_any_k(void **state)
{
    (void)state;
    test_tensor input = tensor_iota(AC_TYPE_F32, SHAPE(4, 10000));
    for (ptrdiff_t k = 3; k <= 3000; k *= 10) {
        test_tensor output = tensor_dense(AC_TYPE_F32, SHAPE(4, k));
        test_scheduler pool;
        trial self = {.work = {.name = "top-k", .input = input, .output_info = output.info},
                      .output = output.data,
                      .scheduler = reversed_scheduler(&pool, 32)};
        ac_builder b = ac_build_start(NULL);
        ac_layer *x = ac_build_input(&b, input.info);
        ac_build_output(&b, ac_build_top_k(&b, ac_build_unary(&b, AC_UNARY_ABS, x), 1, k));
        assert_ok(ac_build_finish(&b, &self.compiled, &error));
        assert_within_limits(take_top_k, &self, AC_OK);
        ac_compiled_graph_destroy(self.compiled);
        tensor_free(&output);
    }
    tensor_free(&input);
}

static struct {
    ac_rowwise_desc desc;
    test_tensor input, term, output; /* The term is both the weight and the bias, if it has data. */
} rows;

static void call_rowwise(void *argument)
{
    trial *self = argument;
    const ac_tensor_info *term = rows.term.data ? &rows.term.info : NULL;
    self->status =
        ac_rowwise(&rows.input.info, rows.input.data, term, rows.term.data, term, rows.term.data,
                   &rows.output.info, rows.output.data, &rows.desc, self->scheduler, &self->error);
}

static void random_softmaxes_and_norms_stay_within_the_limits(void **state)
{
    (void)state;
    const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16};
    FOR_EACH_ROUND (random, 40) {
        const ac_type type = RANDOM_PICK(random, types);
        const ac_shape shape = random_one_in(random, 2) ? random_image_shape(random, 12000)
                                                        : SHAPE(random_between(random, 1, 2), 9000);
        rows.desc = random_rowwise(random, shape.rank);
        rows.input = random_input(random, type, shape);
        fill_random_rows(random, &rows.input, true);
        rows.term = random_one_in(random, 2) ? random_input(random, type, shape) : (test_tensor){0};
        rows.output = random_one_in(random, 2) ? random_output(random, &rows.input.info)
                                               : tensor_dense(type, shape);
        test_scheduler pool;
        trial self = {.work.name = "a softmax or a norm",
                      .scheduler = reversed_scheduler(&pool, 32)};
        assert_within_limits(call_rowwise, &self, AC_OK);
        tensor_free(&rows.output);
        tensor_free(&rows.term);
        tensor_free(&rows.input);
    }
}

/* A message goes through printf, which for a float takes more stack than any kernel. */
static void wording_an_error_stays_within_the_limits(void **state)
{
    (void)state;
    FOR_EACH_JOB(work)
    {
        trial self = {.work = *work};
        assert_within_limits(call_operator, &self, AC_ERROR_INVALID); /* No output. */
        self.output = (char *)work->input.data + 8;
        assert_within_limits(call_operator, &self, AC_ERROR_OVERLAP);
        self.work.output_info = dense_info(work->output_info.type, SHAPE(1, 2, 3, 4, 5, 6, 7, 8));
        assert_within_limits(call_operator, &self, AC_ERROR_INVALID);
        self.work.output_info.quantization.scale = -0x1p-149F;
        assert_within_limits(call_operator, &self, AC_ERROR_INVALID);
        self.work.input.info.strides[0] = PTRDIFF_MIN;
        assert_within_limits(call_operator, &self, AC_ERROR_OVERFLOW);
    }
}

static void random_resizes_stay_within_the_limits(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 60) {
        const ptrdiff_t budget = random_one_in(random, 6) ? 20000 : 2000;
        job work = {.name = "a random resize",
                    .input = random_input(random, random_resize_type(random),
                                          random_image_shape(random, budget))};
        work.desc = (ac_layer_desc){AC_LAYER_RESIZE,
                                    .resize = random_resize(random, &work.input.info, budget)};
        assert_ok(job_infer(&work, &work.output_info, &error));
        assert_job_within_limits(&work, NULL);
        tensor_free(&work.input);
    }
}

static struct {
    image_call call;
    test_tensor output;
} imaged;

static void call_image_operator(void *argument)
{
    trial *self = argument;
    self->status = image_call_once(&imaged.call, &imaged.output, self->scheduler, &self->error);
}

static void plan_and_run_image_operator(void *argument)
{
    trial *self = argument;
    self->status =
        image_plan(&imaged.call, &imaged.output.info, self->options, &self->plan, &self->error);
    if (self->status != AC_OK)
        return;
    ac_plan_describe(&self->plan, self->text, sizeof self->text);
    self->status =
        image_run(&imaged.call, &self->plan, imaged.output.data, self->scheduler, &self->error);
}

static void assert_image_call_within_limits(test_random *random, image_call call)
{
    const ac_tensor_info output_info = random_image_output(random, &call);
    imaged.call = call;
    imaged.output = tensor_create(&output_info);
    test_scheduler pool;
    trial self = {.work.name = ac_layer_type_name(call.desc.type),
                  .options = &first_backend()->options,
                  .scheduler = reversed_scheduler(&pool, 32)};
    assert_within_limits(call_image_operator, &self, AC_OK);
    assert_within_limits(plan_and_run_image_operator, &self, AC_OK);
    imaged.output.info.quantization.scale = -0x1p-149F;
    assert_within_limits(call_image_operator, &self, AC_ERROR_INVALID);
    tensor_free(&imaged.output);
    image_free(&call);
}

static void random_filters_frames_of_yuv_and_warps_stay_within_the_limits(void **state)
{
    (void)state;
    static const ac_layer_type types[] = {AC_LAYER_RESIZE, AC_LAYER_YUV_TO_RGB, AC_LAYER_WARP};
    FOR_EACH_ROUND (random, 20) {
        const ptrdiff_t budget = random_one_in(random, 10) ? 30000 : 1000;
        for (size_t i = 0; i < COUNT_OF(types); i++)
            assert_image_call_within_limits(random, random_image_call(random, types[i], budget));
    }
    for (int tall = 0; tall <= 1; tall++) {
        const ac_resize_desc thousandth = {
            AXES(0, 1), {3, 3}, AC_INTERPOLATION_CUBIC, .antialias = true};
        const ac_shape shape = tall ? SHAPE(3001, 2) : SHAPE(2, 3001);
        assert_image_call_within_limits(&(test_random){1},
                                        resize_call(IMAGE(AC_TYPE_F16, shape, 1, 2), thousandth));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_measure_sees_a_deep_frame_and_an_allocation_inside_libc),
        cmocka_unit_test(every_operator_stays_within_the_limits_alone_and_in_pieces),
        cmocka_unit_test(random_shapes_and_strides_stay_within_the_limits),
        cmocka_unit_test(random_arithmetic_stays_within_the_limits),
        cmocka_unit_test(random_reductions_of_images_stay_within_the_limits_in_pieces),
        cmocka_unit_test(random_concats_pads_and_gathers_stay_within_the_limits),
        cmocka_unit_test(random_resizes_stay_within_the_limits),
        cmocka_unit_test(random_filters_frames_of_yuv_and_warps_stay_within_the_limits),
        cmocka_unit_test(top_k_stays_within_the_limits_at_any_k),
        cmocka_unit_test(random_softmaxes_and_norms_stay_within_the_limits),
        cmocka_unit_test(wording_an_error_stays_within_the_limits),
    };
    int failures = cmocka_run_group_tests_name("operators", tests, NULL, NULL);
    failures += run_graph_footprint_tests();
    print_message("The deepest run used %zu bytes of stack.\n", deepest_stack());
    return failures;
}
