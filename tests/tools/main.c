#include "tools/suites.h"

int main(void)
{
    return run_steps_tests() + run_npy_tests() + run_thread_pool_tests() != 0;
}
