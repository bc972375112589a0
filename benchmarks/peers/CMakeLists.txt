set(libraries ${AC_PEERS_ROOT}/usr/lib/aarch64-linux-gnu)
set(headers ${AC_PEERS_ROOT}/usr/include)

add_executable(ac-peers ac_peers.cpp acl.cpp acl_arithmetic.cpp camera.cpp camera_libyuv.cpp
    camera_opencv.cpp conversions.cpp formula.cpp ggml.cpp image_arithmetic.cpp image_placement.cpp
    image_view.cpp libyuv.cpp onnx_graph.cpp onnxruntime.cpp onnxruntime_arithmetic.cpp
    onnxruntime_session.cpp opencv.cpp opencv_arithmetic.cpp passes.cpp placement.cpp reductions.cpp
    resizing.cpp stb.cpp swscale.cpp xnnpack.cpp xnnpack_arithmetic.cpp)
target_link_libraries(ac-peers PRIVATE ac_bench_harness)
foreach(name arm_compute onnxruntime opencv_core opencv_imgproc swscale XNNPACK yuv)
    target_link_libraries(ac-peers PRIVATE ${libraries}/lib${name}.so)
endforeach()
ac_strict_warnings(ac-peers)

# This build of ggml is for a CPU with dot products and f16, as a Neoverse N1 has.
file(GLOB ggml ${libraries}/ggml/backends*/libggml-cpu-armv8.2_2.so)
if(ggml)
    target_link_libraries(ac-peers PRIVATE ${ggml})
    set_property(SOURCE ggml.cpp PROPERTY COMPILE_DEFINITIONS HAS_GGML)
endif()

# The folder also holds a libc. The program is compiled against the compiler's own, and runs on that
# one, since the peers need it.
foreach(folder . aarch64-linux-gnu onnxruntime opencv4 aarch64-linux-gnu/opencv4)
    target_compile_options(ac-peers PRIVATE -idirafter${headers}/${folder})
endforeach()

# OpenCV needs BLAS and LAPACK, whose usual links only an installation makes.
target_link_options(ac-peers PRIVATE
    LINKER:--allow-shlib-undefined,--disable-new-dtags
    LINKER:-rpath,${libraries}:${libraries}/blas:${libraries}/lapack
    LINKER:--dynamic-linker,${libraries}/ld-linux-aarch64.so.1)
