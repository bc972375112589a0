# A user's project, made of a release's manual and examples. ./check builds it on today's library.
cmake_minimum_required(VERSION 3.21...3.31)
project(released_programs LANGUAGES C)
enable_testing()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Werror -Wno-unused-function)

# The manual's own lines find the package, and link it to a target named app.
add_library(app OBJECT ${RELEASE}/examples/camera_pipeline.c)
include(${RELEASE}/find_package.cmake)
link_libraries(arm_compute_c::arm_compute_c m)

file(GLOB sources ${RELEASE}/blocks/*.c ${RELEASE}/examples/*.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    file(STRINGS ${source} main REGEX "^int main\\(")
    if(main)
        add_executable(${name} ${source})
        add_test(NAME ${name} COMMAND ${name})
    else()
        add_library(${name} OBJECT ${source})
    endif()
endforeach()
