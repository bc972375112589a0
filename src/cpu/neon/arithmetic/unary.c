#include "cpu/arithmetic_kernels.h"

#if AC_HAVE_NEON

#include "cpu/neon/arithmetic/loop.h"

#include "cpu/arithmetic/unary.h"

#endif
