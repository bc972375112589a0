#include "integration/trial.h"

#include "integration/footprint.h"
#include "support/assertions.h"

static size_t deepest;

void assert_within_limits(void (*call)(void *), trial *self, ac_status expected)
{
    const footprint used = measure_footprint(call, self);
    if (self->status != expected)
        fail_msg("%s gave %s: %s", self->work.name, ac_status_name(self->status),
                 self->error.message);
    if (used.allocations > 0 || used.stack_bytes > STACK_LIMIT)
        fail_msg("%s made %zu allocations and used %zu bytes of stack", self->work.name,
                 used.allocations, used.stack_bytes);
    deepest = used.stack_bytes > deepest ? used.stack_bytes : deepest;
}

size_t deepest_stack(void)
{
    return deepest;
}
