#include "common/failure.h"
#include "harness/contender.h"

#include <stdlib.h>
#include <string.h>

typedef struct copy {
    void *to;
    void *from;
    size_t bytes;
} copy;

static void run(void *state)
{
    const copy *c = state;
    memcpy(c->to, c->from, c->bytes);
}

static void release(void *state)
{
    copy *c = state;
    free(c->to);
    free(c->from);
    free(c);
}

static bool prepare(const workload *work, const run_settings *settings, job *result,
                    ac_error *error)
{
    (void)settings;
    const size_t bytes = work->least_bytes / 2;
    copy *c = malloc(sizeof *c);
    if (!c)
        return FAIL(error, "out of memory");
    *c = (copy){tensor_allocate(bytes), tensor_allocate(bytes), bytes};
    if (!c->to || !c->from) {
        release(c);
        return FAIL(error, "out of memory for a copy of %zu bytes", bytes);
    }
    memset(c->from, 1, bytes); /* Untouched pages would all be one page, always in the cache. */
    *result = (job){.state = c, .run = run, .release = release};
    return true;
}

const contender memcpy_contender = {"memcpy", ROLE_YARDSTICK, prepare};
