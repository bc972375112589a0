#include "core/suites.h"

enum { MOST_VISITS = 256, ITERATORS = 11 };

/* What a loop's body saw. */
typedef struct trace {
    size_t iterators;
    int count;
    struct {
        ac_coordinates id;
        ptrdiff_t extents[AC_MAX_RANK];
        ptrdiff_t offsets[ITERATORS];
    } visits[MOST_VISITS];
} trace;

static void record(void *context, const ac_loop *loop, const ac_iterator *iterators)
{
    trace *seen = context;
    assert_in_range(seen->count, 0, MOST_VISITS - 1);
    seen->visits[seen->count].id = loop->id;
    for (int axis = 0; axis < loop->id.rank; axis++)
        seen->visits[seen->count].extents[axis] = ac_loop_extent(loop, axis);
    for (size_t i = 0; i < seen->iterators; i++)
        seen->visits[seen->count].offsets[i] = ac_iterator_offset(&iterators[i]);
    seen->count++;
}

/* Runs both forms of the loop, the second on the iterators as the first left them. They must agree.
 */
static const trace *follow(const ac_window *window, ac_iterator *iterators, size_t count)
{
    static trace by_macro, by_callback;
    by_macro.iterators = by_callback.iterators = count;
    by_macro.count = by_callback.count = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, window, iterators, count)
        record(&by_macro, &loop, iterators);
    ac_execute_window_loop(window, iterators, count, record, &by_callback);

    assert_int_equal(by_macro.count, by_callback.count);
    for (int i = 0; i < by_macro.count; i++) {
        assert_memory_equal(by_macro.visits[i].id.at, by_callback.visits[i].id.at,
                            sizeof by_macro.visits[i].id.at);
        assert_memory_equal(by_macro.visits[i].offsets, by_callback.visits[i].offsets,
                            sizeof by_macro.visits[i].offsets);
    }
    return &by_macro;
}

static void the_last_axis_runs_fastest_and_coordinates_are_absolute(void **state)
{
    (void)state;
    size_t bytes;
    const ac_view view = padded_example(&bytes);
    const ac_window window = WINDOW({0, 2, 1}, {1, 3, 1}, {1, 5, 2});
    ac_iterator iterator = ac_iterator_make(&view.info, NULL, &window);
    const trace *seen = follow(&window, &iterator, 1);

    const ptrdiff_t offsets[] = {48, 56, 92, 100, 356, 364, 400, 408};
    assert_int_equal(seen->count, 8);
    for (int i = 0; i < 8; i++) {
        assert_int_equal(seen->visits[i].offsets[0], offsets[i]);
        assert_values(seen->visits[i].id.at, seen->visits[i].id.rank, i / 4, 1 + i / 2 % 2,
                      1 + i % 2 * 2);
    }
}

static void a_scalar_window_runs_once_and_an_empty_one_never(void **state)
{
    (void)state;
    ac_iterator iterator = ac_iterator_from_strides(NULL, NULL, &(ac_window){0});
    assert_int_equal(follow(&(ac_window){0}, &iterator, 1)->count, 1);
    assert_int_equal(follow(&WINDOW({0, 0, 1}, {0, 3, 1}), NULL, 0)->count, 0);
    assert_int_equal(follow(&WINDOW({0, 3, 1}, {2, 2, 1}), NULL, 0)->count, 0);
}

static void the_body_can_ask_how_long_a_partial_step_is(void **state)
{
    (void)state;
    const trace *seen = follow(&WINDOW({0, 3, 2}, {0, 10, 4}), NULL, 0);
    assert_int_equal(seen->count, 6);
    for (int i = 0; i < 6; i++)
        assert_values(seen->visits[i].extents, 2, i < 3 ? 2 : 1, i % 3 < 2 ? 4 : 2);
}

static void a_step_past_the_integer_limit_is_never_taken(void **state)
{
    (void)state;
    const ac_range edge = {PTRDIFF_MAX - 5, PTRDIFF_MAX, 4};
    const trace *seen = follow(&WINDOW(edge, edge, {1, 3, PTRDIFF_MAX}), NULL, 0);
    assert_int_equal(seen->count, 4);
    assert_values(seen->visits[3].id.at, 3, PTRDIFF_MAX - 1, PTRDIFF_MAX - 1, 1);
    assert_values(seen->visits[3].extents, 3, 1, 1, 2);
}

static void an_iterator_stands_still_on_a_broadcast_axis(void **state)
{
    (void)state;
    ac_view view = {dense_info(AC_TYPE_U8, SHAPE(4, 1, 8)), 0};
    assert_ok(ac_broadcast_view(&view, &SHAPE(4, 6, 8), &error));
    const ac_window window = ac_window_from_shape(&view.info.shape, NULL, NULL);
    ac_iterator iterator = ac_iterator_make(&view.info, NULL, &window);
    const trace *seen = follow(&window, &iterator, 1);
    assert_int_equal(seen->count, 4 * 6 * 8);
    for (int i = 0; i < seen->count; i++)
        assert_int_equal(seen->visits[i].offsets[0], i / 48 * 8 + i % 8);
}

/* Iterator i has strides of its own, and comes from a window moved by i and with steps i + 1 times
 * as long. */
static ptrdiff_t stride_of(int iterator, int axis)
{
    return (iterator * 7 + axis * 13) % 19 - 9;
}

static void check_against_counting(const ac_window *window)
{
    ac_iterator iterators[ITERATORS];
    ac_shape steps = {.rank = window->rank};
    for (int i = 0; i < ITERATORS; i++) {
        ptrdiff_t strides[AC_MAX_RANK];
        ac_window own = *window;
        for (int axis = 0; axis < window->rank; axis++) {
            strides[axis] = stride_of(i, axis);
            own.ranges[axis].start += i;
            own.ranges[axis].step *= i + 1;
            steps.extents[axis] = ac_window_steps(window, axis);
        }
        iterators[i] = ac_iterator_from_strides(strides, NULL, &own);
    }
    const trace *seen = follow(window, iterators, ITERATORS);
    assert_int_equal(seen->count, ac_shape_elements(&steps));
    for (int visit = 0; visit < seen->count; visit++) {
        const ac_coordinates taken = ac_index2coords(&steps, visit);
        for (int i = 0; i < ITERATORS; i++) {
            ptrdiff_t offset = 0;
            for (int axis = 0; axis < window->rank; axis++) {
                const ac_range range = window->ranges[axis];
                const ptrdiff_t moved = taken.at[axis] * range.step;
                assert_int_equal(seen->visits[visit].id.at[axis], range.start + moved);
                offset += (range.start + i + moved * (i + 1)) * stride_of(i, axis);
            }
            assert_int_equal(seen->visits[visit].offsets[i], offset);
        }
    }
}

static void many_iterators_from_other_windows_keep_step_on_every_small_window(void **state)
{
    (void)state;
    const ac_range ranges[] = {{3, 3, 1}, {2, 4, 5}, {-1, 1, 1}, {1, 8, 3}};
    for (int rank = 0; rank <= 4; rank++)
        for (int choice = 0; choice < 1 << 2 * rank; choice++) {
            ac_window window = {.rank = rank};
            for (int axis = 0; axis < rank; axis++)
                window.ranges[axis] = ranges[choice >> 2 * axis & 3];
            check_against_counting(&window);
        }
    const ac_window deepest = ac_window_from_shape(&SHAPE(2, 2, 2, 2, 2, 2, 2, 2), NULL, NULL);
    check_against_counting(&deepest);
}

static void break_ends_the_whole_loop_where_it_stands(void **state)
{
    (void)state;
    const ac_window window = WINDOW({0, 2, 1}, {0, 3, 1});
    for (ptrdiff_t last = 0; last < 6; last++) {
        ac_iterator iterator = ac_iterator_from_strides((ptrdiff_t[]){3, 1}, NULL, &window);
        int visits = 0;
        AC_EXECUTE_WINDOW_LOOP (loop, &window, &iterator, 1) {
            visits++;
            if (ac_iterator_offset(&iterator) == last)
                break;
        }
        assert_int_equal(visits, last + 1);
        assert_int_equal(ac_iterator_offset(&iterator), last);
    }
}

static void continue_goes_on_to_the_next_step(void **state)
{
    (void)state;
    const ac_window window = WINDOW({0, 2, 1}, {0, 3, 1});
    ac_iterator iterator = ac_iterator_from_strides((ptrdiff_t[]){3, 1}, NULL, &window);
    ptrdiff_t offsets[6];
    int count = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, &window, &iterator, 1) {
        if (loop.id.at[1] != 1)
            continue;
        offsets[count++] = ac_iterator_offset(&iterator);
    }
    assert_values(offsets, count, 1, 4);
}

static void the_macro_evaluates_each_argument_once_and_is_one_statement(void **state)
{
    (void)state;
    const ac_window window = WINDOW({0, 2, 1}, {0, 3, 1});
    ac_iterator iterator = {0};
    int uses[3] = {0};
    int visits = 0;
    if (window.rank == 2)
        AC_EXECUTE_WINDOW_LOOP (loop, (uses[0]++, &window), (uses[1]++, &iterator), (uses[2]++, 1))
            visits++;
    else
        fail();
    assert_int_equal(visits, 6);
    assert_values(uses, 3, 1, 1, 1);
}

static void the_body_may_walk_an_iterator_by_hand_or_by_an_inner_loop(void **state)
{
    (void)state;
    const ac_window rows = WINDOW({0, 2, 1}, {0, 1, 1});
    const ac_window row = WINDOW({0, 1, 1}, {0, 3, 1});
    ac_iterator iterator = ac_iterator_from_strides((ptrdiff_t[]){10, 1}, NULL, &rows);
    ptrdiff_t offsets[8];
    int count = 0;
    AC_EXECUTE_WINDOW_LOOP (outer, &rows, &iterator, 1) {
        ac_iterator_increment(&iterator, 1);
        offsets[count++] = ac_iterator_offset(&iterator);
        ac_iterator_reset(&iterator, 1);
        AC_EXECUTE_WINDOW_LOOP (inner, &row, &iterator, 1)
            offsets[count++] = ac_iterator_offset(&iterator);
    }
    assert_values(offsets, count, 1, 0, 1, 2, 11, 10, 11, 12);
}

static void in_the_body_a_reset_returns_to_the_step_of_the_loop(void **state)
{
    (void)state;
    const ac_window window = WINDOW({0, 2, 1}, {0, 3, 1});
    ac_iterator iterator = ac_iterator_from_strides((ptrdiff_t[]){10, 1}, NULL, &window);
    AC_EXECUTE_WINDOW_LOOP (loop, &window, &iterator, 1) {
        const ptrdiff_t here = 10 * loop.id.at[0] + loop.id.at[1];
        ac_iterator_increment(&iterator, 0);
        assert_int_equal(ac_iterator_offset(&iterator), here + 10);
        ac_iterator_reset(&iterator, 0);
        assert_int_equal(ac_iterator_offset(&iterator), here);
    }
}

int run_window_loop_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_axis_runs_fastest_and_coordinates_are_absolute),
        cmocka_unit_test(a_scalar_window_runs_once_and_an_empty_one_never),
        cmocka_unit_test(the_body_can_ask_how_long_a_partial_step_is),
        cmocka_unit_test(a_step_past_the_integer_limit_is_never_taken),
        cmocka_unit_test(an_iterator_stands_still_on_a_broadcast_axis),
        cmocka_unit_test(many_iterators_from_other_windows_keep_step_on_every_small_window),
        cmocka_unit_test(break_ends_the_whole_loop_where_it_stands),
        cmocka_unit_test(continue_goes_on_to_the_next_step),
        cmocka_unit_test(the_macro_evaluates_each_argument_once_and_is_one_statement),
        cmocka_unit_test(the_body_may_walk_an_iterator_by_hand_or_by_an_inner_loop),
        cmocka_unit_test(in_the_body_a_reset_returns_to_the_step_of_the_loop),
    };
    return cmocka_run_group_tests_name("window_loop", tests, NULL, NULL);
}
