/* The kernels whose formulas all backends share. */
#include "cpu/portable/arithmetic/loop.h"

#include "cpu/arithmetic/binary.h"
#include "cpu/arithmetic/fused.h"
#include "cpu/arithmetic/unary.h"
