# Functions that declare tests and fuzz targets.
find_package(Threads REQUIRED)

# Debian's cmocka package defines no target.
find_path(AC_CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(AC_CMOCKA_LIBRARY cmocka REQUIRED)
add_library(cmocka::cmocka UNKNOWN IMPORTED)
set_target_properties(cmocka::cmocka PROPERTIES
    IMPORTED_LOCATION ${AC_CMOCKA_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${AC_CMOCKA_INCLUDE_DIR})

# ac_internal is the library with its private headers and hidden symbols within reach.
if(BUILD_SHARED_LIBS)
    add_library(ac_internal STATIC $<TARGET_OBJECTS:arm_compute_c>)
    set_target_properties(ac_internal PROPERTIES LINKER_LANGUAGE C)
else()
    add_library(ac_internal INTERFACE)
    target_link_libraries(ac_internal INTERFACE arm_compute_c)
endif()
target_include_directories(ac_internal INTERFACE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

function(ac_add_test_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE
        ${arg_LIBRARIES} ac_test_support ac_internal cmocka::cmocka Threads::Threads m)
    ac_warnings(${name})
endfunction()

# ac_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [LABELS <label>...])
#
# A cmocka program. With the label `slow`, only `ctest -C slow` runs it.
function(ac_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
    ac_add_test_program(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
    if(slow IN_LIST arg_LABELS)
        add_test(NAME ${name} COMMAND ${name} CONFIGURATIONS slow)
        set_tests_properties(${name} PROPERTIES TIMEOUT 14400)
    else()
        add_test(NAME ${name} COMMAND ${name})
    endif()
    set_tests_properties(${name} PROPERTIES LABELS "cmocka;${arg_LABELS}")
endfunction()

# ac_add_fuzzer(<name> SOURCES <file>... [LIBRARIES <target>...] [ARGUMENTS <argument>...])
#
# A libFuzzer program, and a test that runs it briefly from a fixed seed.
function(ac_add_fuzzer name)
    if(NOT AC_BUILD_FUZZERS)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS")
    ac_add_test_program(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME ${name} COMMAND ${name} -seed=1 -runs=20000 ${arg_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES LABELS fuzz)
endfunction()
