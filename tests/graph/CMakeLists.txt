ac_add_test(test_graph SOURCES
    builder.c main.c random_layers.c test_compile.c test_conversions.c test_joins.c test_layer.c
    test_layer_graph.c test_random_graphs.c test_random_joins.c test_reductions.c test_run.c
    test_validate.c)
target_sources(test_graph PRIVATE test_resizes.c)
target_link_libraries(test_graph PRIVATE ac_test_resizes)
