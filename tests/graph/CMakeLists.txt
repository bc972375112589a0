add_library(ac_test_graphs STATIC
    builder.c frames.c random_arithmetic.c random_chains.c random_image_layers.c random_layers.c)
target_link_libraries(ac_test_graphs PUBLIC ac_test_rows ac_test_resizes)
ac_warnings(ac_test_graphs)

ac_add_test(test_graph
    SOURCES
        main.c test_arithmetic.c
        test_compile.c test_conversions.c test_joins.c test_layer.c test_layer_graph.c
        test_own_layers.c
        test_random_chains.c test_random_graphs.c test_random_joins.c test_reductions.c
        test_builder.c test_reshape.c test_resizes.c test_run.c test_validate.c
    LIBRARIES ac_test_graphs)
ac_add_test(test_fusions SOURCES test_fusions.c LIBRARIES ac_test_graphs)
ac_add_test(test_image_layers SOURCES test_image_layers.c LIBRARIES ac_test_graphs)
ac_add_test(test_image SOURCES test_image.c LIBRARIES ac_test_graphs)
ac_add_test(test_rowwise_layers SOURCES test_rowwise.c LIBRARIES ac_test_graphs)

# Only a build with the benchmarks has a C++ compiler.
if(AC_BUILD_BENCHMARKS)
    add_executable(test_builder_from_cpp test_builder_from_cpp.cpp)
    target_link_libraries(test_builder_from_cpp PRIVATE arm_compute_c)
    set_target_properties(test_builder_from_cpp PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
    ac_strict_warnings(test_builder_from_cpp)
    add_test(NAME test_builder_from_cpp COMMAND test_builder_from_cpp)
endif()
