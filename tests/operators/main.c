#include "operators/groups.h"

int main(void)
{
    int failed = 0;
    failed += run_arguments_tests();
    failed += run_arithmetic_tests();
    failed += run_arithmetic_arguments_tests();
    failed += run_axis_dialects_tests();
    failed += run_concat_tests();
    failed += run_convert_tests();
    failed += run_convert_arguments_tests();
    failed += run_elements_tests();
    failed += run_filters_tests();
    failed += run_gather_tests();
    failed += run_map_tests();
    failed += run_mean_tests();
    failed += run_overlap_tests();
    failed += run_permute_tests();
    failed += run_placement_tests();
    failed += run_reduce_tests();
    failed += run_reshape_tests();
    failed += run_resize_tests();
    failed += run_rowwise_tests();
    failed += run_slice_dialects_tests();
    failed += run_sliding_windows_tests();
    failed += run_squeeze_tests();
    failed += run_strided_slice_tests();
    failed += run_uncounted_lists_tests();
    failed += run_views_tests();
    failed += run_warp_tests();
    failed += run_yuv_tests();
    return failed != 0;
}
