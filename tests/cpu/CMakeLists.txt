ac_add_test(test_kernels SOURCES
    test_kernels.c harness.c arithmetic_kernels.c convert_kernels.c copy_kernels.c moves.c place_kernels.c
    reduce_finishes.c reduce_kernels.c reduce_plans.c)
ac_add_test(test_lanes SOURCES test_lanes.c)
ac_add_test(test_engines SOURCES test_engines.c)
ac_add_test(test_choices SOURCES test_choices.c)

# The committed coefficients are those that the script fits.
find_program(AC_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME test_polynomials
    COMMAND sh -c [["$0" scripts/fit_polynomials.py | diff - src/cpu/polynomials.h]] ${AC_PYTHON}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
