# Each example uses only the public headers, checks its own result, and so is also a test.
foreach(example IN ITEMS bilinear_resize decoder_block tour winograd_convolution)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE arm_compute_c::arm_compute_c m)
    ac_strict_warnings(${example})
    if(AC_BUILD_TESTS)
        add_test(NAME example_${example} COMMAND ${example})
        set_tests_properties(example_${example} PROPERTIES LABELS example)
    endif()
endforeach()

find_package(Threads REQUIRED)
target_link_libraries(winograd_convolution PRIVATE Threads::Threads)
