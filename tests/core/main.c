#include "core/suites.h"

int main(void)
{
    const int failures = run_checks_tests() + run_index_map_tests() + run_iterator_tests() +
                         run_layout_tests() + run_scale_tests() + run_shape_tests() +
                         run_status_tests() + run_tensor_tests() + run_window_tests() +
                         run_window_loop_tests() + run_winograd_tests();
    return failures != 0;
}
