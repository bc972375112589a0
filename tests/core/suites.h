/* The core's tests are one program, with a group for each header. */
#ifndef AC_TESTS_CORE_SUITES_H
#define AC_TESTS_CORE_SUITES_H

#include "support/assertions.h"
#include "support/tensors.h"

#include <arm_compute/ac.h>

#define LIST_LENGTH(type, ...) ((int)(sizeof((type[]){__VA_ARGS__}) / sizeof(type)))
#define AT(...)                ((ac_coordinates){LIST_LENGTH(ptrdiff_t, __VA_ARGS__), {__VA_ARGS__}})
#define WINDOW(...)            ((ac_window){LIST_LENGTH(ac_range, __VA_ARGS__), {__VA_ARGS__}})

/* f32 [2,3,5] with top 1, right 2, bottom 3 and left 4. */
static inline ac_view padded_example(size_t *bytes)
{
    ac_view view;
    assert_ok(ac_tensor_info_padded(AC_TYPE_F32, &SHAPE(2, 3, 5), &(ac_border){1, 2, 3, 4}, &view,
                                    bytes, &error));
    return view;
}

/* Each returns the number of tests that failed. */
int run_checks_tests(void);
int run_index_map_tests(void);
int run_iterator_tests(void);
int run_layout_tests(void);
int run_scale_tests(void);
int run_shape_tests(void);
int run_status_tests(void);
int run_tensor_tests(void);
int run_window_tests(void);
int run_window_loop_tests(void);
int run_winograd_tests(void);

#endif
