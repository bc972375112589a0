ac_add_test(test_kernels SOURCES
    test_kernels.c harness.c convert_kernels.c copy_kernels.c moves.c place_kernels.c
    reduce_finishes.c reduce_kernels.c reduce_plans.c)
ac_add_test(test_engines SOURCES test_engines.c)
ac_add_test(test_choices SOURCES test_choices.c)
