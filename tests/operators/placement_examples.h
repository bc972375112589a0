/* What the examples of the placing operators expect of every form of a call. */
#ifndef AC_TESTS_OPERATORS_PLACEMENT_EXAMPLES_H
#define AC_TESTS_OPERATORS_PLACEMENT_EXAMPLES_H

#include "operators/expectations.h"
#include "operators/placements.h"

#define LIST(...) I32(SHAPE(COUNT_OF_ARGUMENTS(__VA_ARGS__)), __VA_ARGS__)

/* The oracle, the one call and a plan on each backend all give `expected`. Frees everything. */
void expect_placed(placement call, test_tensor expected);

/* Every form refuses the call, and writes nothing. Frees its inputs. */
void expect_not_placed(placement call, ac_status status, const char *words);

#endif
