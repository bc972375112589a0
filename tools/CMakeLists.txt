find_package(Threads REQUIRED)

# What ac-run and ac-bench share. Its headers are included as "common/steps.h".
add_library(ac_tool_support STATIC
    common/chain.c common/failure.c common/scanner.c common/steps.c common/thread_pool.c)
target_include_directories(ac_tool_support PUBLIC .)
target_compile_definitions(ac_tool_support PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(ac_tool_support PUBLIC arm_compute_c::arm_compute_c Threads::Threads)
ac_strict_warnings(ac_tool_support)
