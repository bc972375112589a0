/* Windows, iterators and the loop. Most of this is inline, and so compiled into users' programs. */
#include "all_names.h"

static bool range_is(ac_range range, ptrdiff_t start, ptrdiff_t end, ptrdiff_t step)
{
    return range.start == start && range.end == end && range.step == step;
}

static void edit_windows(void)
{
    const ac_region region = {{2, {1, 2}}, {2, {4, 9}}};
    ac_window window = ac_window_from_region(&region, (const ptrdiff_t[]){1, 4}, NULL);
    EXPECT_OK(ac_window_validate(&window, NULL));
    EXPECT(ac_window_steps(&window, 1) == 3 && ac_window_total_steps(&window) == 12);
    EXPECT(range_is(ac_window_split(&window, 0, 1, 2).ranges[0], 3, 5, 1));

    ac_window slice = ac_window_first_slice(&window, 1);
    EXPECT(ac_window_next_slice(&window, 1, &slice) && range_is(slice.ranges[0], 2, 3, 1));

    ac_window_shift(&window, 1, 2);
    ac_window_adjust(&window, 1, -2, 3);
    ac_window_scale(&window, 1, 1, 2);
    EXPECT(range_is(window.ranges[1], 1, 8, 2));

    ac_tensor_info info = matrix_info();
    window = ac_window_from_shape(&info.shape, NULL, NULL);
    EXPECT(ac_window_collapse(&window, 0, 1, &info, 1) && ac_window_total_steps(&window) == 6);
}

static void move_an_iterator(void)
{
    const ac_tensor_info info = matrix_info();
    const ac_window window = {2, {{0, 2, 1}, {0, 3, 2}}};
    ac_iterator iterator = ac_iterator_from_strides(info.strides, matrix, &window);
    ac_iterator_increment(&iterator, 0);
    ac_iterator_increment(&iterator, 1);
    EXPECT(ac_iterator_ptr(&iterator) == &matrix[5]);
    ac_iterator_reset(&iterator, 1);
    EXPECT(ac_iterator_offset(&iterator) == 12);
}

static void add_step(void *total, const ac_loop *loop, const ac_iterator *iterators)
{
    const float *values = ac_iterator_ptr(&iterators[0]);
    for (ptrdiff_t i = 0; i < ac_loop_extent(loop, 1); i++)
        *(float *)total += values[i] * (float)(loop->id.at[0] + 1);
}

static void run_loops(void)
{
    const ac_tensor_info info = matrix_info();
    const ac_window window = ac_window_from_shape(&info.shape, (const ptrdiff_t[]){1, 2}, NULL);
    ac_iterator iterator = ac_iterator_make(&info, matrix, &window);
    ac_loop_body *const body = add_step;
    float by_macro = 0, by_callback = 0;
    AC_EXECUTE_WINDOW_LOOP (loop, &window, &iterator, 1)
        body(&by_macro, &loop, &iterator);
    ac_execute_window_loop(&window, &iterator, 1, body, &by_callback);
    EXPECT(by_macro == 27 && by_callback == 27);
}

void use_windows(void)
{
    edit_windows();
    move_an_iterator();
    run_loops();
}
