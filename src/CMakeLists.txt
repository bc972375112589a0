add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(operators)
add_subdirectory(graph)

include(${PROJECT_SOURCE_DIR}/cmake/compact_code.cmake)
