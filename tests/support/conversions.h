/* Conversions with their tables: random ones, and whether a result keeps the promises. */
#ifndef AC_TESTS_SUPPORT_CONVERSIONS_H
#define AC_TESTS_SUPPORT_CONVERSIONS_H

#include "support/random.h"
#include "support/tensors.h"

#include <arm_compute/convert.h>

enum { TEST_CONSTANTS = 6 };

typedef struct test_conversion {
    ac_convert_desc desc;
    size_t table_count;
    test_tensor tables[TEST_CONSTANTS]; /* Dense, in the order of a run's inputs. */
} test_conversion;

/* A sound conversion of `input` to `type`, with constants of ordinary sizes. */
test_conversion random_conversion(test_random *random, const ac_tensor_info *input, ac_type type);

void conversion_free(test_conversion *conversion);

/* Plans it, and runs it with its tables. */
ac_status conversion_run(const test_conversion *conversion, const test_tensor *input,
                         const test_tensor *output, const ac_plan_options *options,
                         const ac_scheduler *scheduler, ac_error *error);

/* Whether each element is within the promised bound, by a naive loop. Prints why not. */
bool oracle_accepts_conversion(const test_conversion *conversion, const test_tensor *input,
                               const test_tensor *output);

/* Whether two tensors of one type and shape have the same bits, NaN payloads aside. */
bool same_but_for_nans(const test_tensor *a, const test_tensor *b);

#endif
