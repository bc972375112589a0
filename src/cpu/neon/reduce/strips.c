#include "cpu/neon/reduce/strips.h"

#if AC_HAVE_NEON

void ac_plan_strips(const ac_reduce_args *args, ptrdiff_t outputs, ptrdiff_t width,
                    ac_strips *strips)
{
    const bool has_runs = args->run_lanes > 0;
    strips->run = (ac_pair){args->output, args->run_pitch * width};
    strips->runs = has_runs ? outputs : 1;
    strips->bytes = (has_runs ? args->run_lanes : outputs) * width;
    strips->strip_runs = has_runs ? AC_STRIP : 1;
    strips->strip_bytes = ac_min(strips->bytes, (has_runs ? 1 : AC_STRIP) * AC_VECTOR_BYTES);
    AC_UNROLL
    for (ptrdiff_t i = 0; i < AC_STRIP; i++) {
        const ptrdiff_t at = ac_min(i * AC_VECTOR_BYTES, strips->strip_bytes - AC_VECTOR_BYTES);
        strips->vectors[i] =
            has_runs ? (ac_pair){i * strips->run.src, i * strips->run.dst} : (ac_pair){at, at};
    }
}

void ac_fresh_bytes(const ac_strips *strips, ac_strip strip, ptrdiff_t fresh[AC_STRIP])
{
    const ptrdiff_t stale_runs = strip.run + strips->strip_runs - strips->runs;
    ptrdiff_t stale = ac_max(strip.at + strips->strip_bytes - strips->bytes, 0);
    for (ptrdiff_t i = 0; i < AC_STRIP; i++) {
        if (strips->strip_runs > 1) {
            fresh[i] = i < stale_runs ? 0 : AC_VECTOR_BYTES - stale;
        } else {
            fresh[i] = ac_max(strips->vectors[i].src + AC_VECTOR_BYTES - stale, 0);
            stale += fresh[i];
        }
    }
}

#endif
