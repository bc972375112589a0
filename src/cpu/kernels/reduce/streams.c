#include "cpu/kernels/reduce/streams.h"

#include "core/arithmetic.h"

enum {
    /* With fewer, storing the partials after each pass costs too much, and with more a
     * prefetcher loses track. The sums of bytes are four times as wide, and so cost more. */
    STREAMS = 12,
    STREAMS_OF_BYTES = 24,
    STREAM_BYTES = 16 << 10, /* Long enough to repay the misses with which a stream starts. */
    /* A shorter row is under four strips, which a block reads nearly in order as it is. */
    LEAST_ROW_BYTES = 512,
};

ptrdiff_t ac_streams_for(const ac_reduce_problem *problem, const ac_reduce_choice *choice)
{
    if (!problem->method.streams || !problem->is_uncached || choice->pattern != AC_BY_COLUMNS ||
        choice->row.copies > 1)
        return 0;
    const ac_axis row = ac_space_inner(&problem->kept, 0);
    const ptrdiff_t streams = problem->width == 1 ? STREAMS_OF_BYTES : STREAMS;
    return row.extent * row.src >= LEAST_ROW_BYTES && problem->count > streams ? streams : 0;
}

ptrdiff_t ac_passes_for(ptrdiff_t pitch)
{
    return ac_divide_up(STREAM_BYTES, ac_max(pitch, LEAST_ROW_BYTES));
}

void ac_reduce_in_streams(const ac_reduce_args *args, const uint8_t *src, ptrdiff_t outputs,
                          ptrdiff_t rows, ptrdiff_t length, void *partials, ptrdiff_t held)
{
    const ptrdiff_t passes = ac_divide_up(length, args->streams);
    ac_reduce_args spread = *args;
    spread.element *= passes;
    for (ptrdiff_t pass = 0; pass < passes; pass++, src += args->element)
        args->columns(&spread, src, outputs, rows, length / passes + (pass < length % passes),
                      partials, held + pass);
}
