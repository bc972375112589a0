# TensorFlow's answers are compiled in as string literals, so that the test runs on a bare board.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS strided_slice.tsv)
file(STRINGS strided_slice.tsv rows REGEX "^[^#]")
list(JOIN rows "\",\n\"" rows)
file(CONFIGURE OUTPUT strided_slice.inc CONTENT "\"@rows@\",\n" @ONLY)
ac_add_test(test_tensorflow SOURCES test_tensorflow.c LIBRARIES ac_test_calls)
target_include_directories(test_tensorflow PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# ONNX's node tests are converted as the tests run, and the conversion fails if they are missing.
set(AC_ONNX_NODE_TESTS /usr/share/libonnx-testdata/data/node
    CACHE PATH "ONNX's node tests, as libonnx-testdata installs them")
set(AC_ONNX_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has the onnx package")
set(cases ${CMAKE_CURRENT_BINARY_DIR}/onnx_cases.txt)
add_test(NAME convert_onnx
    COMMAND ${AC_ONNX_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/convert_onnx.py ${AC_ONNX_NODE_TESTS}
        ${cases})
ac_add_test_program(test_onnx SOURCES test_onnx.c LIBRARIES ac_test_calls)
add_test(NAME test_onnx COMMAND test_onnx ${cases})
set_tests_properties(convert_onnx PROPERTIES FIXTURES_SETUP onnx_cases)
set_tests_properties(test_onnx PROPERTIES FIXTURES_REQUIRED onnx_cases)
