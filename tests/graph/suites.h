/* Each runs the tests of one file, and returns how many failed. */
#ifndef AC_TESTS_GRAPH_SUITES_H
#define AC_TESTS_GRAPH_SUITES_H

int test_layer(void);
int test_layer_graph(void);
int test_validate(void);
int test_builder(void);
int test_compile(void);
int test_conversions(void);
int test_arithmetic(void);
int test_own_layers(void);
int test_resizes(void);
int test_reductions(void);
int test_run(void);
int test_joins(void);
int test_reshape(void);
int test_random_chains(void);
int test_random_graphs(void);
int test_random_joins(void);

#endif
