#ifndef BENCH_EMULATOR_H
#define BENCH_EMULATOR_H

#include <stdbool.h>

/* Whether a user-mode emulator on Linux, such as qemu-aarch64, runs this program. An emulator of a
 * whole machine is not noticed. */
bool is_emulated(void);

#endif
