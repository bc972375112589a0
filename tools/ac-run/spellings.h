/* Refuses the steps that look like NumPy's calls, but would give something other than NumPy does.
 * Case lists are not checked so: they compute nothing for the user, and stored ones must open. */
#ifndef AC_RUN_SPELLINGS_H
#define AC_RUN_SPELLINGS_H

#include "common/chain.h"

bool check_spellings(const chain *c, ac_error *error);

#endif
