add_library(ac_test_jobs STATIC jobs.c sample_graph.c)
target_link_libraries(ac_test_jobs PUBLIC ac_test_support cmocka::cmocka)
ac_warnings(ac_test_jobs)

ac_add_test(test_scheduler SOURCES test_scheduler.c)
ac_add_test(test_threads SOURCES test_threads.c LIBRARIES ac_test_jobs)
ac_add_test(test_huge_tensors SOURCES test_huge_tensors.c LIBRARIES ac_test_resizes LABELS slow)

# Sanitizers and the counters of coverage widen every frame, and sanitizers bring their own allocator.
if(CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
    return()
endif()

# add_footprint_test(<name> [<library>...])
function(add_footprint_test name)
    ac_add_test(${name}
        SOURCES test_footprint.c test_graph_footprint.c footprint.c trial.c
        LIBRARIES ${ARGN} ac_test_calls ac_test_graphs ac_test_jobs ac_test_rows)
    # Binding a symbol at its first call would count the dynamic linker's stack as the library's.
    target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,now>)
endfunction()

add_footprint_test(test_footprint)

# The promise holds in a debug build too. Each source that such a build leaves unoptimised is
# compiled again with -O0, and the linker takes that object before the library's own.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    add_library(ac_unoptimised OBJECT)
    get_target_property(sources arm_compute_c SOURCES)
    foreach(source IN LISTS sources)
        get_property(options SOURCE ${source} TARGET_DIRECTORY arm_compute_c PROPERTY COMPILE_OPTIONS)
        if(NOT "-O2" IN_LIST options)
            target_sources(ac_unoptimised PRIVATE ${source})
        endif()
    endforeach()
    target_link_libraries(ac_unoptimised PRIVATE ac_internal)
    target_compile_options(ac_unoptimised PRIVATE -O0)
    add_footprint_test(test_debug_footprint ac_unoptimised)
endif()
