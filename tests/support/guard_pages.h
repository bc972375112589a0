/* Memory between pages that fault at any access. */
#ifndef AC_TESTS_SUPPORT_GUARD_PAGES_H
#define AC_TESTS_SUPPORT_GUARD_PAGES_H

#include "support/tensors.h"

/* `bytes` is a multiple of 64 KiB, the largest page. The memory lasts as long as the program. */
uint8_t *map_between_guards(size_t bytes);

/* A copy of a tensor with no margin, whose span touches the lower guard or the upper one. It owns
 * nothing, and the last GUARDED_COPIES of them are valid. */
enum { GUARDED_COPIES = 4 };
test_tensor copy_beside_guard(const test_tensor *tensor, bool upper);

#endif
