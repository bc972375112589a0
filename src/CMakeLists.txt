add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(operators)
add_subdirectory(graph)

# Code that only plans, or compiles a graph, is built for size: that saves a seventh of it. So are the
# plainest portable kernels. What a copy or a mean plans with is not, since small tensors feel it.
get_target_property(sources arm_compute_c SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/graph/(buffers|run)\\.c$")
foreach(pattern
        "core/(api|borders|conversion|error|index_map|layout|padding|ratio|scale|text|winograd)"
        "operators/(broadcast|concat|convert|depth_space|fill|gather|pad|reduce|resize)"
        "operators/(axis_dialects|slice_dialects|sliding_windows|split|tile)"
        "cpu/kernels/(convert|resize)/(boxes|choose|fixed_point|plan)"
        "cpu/kernels/place/(mix_step|table)"
        "cpu/kernels/reduce/(reductions|methods/(extremes|indices|sums|variance|wide_sums))"
        "cpu/portable/(resize/kernels|reduce/casts|reduce/moments|reduce/squares)"
        "graph/.*")
    set(planners ${sources})
    list(FILTER planners INCLUDE REGEX "/src/${pattern}\\.c$")
    set_property(SOURCE ${planners} TARGET_DIRECTORY arm_compute_c
        APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endforeach()
