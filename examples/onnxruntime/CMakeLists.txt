# A project of its own, as a framework's would be. ./run builds it and runs it.
cmake_minimum_required(VERSION 3.21...3.31)
project(arm_compute_c_onnxruntime LANGUAGES C)

add_subdirectory(../.. arm_compute_c)
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_c_api.h PATH_SUFFIXES onnxruntime REQUIRED)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
include_directories(SYSTEM ${ONNXRUNTIME_INCLUDE_DIR})

# ONNX Runtime hands its functions to the library that it loads, which so needs no link to it.
add_library(ac_custom_ops MODULE custom_ops.c)
target_link_libraries(ac_custom_ops PRIVATE arm_compute_c::arm_compute_c)
ac_strict_warnings(ac_custom_ops)

# ONNX Runtime may need a newer libc than the cross compiler's; it finds that when it runs.
add_executable(compare compare.c)
target_link_libraries(compare PRIVATE ${ONNXRUNTIME_LIBRARY})
target_link_options(compare PRIVATE LINKER:--allow-shlib-undefined)
ac_strict_warnings(compare)
