ac_add_test(test_tools
    SOURCES main.c test_npy.c test_steps.c test_thread_pool.c
    LIBRARIES ac_npy)

# The system's Python owns the NumPy package, and may not be the first on PATH.
find_program(AC_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME test_ac_run
    COMMAND ${AC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/ac_run.py
        ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:ac-run>)
set_property(TEST test_ac_run PROPERTY ENVIRONMENT AC_ONNX_NODE_TESTS=${AC_ONNX_NODE_TESTS})
if(AC_SIMDE_INCLUDE_DIR)
    set_property(TEST test_ac_run APPEND PROPERTY ENVIRONMENT AC_SIMDE=1)
endif()
