find_package(Threads REQUIRED)

# What ac-run and ac-bench share. Its headers are included as "common/steps.h".
add_library(ac_tool_support STATIC
    common/arguments.c common/arithmetic_steps.c common/chain.c common/chain_graph.c
    common/completion.c common/convert_steps.c common/failure.c common/files.c common/image_steps.c
    common/keys.c common/names.c common/numbers.c common/place_steps.c common/reduce_steps.c
    common/row_steps.c common/scanner.c common/spatial_steps.c common/step_names.c common/steps.c
    common/thread_pool.c common/view_steps.c)
target_include_directories(ac_tool_support PUBLIC .)
target_link_libraries(ac_tool_support PUBLIC arm_compute_c::arm_compute_c Threads::Threads)
ac_strict_warnings(ac_tool_support)

if(AC_BUILD_TOOLS)
    # A library of its own, for the tests and the fuzz target.
    add_library(ac_npy STATIC ac-run/npy.c ac-run/npy_header.c)
    target_compile_definitions(ac_npy PUBLIC _FILE_OFFSET_BITS=64)
    target_link_libraries(ac_npy PUBLIC ac_tool_support)
    ac_strict_warnings(ac_npy)

    add_executable(ac-run ac-run/main.c ac-run/options.c ac-run/output_file.c ac-run/spellings.c)
    target_link_libraries(ac-run PRIVATE ac_npy)
    ac_strict_warnings(ac-run)
    if(AC_INSTALL)
        ac_install_user(ac-run ${CMAKE_INSTALL_BINDIR} arm_compute_c_tools)
    endif()
endif()
