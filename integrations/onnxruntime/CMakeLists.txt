# The execution provider. It needs ONNX Runtime's headers, of version 1.23 or later, and no more.
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_ep_c_api.h
    PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
find_package(Threads REQUIRED)

add_library(arm_compute_c_ep MODULE
    src/arena.c
    src/cache.c
    src/factory.c
    src/fallback.c
    src/fused_node.c
    src/fusions.c
    src/gain.c
    src/grouping.c
    src/leads.c
    src/likeness.c
    src/log.c
    src/model.c
    src/operators/arithmetic.c
    src/operators/builder.c
    src/operators/conversions.c
    src/operators/operators.c
    src/operators/placement.c
    src/operators/pooling.c
    src/operators/reductions.c
    src/operators/repeated_transpose.c
    src/operators/reshaping.c
    src/operators/resize.c
    src/operators/rows.c
    src/operators/shapes.c
    src/operators/slicing.c
    src/options.c
    src/ort.c
    src/partition.c
    src/patterns.c
    src/pool.c
    src/provider.c
    src/read_model.c
    src/run.c
    src/samples.c
    src/selection.c
    src/staging.c
    src/write_model.c)
target_include_directories(arm_compute_c_ep PRIVATE src)
target_include_directories(arm_compute_c_ep SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
target_compile_definitions(arm_compute_c_ep PRIVATE PROVIDER_VERSION="${PROJECT_VERSION}")
target_link_libraries(arm_compute_c_ep PRIVATE arm_compute_c Threads::Threads)
set_target_properties(arm_compute_c_ep PROPERTIES
    BUILD_RPATH_USE_ORIGIN ON
    C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
ac_strict_warnings(arm_compute_c_ep)
if(AC_INSTALL)
    ac_install_user(arm_compute_c_ep ${CMAKE_INSTALL_LIBDIR} arm_compute_c_onnxruntime)
endif()

# A program that uses the provider from C. It is built where ONNX Runtime's library is at hand.
find_library(ONNXRUNTIME_LIBRARY onnxruntime)
if(ONNXRUNTIME_LIBRARY)
    add_executable(run_model EXCLUDE_FROM_ALL tests/run_model.c)
    target_include_directories(run_model PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks/model)
    target_include_directories(run_model SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
    target_link_libraries(run_model PRIVATE ${ONNXRUNTIME_LIBRARY})
    # ONNX Runtime may need a newer libc than the compiler's; it finds that when it runs.
    target_link_options(run_model PRIVATE LINKER:--allow-shlib-undefined)
    ac_strict_warnings(run_model)
endif()
