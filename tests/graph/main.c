#include "graph/suites.h"

int main(void)
{
    int failures = test_layer();
    failures += test_layer_graph();
    failures += test_validate();
    failures += test_compile();
    failures += test_conversions();
    failures += test_run();
    failures += test_random_graphs();
    return failures > 0;
}
