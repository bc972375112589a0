# Each target runs briefly as a test. To fuzz for longer, run it from bin/ with -max_total_time.
ac_add_fuzzer(fuzz_arithmetic SOURCES fuzz_arithmetic.c ARGUMENTS -max_len=64 -len_control=0)
ac_add_fuzzer(fuzz_convert SOURCES fuzz_convert.c ARGUMENTS -max_len=64 -len_control=0)
ac_add_fuzzer(fuzz_graph SOURCES fuzz_graph.c ARGUMENTS -max_len=256)
ac_add_fuzzer(fuzz_images
    SOURCES fuzz_images.c LIBRARIES ac_test_graphs ARGUMENTS -max_len=64 -len_control=0 -runs=5000)
ac_add_fuzzer(fuzz_placement
    SOURCES fuzz_placement.c LIBRARIES ac_test_calls ARGUMENTS -max_len=64 -len_control=0)
ac_add_fuzzer(fuzz_planners
    SOURCES fuzz_planners.c LIBRARIES ac_test_calls ARGUMENTS -max_len=256 -len_control=0)
ac_add_fuzzer(fuzz_rowwise
    SOURCES fuzz_rowwise.c LIBRARIES ac_test_rows ARGUMENTS -max_len=96 -len_control=0)

if(AC_BUILD_TOOLS)
    ac_add_fuzzer(fuzz_npy SOURCES fuzz_npy.c LIBRARIES ac_npy
        ARGUMENTS -dict=${CMAKE_CURRENT_SOURCE_DIR}/npy.dict)
    ac_add_fuzzer(fuzz_steps SOURCES fuzz_steps.c LIBRARIES ac_tool_support
        ARGUMENTS -dict=${CMAKE_CURRENT_SOURCE_DIR}/steps.dict)
endif()
