cmake_minimum_required(VERSION 3.21)
project(arm_compute_c VERSION 1.0.0 LANGUAGES C)

add_library(arm_compute_c)
add_library(arm_compute_c::arm_compute_c ALIAS arm_compute_c)
target_include_directories(arm_compute_c PUBLIC include PRIVATE src)
target_compile_features(arm_compute_c PUBLIC c_std_11)
target_compile_options(arm_compute_c PRIVATE -fno-fast-math -ffp-contract=off)
add_subdirectory(src)
