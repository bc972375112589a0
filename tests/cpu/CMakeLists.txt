ac_add_test(test_kernels SOURCES
    test_kernels.c harness.c copy_kernels.c reduce_kernels.c)
ac_add_test(test_engines SOURCES test_engines.c)
