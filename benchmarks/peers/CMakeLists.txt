set(libraries ${AC_PEERS_ROOT}/usr/lib/aarch64-linux-gnu)
set(headers ${AC_PEERS_ROOT}/usr/include)

add_executable(ac-peers ac_peers.cpp acl.cpp onnx_graph.cpp onnxruntime.cpp passes.cpp xnnpack.cpp)
target_link_libraries(ac-peers PRIVATE ac_bench_harness
    ${libraries}/libarm_compute.so ${libraries}/libonnxruntime.so ${libraries}/libXNNPACK.so)
ac_strict_warnings(ac-peers)

# The folder also holds a libc. The program is compiled against the compiler's own, and runs on that
# one, since the peers need it.
target_compile_options(ac-peers PRIVATE
    -idirafter${headers} -idirafter${headers}/aarch64-linux-gnu -idirafter${headers}/onnxruntime)
target_link_options(ac-peers PRIVATE
    LINKER:--allow-shlib-undefined,--disable-new-dtags,-rpath,${libraries}
    LINKER:--dynamic-linker,${libraries}/ld-linux-aarch64.so.1)
