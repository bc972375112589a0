find_package(benchmark REQUIRED)

# The standard case list is built in, as the bytes of an array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.tsv)
file(READ cases.tsv standard_cases HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," standard_cases ${standard_cases})
file(CONFIGURE OUTPUT standard_cases.inc CONTENT "@standard_cases@\n" @ONLY)

add_library(ac_bench_harness STATIC
    harness/arithmetic.c
    harness/case.c
    harness/case_list.c
    harness/case_rows.c
    harness/conversion.c
    harness/elements.c
    harness/emulator.c
    harness/google_benchmark.cpp
    harness/images.c
    harness/memcpy.c
    harness/options.c
    harness/ours.c
    harness/placement.c
    harness/pool.c
    harness/program.c
    harness/record.c
    harness/reduction.c
    harness/reference.c
    harness/regions.c
    harness/resizing.c
    harness/rows.c
    harness/steps_column.c
    harness/timing.c
    harness/traffic.c
    harness/trial.c
    harness/unicode.cpp
    harness/workload.c)
target_include_directories(ac_bench_harness PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(ac_bench_harness PRIVATE $<$<COMPILE_LANGUAGE:C>:_XOPEN_SOURCE=700>)
target_link_libraries(ac_bench_harness PUBLIC ac_tool_support PRIVATE benchmark::benchmark m)
ac_strict_warnings(ac_bench_harness)

add_executable(ac-bench ac_bench.c)
target_link_libraries(ac-bench PRIVATE ac_bench_harness)
ac_strict_warnings(ac-bench)
if(AC_INSTALL)
    ac_install_user(ac-bench ${CMAKE_INSTALL_BINDIR} arm_compute_c_bench)
endif()

add_executable(ac-overheads overheads.c own_kernels.c)
set_source_files_properties(own_kernels.c PROPERTIES COMPILE_OPTIONS -O3)
target_link_libraries(ac-overheads PRIVATE arm_compute_c::arm_compute_c m)
ac_strict_warnings(ac-overheads)

add_executable(ac-camera-jobs camera_jobs.c)
target_link_libraries(ac-camera-jobs PRIVATE arm_compute_c::arm_compute_c m)
ac_strict_warnings(ac-camera-jobs)

add_executable(ac-sweep sweep.c)
target_link_libraries(ac-sweep PRIVATE ac_tool_support)
ac_strict_warnings(ac-sweep)

set(AC_PEERS_ROOT "" CACHE PATH "A folder that benchmarks/peers/get-peers filled; builds ac-peers")
if(AC_PEERS_ROOT)
    add_subdirectory(peers)
endif()
