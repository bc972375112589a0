# Any operator as one value, and the checks that are made of each. The conformance tests and the
# planners' fuzz target use them too.
add_library(ac_test_calls STATIC calls.c expectations.c placements.c)
target_link_libraries(ac_test_calls PUBLIC ac_test_support)
ac_warnings(ac_test_calls)

ac_add_test(test_operators
    SOURCES main.c test_arguments.c test_arithmetic.c test_arithmetic_arguments.c
        test_convert.c test_convert_arguments.c test_mean.c
        test_overlap.c test_permute.c test_placement.c test_reduce.c test_reshape.c
        test_slice_dialects.c test_sliding_windows.c test_squeeze.c test_strided_slice.c
        test_views.c
        test_axis_dialects.c test_elements.c test_uncounted_lists.c
        placement_examples.c test_concat.c test_gather.c test_map.c
    LIBRARIES ac_test_calls)
ac_add_test(test_operator_properties
    SOURCES test_properties.c test_reduce_properties.c agreement.c LIBRARIES ac_test_calls)
ac_add_test(test_convert_properties SOURCES test_convert_properties.c)
ac_add_test(test_arithmetic_properties SOURCES test_arithmetic_properties.c)
ac_add_test(test_top_k SOURCES test_top_k.c)
ac_add_test(test_placement_properties SOURCES test_placement_properties.c LIBRARIES ac_test_calls)

ac_add_test(test_arithmetic_accuracy SOURCES test_arithmetic_accuracy.c)
target_compile_definitions(test_arithmetic_accuracy PRIVATE THOROUGH=0)
ac_add_test(test_arithmetic_accuracy_thorough SOURCES test_arithmetic_accuracy.c LABELS slow)
target_compile_definitions(test_arithmetic_accuracy_thorough PRIVATE THOROUGH=1)

ac_add_test(test_reduce_accuracy SOURCES test_reduce_accuracy.c LIBRARIES ac_test_calls)
target_compile_definitions(test_reduce_accuracy PRIVATE THOROUGH=0)
ac_add_test(test_reduce_accuracy_thorough
    SOURCES test_reduce_accuracy.c LIBRARIES ac_test_calls LABELS slow)
target_compile_definitions(test_reduce_accuracy_thorough PRIVATE THOROUGH=1)

ac_add_test(test_reduce_places SOURCES test_reduce_places.c LIBRARIES ac_test_calls)
target_compile_definitions(test_reduce_places PRIVATE THOROUGH=0)
ac_add_test(test_reduce_places_thorough
    SOURCES test_reduce_places.c LIBRARIES ac_test_calls LABELS slow)
target_compile_definitions(test_reduce_places_thorough PRIVATE THOROUGH=1)

add_library(ac_test_resizes STATIC images.c random_images.c resizes.c)
target_link_libraries(ac_test_resizes PUBLIC ac_test_support)
ac_warnings(ac_test_resizes)
ac_add_test(test_resize_properties SOURCES test_resize_properties.c LIBRARIES ac_test_resizes)
ac_add_test(test_image_properties SOURCES test_image_properties.c LIBRARIES ac_test_resizes)
target_sources(test_operators PRIVATE test_filters.c test_resize.c test_warp.c test_yuv.c)
target_link_libraries(test_operators PRIVATE ac_test_resizes)

add_library(ac_test_rows STATIC rows.c)
target_link_libraries(ac_test_rows PUBLIC ac_test_support)
ac_warnings(ac_test_rows)
target_sources(test_operators PRIVATE test_rowwise.c)
target_link_libraries(test_operators PRIVATE ac_test_rows)
ac_add_test(test_rowwise_properties SOURCES test_rowwise_properties.c LIBRARIES ac_test_rows)
target_compile_definitions(test_rowwise_properties PRIVATE THOROUGH=0)
ac_add_test(test_rowwise_properties_thorough
    SOURCES test_rowwise_properties.c LIBRARIES ac_test_rows LABELS slow)
target_compile_definitions(test_rowwise_properties_thorough PRIVATE THOROUGH=1)
