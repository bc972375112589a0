/* A call of any placing operator as one value, with its inputs. */
#ifndef AC_TESTS_OPERATORS_PLACEMENTS_H
#define AC_TESTS_OPERATORS_PLACEMENTS_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/ac.h>

enum { MOST_PLACED_INPUTS = 12 };

typedef struct placement {
    ac_layer_desc desc; /* Of a concat, a pad, a broadcast, a tile or a gather. */
    test_tensor inputs[MOST_PLACED_INPUTS];
} placement;

/* A valid one, whose inputs have any layouts and about `budget` elements at most. */
placement random_placement(test_random *random, ac_layer_type type, ptrdiff_t budget);

void placement_free(placement *call);

test_tensor placement_oracle(const placement *call);

/* Its forms. `plans` has room for any. */
typedef struct placement_plan {
    ac_plan plans[MOST_PLACED_INPUTS + 1];
} placement_plan;

ac_status placement_infer(const placement *call, ac_tensor_info *output, ac_error *error);
ac_status placement_make_plan(const placement *call, const ac_tensor_info *output,
                              const ac_plan_options *options, placement_plan *plan,
                              ac_error *error);
ac_status placement_run(const placement *call, const placement_plan *plan, void *output,
                        const ac_scheduler *scheduler, ac_error *error);
ac_status placement_call(const placement *call, const test_tensor *output,
                         const ac_scheduler *scheduler, ac_error *error);

#endif
