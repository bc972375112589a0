/* ac-bench: this library on a list of cases. See docs/performance.md. */
#include "harness/program.h"

int main(int argc, char **argv)
{
    const contender *const contenders[] = {&ours_contender, &memcpy_contender, NULL};
    const program self = {"ac-bench", contenders, "ours"};
    return program_main(&self, argc, argv);
}
