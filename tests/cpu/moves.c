/* The copy kernels whose arguments only their planners can make, and all others as those choose
 * them: random boxes are planned as moves, and run between the guard pages. */
#include "core/arithmetic.h"
#include "cpu/harness.h"
#include "cpu/kernels/move.h"
#include "cpu/kernels/tiling.h"
#include "support/assertions.h"
#include "support/random.h"

typedef struct box {
    ac_space space; /* Its offsets lead from the lowest bytes to the first element. */
    ac_move move;
} box;

static void copy_naively(const ac_space *space, const uint8_t *src, uint8_t *dst)
{
    ptrdiff_t elements = 1;
    for (int a = 0; a < space->rank; a++)
        elements *= space->axes[a].extent;
    for (ptrdiff_t index = 0; index < elements; index++) {
        ac_pair at = space->offset;
        ptrdiff_t rest = index;
        for (int a = 0; a < space->rank; rest /= space->axes[a++].extent) {
            at.src += rest % space->axes[a].extent * space->axes[a].src;
            at.dst += rest % space->axes[a].extent * space->axes[a].dst;
        }
        memcpy(dst + at.dst, src + at.src, (size_t)space->width.src);
    }
}

static void call(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const box *b = context;
    if (twin)
        copy_naively(&b->space, input, output);
    else
        ac_run_move(&b->move, input, output);
}

/* Gives one side strides in some order of the axes, with gaps and reversals now and then. Returns
 * its span. */
static ptrdiff_t lay_out(test_random *random, ac_space *space, bool is_input)
{
    static const ptrdiff_t steps[] = {2, 2, 3, 4, 5, 8, 11, 17, 70};
    int order[AC_TILE_AXES] = {0, 1, 2, 3, 4};
    if (is_input && random_one_in(random, 2))
        random_shuffle(random, space->rank, order);
    const bool has_gaps = random_one_in(random, 2);
    const bool broadcasts = is_input && random_one_in(random, 4);
    const ptrdiff_t width = space->width.src;
    ptrdiff_t span = width;
    for (int i = 0; i < space->rank; i++) {
        ac_axis *axis = &space->axes[order[i]];
        ptrdiff_t stride = span;
        if (broadcasts && !random_one_in(random, 3))
            stride = 0;
        else if (has_gaps && random_one_in(random, 2))
            stride = span <= 8 ? span * RANDOM_PICK(random, steps)
                               : span + width * random_between(random, 1, 3);
        const ptrdiff_t reach = (axis->extent - 1) * stride;
        const bool reversed = random_one_in(random, 8);
        *(is_input ? &axis->src : &axis->dst) = reversed ? -stride : stride;
        *(is_input ? &space->offset.src : &space->offset.dst) += reversed ? reach : 0;
        span += reach;
    }
    return span;
}

static ac_space random_space(test_random *random)
{
    static const ptrdiff_t widths[] = {1, 1, 1, 1, 2, 2, 4, 8};
    static const ptrdiff_t extents[] = {2, 2,  2,  3,  3,  4,  5,  6,   7,  8,
                                        9, 12, 16, 17, 23, 33, 70, 140, 600};
    const ptrdiff_t width = RANDOM_PICK(random, widths);
    ac_space space = {.width = {width, width}};
    ptrdiff_t room = (random_one_in(random, 8) ? 8000 : 1500) / width;
    for (ptrdiff_t tries = random_between(random, 1, 6); tries > 0 && space.rank < AC_TILE_AXES;
         tries--) {
        const ptrdiff_t extent = RANDOM_PICK(random, extents);
        if (extent <= room) {
            space.axes[space.rank++].extent = extent;
            room /= extent;
        }
    }
    return space;
}

#define FEW(loads, bytes)  1 | 2 | 4 | 8 | 16,
#define MANY(loads, bytes) 4 | 8 | 16,
static const unsigned store_sizes[] = {AC_FOR_EACH_LOOKUP_FORM(FEW, MANY)};

void moves_of_random_boxes_match_naive_loops_and_use_every_kernel(void **state)
{
    (void)state;
    if (!AC_HAVE_NEON)
        skip();
    /* Planning is quick beside a run, so it goes on until each kind of move has had its share. */
    enum { EACH_PATTERN = 150, EACH_LOOKUP = 8 };
    int patterns[AC_COPY_PATTERNS] = {0};
    int lookups[COUNT_OF(store_sizes)][AC_VECTOR_BYTES + 1] = {{0}};
    test_random random = {3};
    for (int round = 0; round < 400000; round++) {
        box b = {.space = random_space(&random)};
        const size_t input_bytes = (size_t)lay_out(&random, &b.space, true);
        const size_t output_bytes = (size_t)lay_out(&random, &b.space, false);
        ac_space used = b.space;
        ac_plan_move(&used, (uint32_t)ac_cpu_features(), &b.move);
        const ac_lookup *lookup = &b.move.args.lookup;
        const bool is_lookup = b.move.pattern == AC_COPY_LOOKUP;
        int *runs =
            is_lookup ? &lookups[lookup->form][lookup->store_bytes] : &patterns[b.move.pattern];
        if (*runs == (is_lookup ? EACH_LOOKUP : EACH_PATTERN) ||
            input_bytes + output_bytes > HARNESS_BYTES / 4)
            continue;
        ++*runs;
        const size_t width = (size_t)b.space.width.src;
        if (!matches_twin(&(kernel_trial){call, &b, harness_noise(), NULL, input_bytes,
                                          output_bytes, width, width}))
            fail_msg("round %d: %s", round, ac_copy_pattern_name(b.move.pattern));
    }
    /* No box is large. */
    for (int pattern = 0; pattern < AC_COPY_PATTERNS; pattern++)
        if (pattern != AC_COPY_LOOKUP && pattern != AC_COPY_LARGE_TRANSPOSE &&
            patterns[pattern] == 0)
            fail_msg("no box went to %s", ac_copy_pattern_name(pattern));
    for (size_t form = 0; form < COUNT_OF(store_sizes); form++)
        for (unsigned bytes = 1; bytes <= AC_VECTOR_BYTES; bytes *= 2)
            if ((store_sizes[form] & bytes) && lookups[form][bytes] == 0)
                fail_msg("no lookup had form %zu and stores of %u bytes", form, bytes);
}

void upsamples_of_every_width_and_factor_match_naive_loops(void **state)
{
    (void)state;
    if (!AC_HAVE_NEON)
        skip();
    unsigned vectors = 0;
    for (ptrdiff_t width = 1; width <= AC_VECTOR_BYTES; width++) {
        for (ptrdiff_t repeats = 2; repeats <= AC_UPSAMPLE_MAX_VECTORS; repeats++) {
            for (ptrdiff_t rows = 2; rows * width <= 200; rows += 1 + rows / 16 * 6) {
                const ptrdiff_t line = (rows * repeats + 1) * width;
                box b = {.space = {.rank = 4,
                                   .width = {width, width},
                                   .axes = {ac_axis_of(3, rows * width, 2 * line),
                                            ac_axis_of(2, 0, line),
                                            ac_axis_of(rows, width, repeats * width),
                                            ac_axis_of(repeats, 0, width)}}};
                ac_space used = b.space;
                ac_plan_move(&used, (uint32_t)ac_cpu_features(), &b.move);
                if (b.move.pattern != AC_COPY_UPSAMPLE)
                    continue;
                vectors |= 1U << b.move.args.upsample.vectors;
                assert_true(matches_twin(&(kernel_trial){call, &b, harness_noise(), NULL,
                                                         (size_t)(3 * rows * width),
                                                         (size_t)(6 * line - width), 4, 4}));
            }
        }
    }
    assert_int_equal(vectors, (2U << AC_UPSAMPLE_MAX_VECTORS) - 4);
}
