#include "graph/suites.h"

int main(void)
{
    int failures = test_layer();
    failures += test_layer_graph();
    failures += test_validate();
    failures += test_builder();
    failures += test_compile();
    failures += test_conversions();
    failures += test_arithmetic();
    failures += test_own_layers();
    failures += test_resizes();
    failures += test_reductions();
    failures += test_run();
    failures += test_joins();
    failures += test_reshape();
    failures += test_random_chains();
    failures += test_random_graphs();
    failures += test_random_joins();
    return failures > 0;
}
