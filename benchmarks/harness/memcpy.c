#include "harness/contender.h"

#include <string.h>

static void run(void *state, const void *input, void *output)
{
    const workload *work = state;
    memcpy(output, input, work->least_bytes / 2);
}

static bool prepare(const workload *work, const run_settings *settings, job *result,
                    ac_error *error)
{
    (void)settings, (void)error;
    *result = (job){.state = (void *)work, .run = run};
    return true;
}

const contender memcpy_contender = {"memcpy", ROLE_YARDSTICK, prepare};
