add_library(ac_test_support STATIC
    assertions.c backends.c conversions.c elements.c guard_pages.c oracle.c operations.c oracle_arithmetic.c oracle_placement.c
    oracle_reduce.c oracle_resize.c oracle_warp.c oracle_yuv.c paths.c random.c random_operators.c random_tensors.c schedulers.c
    tensors.c user_function.c)
target_include_directories(ac_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ac_test_support PUBLIC ac_internal cmocka::cmocka Threads::Threads m)
ac_strict_warnings(ac_test_support)

# The judges visit every element and never call the library. Under a sanitizer they would take most
# of a test's time. It still sees the library's own accesses, and the judges' calls to libc.
set_source_files_properties(
    elements.c oracle.c operations.c oracle_arithmetic.c oracle_placement.c oracle_reduce.c oracle_resize.c
    oracle_warp.c oracle_yuv.c tensors.c
    PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

ac_add_test(test_oracle SOURCES test_oracle.c)
