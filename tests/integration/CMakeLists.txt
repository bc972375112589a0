add_library(ac_test_jobs STATIC jobs.c sample_graph.c)
target_link_libraries(ac_test_jobs PUBLIC ac_test_support cmocka::cmocka)
ac_warnings(ac_test_jobs)

ac_add_test(test_scheduler SOURCES test_scheduler.c)
ac_add_test(test_threads SOURCES test_threads.c LIBRARIES ac_test_jobs)
ac_add_test(test_huge_tensors SOURCES test_huge_tensors.c LABELS slow)

# Sanitizers bring their own allocator and widen every frame.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    ac_add_test(test_footprint
        SOURCES test_footprint.c footprint.c LIBRARIES ac_test_calls ac_test_jobs ac_test_resizes)
    # Binding a symbol at its first call would count the dynamic linker's stack as the library's.
    target_link_options(test_footprint PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,now>)
endif()
