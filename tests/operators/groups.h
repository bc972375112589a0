/* The groups of test_operators, one to a file. Each returns how many of its tests failed. */
#ifndef AC_TESTS_OPERATORS_GROUPS_H
#define AC_TESTS_OPERATORS_GROUPS_H

int run_arguments_tests(void);
int run_arithmetic_tests(void);
int run_arithmetic_arguments_tests(void);
int run_axis_dialects_tests(void);
int run_concat_tests(void);
int run_convert_tests(void);
int run_convert_arguments_tests(void);
int run_elements_tests(void);
int run_filters_tests(void);
int run_gather_tests(void);
int run_map_tests(void);
int run_mean_tests(void);
int run_overlap_tests(void);
int run_permute_tests(void);
int run_placement_tests(void);
int run_reduce_tests(void);
int run_reshape_tests(void);
int run_resize_tests(void);
int run_rowwise_tests(void);
int run_slice_dialects_tests(void);
int run_sliding_windows_tests(void);
int run_squeeze_tests(void);
int run_strided_slice_tests(void);
int run_uncounted_lists_tests(void);
int run_views_tests(void);
int run_warp_tests(void);
int run_yuv_tests(void);

#endif
