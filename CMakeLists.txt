cmake_minimum_required(VERSION 3.21...3.31)

include(cmake/version.cmake)
project(arm_compute_c
    VERSION ${ac_version}
    DESCRIPTION "Tensor layout, conversion and reduction kernels for AArch64"
    LANGUAGES C)

option(AC_BUILD_TESTS "Build the tests (needs cmocka)" OFF)
option(AC_BUILD_TOOLS "Build ac-run" OFF)
option(AC_BUILD_BENCHMARKS "Build ac-bench (needs C++ and Google Benchmark)" OFF)
option(AC_BUILD_EXAMPLES "Build the examples" OFF)
option(AC_BUILD_FUZZERS "Build the fuzz targets with the tests (needs Clang's libFuzzer)" OFF)
option(AC_INSTALL "Add the rules that install the library" ${PROJECT_IS_TOP_LEVEL})
option(AC_WERROR "Treat warnings as errors" OFF)
option(AC_CCACHE "Compile through ccache, if it is installed" OFF)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/top_level.cmake)
endif()
include(cmake/warnings.cmake)
include(cmake/library.cmake)
add_subdirectory(src)
if(MSVC)
    include(cmake/clang_cl.cmake)
endif()

if(AC_INSTALL)
    include(cmake/install.cmake)
    if(PROJECT_IS_TOP_LEVEL)
        include(cmake/package.cmake)
    endif()
endif()

if(AC_BUILD_TESTS)
    enable_testing()
    include(cmake/testing.cmake)
endif()

# The benchmarks read their case list with ac-run's step parser.
if(AC_BUILD_TOOLS OR AC_BUILD_BENCHMARKS)
    add_subdirectory(tools)
endif()
if(AC_BUILD_BENCHMARKS)
    enable_language(CXX)
    add_subdirectory(benchmarks)
endif()
if(AC_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(AC_BUILD_TESTS)
    add_subdirectory(tests)
endif()
