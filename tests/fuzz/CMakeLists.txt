# Each target runs briefly as a test. To fuzz for longer, run it from bin/ with -max_total_time.
ac_add_fuzzer(fuzz_graph SOURCES fuzz_graph.c ARGUMENTS -max_len=256)
