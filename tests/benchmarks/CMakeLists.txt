ac_add_test_program(test_bench_fused SOURCES test_fused.c LIBRARIES ac_bench_harness)
add_test(NAME test_bench_fused
    COMMAND test_bench_fused fused_cases.tsv elementwise_chain_cases.tsv dedicated_cases.tsv
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/benchmarks)
add_test(NAME test_bench_camera_jobs COMMAND ac-camera-jobs) # It checks its own results.
ac_add_test(test_bench_pool SOURCES test_pool.c LIBRARIES ac_bench_harness)
ac_add_test(test_bench_trial SOURCES test_trial.c LIBRARIES ac_bench_harness)

# Debian's NumPy belongs to the system's Python, which may not be the first on PATH.
find_program(AC_PYTHON python3 HINTS /usr/bin REQUIRED)

function(add_script_test name)
    add_test(NAME test_bench_${name} COMMAND ${AC_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    string(JOIN " " emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
    set_property(TEST test_bench_${name} PROPERTY ENVIRONMENT
        PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks
        AC_BENCH=$<TARGET_FILE:ac-bench>
        AC_OVERHEADS=$<TARGET_FILE:ac-overheads>
        "AC_EMULATOR=${emulator}")
endfunction()

add_script_test(ac_bench)
add_script_test(case_lists)
if(NOT CMAKE_CROSSCOMPILING)
    add_script_test(analysis)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    add_script_test(model)
    ac_add_test_program(top_k_regions SOURCES top_k_regions.c)
    target_include_directories(top_k_regions PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks)
    add_script_test(top_k_growth)
    set_property(TEST test_bench_top_k_growth APPEND PROPERTY ENVIRONMENT
        AC_TOP_K_REGIONS=$<TARGET_FILE:top_k_regions>)
    set_property(TEST test_bench_model test_bench_top_k_growth
        PROPERTY SKIP_REGULAR_EXPRESSION "cost model cannot run")
endif()
