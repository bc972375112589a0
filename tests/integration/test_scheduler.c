/* A user's window on a scheduler, and the floating-point mode that every piece runs in. */
#include "cpu/float_mode.h"
#include "support/assertions.h"
#include "support/random.h"
#include "support/schedulers.h"
#include "support/tensors.h"

#include <arm_compute/ac.h>

#include <fenv.h>
#include <stdatomic.h>
#include <string.h>

enum { LOWEST = -3, SIDE = 16 };

typedef struct census {
    unsigned char visits[SIDE][SIDE][SIDE];
    atomic_int pieces;
    atomic_int empty_pieces;
} census;

static unsigned char *visits_at(census *self, const ac_loop *loop)
{
    const ptrdiff_t *at = loop->id.at;
    return &self->visits[at[0] - LOWEST][at[1] - LOWEST][at[2] - LOWEST];
}

/* Differs wherever a piece cuts a step short. */
static unsigned char volume_of(const ac_loop *loop)
{
    return (unsigned char)(ac_loop_extent(loop, 0) * ac_loop_extent(loop, 1) *
                           ac_loop_extent(loop, 2));
}

static void visit(void *context, const ac_window *piece)
{
    census *self = context;
    self->pieces++;
    self->empty_pieces += ac_window_total_steps(piece) == 0;
    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0)
        *visits_at(self, &loop) += volume_of(&loop);
}

static void every_step_of_any_window_is_run_once_and_no_piece_is_empty(void **state)
{
    (void)state;
    FOR_EACH_ROUND (random, 200) {
        ac_window window = {.rank = 3};
        for (int axis = 0; axis < window.rank; axis++) {
            const ptrdiff_t start = (ptrdiff_t)random_between(random, LOWEST, 3);
            window.ranges[axis] = (ac_range){start, start + (ptrdiff_t)random_between(random, 0, 9),
                                             (ptrdiff_t)random_between(random, 1, 4)};
        }
        test_scheduler pool;
        const ac_scheduler *threads =
            threaded_scheduler(&pool, (size_t)random_between(random, 1, 4));
        for (int pooled = 0; pooled <= 1; pooled++) {
            census seen = {.pieces = 0};
            census expected = {.pieces = 0};
            assert_ok(
                ac_window_schedule(&window, 0, visit, &seen, pooled ? threads : NULL, &error));
            visit(&expected, &window);
            assert_memory_equal(seen.visits, expected.visits, sizeof seen.visits);
            assert_int_equal(seen.empty_pieces, 0);
        }
    }
}

static void count_piece(void *pieces, const ac_window *piece)
{
    (void)piece;
    ++*(int *)pieces;
}

static int pieces_of(ac_shape shape, size_t bytes, size_t threads)
{
    const ac_window window = ac_window_from_shape(&shape, NULL, NULL);
    test_scheduler pool;
    int pieces = 0;
    assert_ok(ac_window_schedule(&window, bytes, count_piece, &pieces,
                                 reversed_scheduler(&pool, threads), &error));
    assert_int_equal(pool.calls, pieces > 1);
    return pieces;
}

static void a_batch_of_one_is_cut_on_its_inner_axes_and_small_work_is_not_cut(void **state)
{
    (void)state;
    const ac_shape image = SHAPE(1, 2, 224, 224);
    assert_int_equal(pieces_of(image, 0, 4), 32);
    assert_int_equal(pieces_of(image, SIZE_MAX, 4), 32);
    assert_int_equal(pieces_of(image, 256 << 10, 4), 8);
    assert_int_equal(pieces_of(image, 100 << 10, 4), 1);
    assert_int_equal(pieces_of(image, 0, 1), 1);
    assert_int_equal(pieces_of((ac_shape){0}, 0, 4), 1);
    assert_int_equal(pieces_of(SHAPE(5, 0), 0, 4), 0);
}

static void a_bad_window_kernel_or_scheduler_is_refused_before_anything_runs(void **state)
{
    (void)state;
    const ac_window window = {1, {{0, 4, 1}}};
    int pieces = 0;
    assert_fails(
        ac_window_schedule(&(ac_window){1, {{0, 4, 0}}}, 0, count_piece, &pieces, NULL, &error),
        AC_ERROR_INVALID, "step 0");
    assert_fails(ac_window_schedule(NULL, 0, count_piece, &pieces, NULL, &error), AC_ERROR_INVALID,
                 "window is NULL");
    assert_fails(ac_window_schedule(&window, 0, NULL, &pieces, NULL, &error), AC_ERROR_INVALID,
                 "kernel is NULL");
    assert_fails(ac_window_schedule(&window, 0, count_piece, &pieces, &(ac_scheduler){0}, &error),
                 AC_ERROR_INVALID, "parallel_for is NULL");
    assert_int_equal(pieces, 0);
}

#if defined(__aarch64__) || defined(__ARM_FP)
#define FLUSH_TO_ZERO (1U << 24)
#elif defined(__SSE__)
#define FLUSH_TO_ZERO 0x8040U
#else
#define FLUSH_TO_ZERO 0
#endif

typedef struct float_mode {
    bool flushes;
    int rounding;
} float_mode;

static void enter(float_mode mode)
{
    const ac_float_mode others = ac_get_float_mode() & ~(ac_float_mode)FLUSH_TO_ZERO;
    ac_set_float_mode(others | (mode.flushes ? FLUSH_TO_ZERO : 0));
    fesetround(mode.rounding);
}

static float_mode current_mode(void)
{
    return (float_mode){(ac_get_float_mode() & FLUSH_TO_ZERO) != 0, fegetround()};
}

/* A pool whose one thread is in the mode at `context`, and must be left in it. */
static void run_in_own_mode(void *context, size_t count, ac_task *task, void *argument)
{
    const float_mode *own = context;
    const float_mode callers = current_mode();
    enter(*own);
    for (size_t index = 0; index < count; index++)
        task(argument, index);
    const float_mode left = current_mode();
    enter(callers);
    assert_true(left.flushes == own->flushes && left.rounding == own->rounding);
}

static void assert_runs_in_the_callers_mode(const ac_plan *plan, const void *input,
                                            const ac_tensor_info *output_info)
{
    float_mode modes[] = {{false, FE_TONEAREST}, {true, FE_UPWARD}};
    test_tensor alone[] = {tensor_create(output_info), tensor_create(output_info)};
    test_tensor shared = tensor_create(output_info);
    for (int caller = 0; caller < 2; caller++) {
        const ac_scheduler pool = {.parallel_for = run_in_own_mode, .context = &modes[!caller]};
        enter(modes[caller]);
        assert_ok(ac_plan_run(plan, input, alone[caller].data, NULL, &error));
        assert_ok(ac_plan_run(plan, input, shared.data, &pool, &error));
        enter(modes[0]);
        assert_memory_equal(shared.block, alone[caller].block, shared.block_size);
    }
    /* Else equal bits would prove nothing. */
    assert_memory_not_equal(alone[0].block, alone[1].block, shared.block_size);
    tensor_free(&alone[0]);
    tensor_free(&alone[1]);
    tensor_free(&shared);
}

static void a_pools_floating_point_mode_changes_no_bit(void **state)
{
    (void)state;
    if (FLUSH_TO_ZERO == 0)
        skip();
    const double subnormals[] = {1e-39, 3e-39, 2e-40};
    test_tensor input = tensor_of(AC_TYPE_F32, SHAPE(256, 256), subnormals, COUNT_OF(subnormals));
    ac_tensor_info output_info;
    ac_plan plan;

    /* The first is shared by its outputs, and the second by segments of its terms. */
    const ac_mean_desc means[] = {{.axes = AXES(1)}, {.axes = AXES(0, 1)}};
    for (size_t i = 0; i < COUNT_OF(means); i++) {
        assert_ok(ac_mean_infer(&input.info, &means[i], &output_info, &error));
        assert_ok(ac_mean_plan(&input.info, &output_info, &means[i], NULL, &plan, &error));
        assert_runs_in_the_callers_mode(&plan, input.data, &output_info);
    }
    const ac_convert_desc scale = {.scale = {.count = 1, .at = {0.3F}}};
    assert_ok(ac_convert_plan(&input.info, &input.info, &scale, NULL, &plan, &error));
    assert_runs_in_the_callers_mode(&plan, input.data, &input.info);

    const ac_resize_desc resize = {
        .axes = AXES(1), .sizes = {200}, .interpolation = AC_INTERPOLATION_BILINEAR};
    assert_ok(ac_resize_infer(&input.info, &resize, &output_info, &error));
    assert_ok(ac_resize_plan(&input.info, &output_info, &resize, NULL, &plan, &error));
    assert_runs_in_the_callers_mode(&plan, input.data, &output_info);
    tensor_free(&input);
}

typedef struct row_job {
    atomic_int pieces;
    ptrdiff_t failing; /* The piece that starts here fails. */
    unsigned char visits[1000];
} row_job;

/* Its scratch is a flag that is set while some call has it. */
static ac_status visit_row(void *context, const ac_window *piece, void *scratch, ac_error *error)
{
    row_job *self = context;
    if (atomic_exchange((atomic_int *)scratch, 1) != 0)
        return AC_ERROR_OVERLAP;
    self->pieces++;
    AC_EXECUTE_WINDOW_LOOP (loop, piece, NULL, 0)
        for (ptrdiff_t i = 0; i < ac_loop_extent(&loop, 1); i++)
            self->visits[loop.id.at[1] + i] += 1 + (loop.id.at[1] % 16 != 0);
    atomic_store((atomic_int *)scratch, 0);
    if (piece->ranges[1].start != self->failing)
        return AC_OK;
    strcpy(error->message, "the first piece is bad");
    return AC_ERROR_UNSUPPORTED;
}

static const ac_window one_row = {2, {{0, 1, 1}, {0, 1000, 1000}}};

static void one_row_is_shared_in_grains_and_no_scratch_serves_two_calls_at_once(void **state)
{
    (void)state;
    for (size_t scratches = 1; scratches <= 5; scratches++) {
        test_scheduler pool;
        row_job seen = {.failing = -1};
        atomic_int flags[6] = {0, 0, 0, 0, 0, 0};
        flags[scratches] = 1;
        const ac_window_job job = {visit_row, &seen, .scratch_bytes = sizeof *flags, .grain = 16};
        assert_ok(ac_window_run(&one_row, &job, flags, scratches * sizeof *flags + 1,
                                threaded_scheduler(&pool, 4), &error));
        assert_int_equal(seen.pieces, scratches > 1 ? 32 : 1);
        for (size_t i = 0; i < sizeof seen.visits; i++)
            assert_int_equal(seen.visits[i], 1);
    }
}

static void a_failing_kernel_ends_the_job_with_its_status_and_its_message(void **state)
{
    (void)state;
    test_scheduler pools[2];
    const ac_scheduler *schedulers[] = {NULL, reversed_scheduler(pools, 4),
                                        threaded_scheduler(pools + 1, 4)};
    for (size_t i = 0; i <= COUNT_OF(pools); i++) {
        row_job seen = {.failing = 0};
        atomic_int flags[4] = {0, 0, 0, 0};
        const ac_window_job job = {visit_row, &seen, .scratch_bytes = sizeof *flags, .grain = 16};
        assert_fails(ac_window_run(&one_row, &job, flags, sizeof flags, schedulers[i], &error),
                     AC_ERROR_UNSUPPORTED, "the first piece is bad");
        assert_true(i == 2 || seen.pieces == 1);
        flags[0] = 1;
        assert_fails(ac_window_run(&one_row, &job, flags, sizeof flags, NULL, &error),
                     AC_ERROR_OVERLAP, ac_status_name(AC_ERROR_OVERLAP));
    }
}

static void a_job_needs_room_for_one_scratch(void **state)
{
    (void)state;
    char room[8];
    ac_window_job job = {visit_row, .scratch_bytes = 9};
    assert_fails(ac_window_run(&one_row, &job, room, sizeof room, NULL, &error), AC_ERROR_INVALID,
                 "one scratch takes 9 bytes");
    assert_fails(ac_window_run(&one_row, &job, NULL, 9, NULL, &error), AC_ERROR_INVALID,
                 "workspace is NULL");
    job.grain = -1;
    assert_fails(ac_window_run(&one_row, &job, room, 9, NULL, &error), AC_ERROR_INVALID, "grain");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_of_any_window_is_run_once_and_no_piece_is_empty),
        cmocka_unit_test(a_batch_of_one_is_cut_on_its_inner_axes_and_small_work_is_not_cut),
        cmocka_unit_test(a_bad_window_kernel_or_scheduler_is_refused_before_anything_runs),
        cmocka_unit_test(a_pools_floating_point_mode_changes_no_bit),
        cmocka_unit_test(one_row_is_shared_in_grains_and_no_scratch_serves_two_calls_at_once),
        cmocka_unit_test(a_failing_kernel_ends_the_job_with_its_status_and_its_message),
        cmocka_unit_test(a_job_needs_room_for_one_scratch),
    };
    return cmocka_run_group_tests_name("scheduler", tests, NULL, NULL);
}
