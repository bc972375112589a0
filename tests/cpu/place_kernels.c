/* The kernels of concat and gather. */
#include "cpu/harness.h"
#include "cpu/kernels/place/mix.h"
#include "cpu/kernels/place/pick.h"
#include "cpu/kernels/place/table.h"
#include "support/assertions.h"
#include "support/random.h"

typedef struct mix_trial {
    ac_mix_args args;
    ptrdiff_t pixels;
    ac_mix_kernel *kernel;
    /* From a source's lowest byte to its first element. One source lies between the guard pages. */
    ptrdiff_t first[AC_MAX_MIX_SOURCES];
    int guarded;
} mix_trial;

static void mix_naively(const ac_mix_args *args, const uint8_t *const *sources, uint8_t *dst,
                        ptrdiff_t pixels)
{
    for (ptrdiff_t p = 0; p < pixels; p++)
        for (int s = 0; s < args->source_count; s++)
            for (ptrdiff_t c = 0; c < args->sources[s].channels; c++, dst += args->width)
                memcpy(dst, sources[s] + p * args->sources[s].pixel + c * args->sources[s].channel,
                       (size_t)args->width);
}

static void call_mix(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const mix_trial *t = context;
    const uint8_t *sources[AC_MAX_MIX_SOURCES] = {0};
    for (int s = 0; s < t->args.source_count; s++)
        sources[s] =
            (s == t->guarded ? input : harness_noise() + (ptrdiff_t)8192 * (s + 1)) + t->first[s];
    (twin ? mix_naively : t->kernel)(&t->args, sources, output, t->pixels);
}

static ac_mix_args random_mix(test_random *random)
{
    static const ptrdiff_t widths[] = {1, 1, 1, 2, 4, 8};
    ac_mix_args args = {.width = RANDOM_PICK(random, widths)};
    args.source_count =
        random_one_in(random, 2) ? 2 : (int)random_between(random, 3, AC_MAX_MIX_SOURCES);
    const ptrdiff_t unit = random_one_in(random, 5) ? AC_VECTOR_BYTES / args.width : 1;
    for (ac_mix_source *s = args.sources; s < args.sources + args.source_count; s++) {
        s->channels = unit * random_between(random, 1, random_one_in(random, 2) ? 1 : 5);
        s->channel = random_one_in(random, 10) ? -args.width : args.width;
        s->pixel = (s->channels + random_one_in(random, 8)) * args.width;
        s->pixel *= random_one_in(random, 6) ? random_between(random, -1, 0) : 1;
        s->place = args.pixel_bytes;
        args.pixel_bytes += s->channels * args.width;
    }
    return args;
}

static void check_mix(mix_trial *t)
{
    size_t spans[AC_MAX_MIX_SOURCES] = {0};
    for (int s = 0; s < t->args.source_count; s++) {
        const ac_mix_source *source = &t->args.sources[s];
        const ptrdiff_t along = (t->pixels - 1) * source->pixel;
        const ptrdiff_t across = (source->channels - 1) * source->channel;
        t->first[s] = -ac_min(along, 0) - ac_min(across, 0);
        spans[s] = (size_t)ac_max(ac_abs(along) + ac_abs(across) + t->args.width, AC_VECTOR_BYTES);
    }
    const size_t width = (size_t)t->args.width;
    const size_t bytes = (size_t)(t->pixels * t->args.pixel_bytes);
    for (t->guarded = 0; t->guarded < t->args.source_count; t->guarded++) {
        AC_FOR_EACH_BACKEND (backend, ac_place_backends, ac_cpu_features()) {
            t->kernel = ac_place_backends[backend]->mix;
            assert_true(matches_twin(&(kernel_trial){call_mix, t, harness_noise(), NULL,
                                                     spans[t->guarded], bytes, width, width}));
        }
    }
}

void mixes_of_every_pattern_and_length_match_naive_loops(void **state)
{
    (void)state;
    enum { EACH = 12 };
    int runs[AC_MIX_PLANES + 1][AC_MAX_MIX_VECTORS + 1] = {{0}};
    test_random random = {5};
    for (int round = 0; round < 30000; round++) {
        mix_trial t = {.args = random_mix(&random), .pixels = random_between(&random, 1, 50)};
        if (ac_plan_mix_step(&t.args, t.pixels) && runs[t.args.pattern][t.args.vectors]++ < EACH)
            check_mix(&t);
    }
    for (ac_mix_pattern pattern = AC_MIX_TABLE; pattern <= AC_MIX_WHOLE; pattern++)
        for (int vectors = 2 + (pattern == AC_MIX_PAIRS); vectors <= AC_MAX_MIX_VECTORS; vectors++)
            if (runs[pattern][vectors] == 0)
                fail_msg("no mix had pattern %d and %d vectors", pattern, vectors);
}

void mixes_of_planes_of_every_width_and_length_match_naive_loops(void **state)
{
    (void)state;
    for (int count = 2; count <= AC_MAX_MIX_PLANES; count++) {
        for (ptrdiff_t lane = 1; lane < AC_VECTOR_BYTES; lane *= 2) {
            for (ptrdiff_t more = 0; more <= 2 * AC_VECTOR_BYTES / lane; more += 1 + more / 2) {
                mix_trial t = {
                    .args = {.width = 1, .pixel_bytes = count * lane, .source_count = count},
                    .pixels = AC_VECTOR_BYTES / lane + more};
                for (int s = 0; s < count; s++)
                    t.args.sources[s] = (ac_mix_source){lane, lane, 1, s * lane};
                assert_true(ac_plan_mix_step(&t.args, t.pixels));
                assert_int_equal(t.args.pattern, AC_MIX_PLANES);
                check_mix(&t);
            }
        }
    }
}

enum { TAKEN_ROWS = 9, CHOICES = 5 };

typedef struct take_trial {
    ac_take_args args;
    ptrdiff_t offsets[2 * CHOICES];
    ptrdiff_t columns;
    ac_take_kernel *kernel;
} take_trial;

static void call_take(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const take_trial *t = context;
    if (!twin)
        t->kernel(&t->args, input, t->offsets, output, TAKEN_ROWS, t->columns);
    for (ptrdiff_t r = 0; twin && r < TAKEN_ROWS; r++)
        for (ptrdiff_t c = 0; c < t->columns; c++)
            memcpy(output + r * t->args.row.dst + c * t->args.column,
                   input + r * t->args.row.src + t->offsets[c], (size_t)t->args.width);
}

void takes_of_every_width_match_naive_loops(void **state)
{
    (void)state;
    for (ptrdiff_t width = 1; width <= 70; width++) {
        for (ptrdiff_t columns = 1; columns <= 9; columns += 4) {
            const ptrdiff_t column = width + columns % 3;
            take_trial t = {.args = {width, {CHOICES * width, columns * column}, column},
                            .columns = columns};
            for (ptrdiff_t c = 0; c < columns; c++)
                t.offsets[c] = (4 + 3 * c) % CHOICES * width;
            const size_t read = (size_t)(TAKEN_ROWS * t.args.row.src);
            const size_t written = (size_t)(TAKEN_ROWS * t.args.row.dst - column + width);
            AC_FOR_EACH_BACKEND (backend, ac_place_backends, ac_cpu_features()) {
                t.kernel = ac_place_backends[backend]->take;
                if (t.kernel)
                    assert_true(matches_twin(&(kernel_trial){call_take, &t, harness_noise(), NULL,
                                                             read, written, 1, 1}));
            }
        }
    }
}

enum { PICKED_ITEMS = 41 };

typedef struct pick_trial {
    ac_indices indices;
    int16_t values[PICKED_ITEMS];
} pick_trial;

static void call_pick(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const pick_trial *t = context;
    const ptrdiff_t width = t->indices.space.axes[0].dst;
    const ptrdiff_t done =
        twin ? 0 : ac_pick(&t->indices, (const uint8_t *)t->values, PICKED_ITEMS, input, output);
    assert_true(twin || done == PICKED_ITEMS - 1);
    for (ptrdiff_t i = done; i < PICKED_ITEMS; i++)
        memcpy(output + i * width, input + (t->values[i] + CHOICES) % CHOICES * t->indices.stride,
               (size_t)width);
}

void picks_of_every_width_match_naive_loops(void **state)
{
    (void)state;
    for (ptrdiff_t width = 1; width <= 16; width++) {
        for (ptrdiff_t stride = width; stride <= width + 1; stride++) {
            pick_trial t = {
                .indices = {.type = AC_TYPE_I16,
                            .space = {.rank = 1,
                                      .axes = {{.extent = PICKED_ITEMS, .src = 2, .dst = width}},
                                      .width = {2, 1}},
                            .extent = CHOICES,
                            .stride = stride}};
            for (int i = 0; i < PICKED_ITEMS; i++)
                t.values[i] = (int16_t)(i % (2 * CHOICES) - CHOICES);
            assert_true(ac_can_pick(&t.indices, width));
            const size_t read = (size_t)((CHOICES - 1) * stride + width);
            assert_true(matches_twin(&(kernel_trial){call_pick, &t, harness_noise(), NULL, read,
                                                     (size_t)(PICKED_ITEMS * width), 1, 1}));
        }
    }
}

typedef struct table_trial {
    ac_take_args args;
    ac_table table;
    ptrdiff_t offsets[AC_BLOCK_INDICES];
    ptrdiff_t rows, columns;
} table_trial;

static void call_table(const void *context, bool twin, const uint8_t *input, uint8_t *output)
{
    const table_trial *t = context;
    input -= t->table.low;
    const ptrdiff_t done =
        twin ? 0
             : ac_run_table(&t->table, &t->args, input, t->offsets, output, t->rows, t->columns);
    assert_true(twin || done > 0);
    if (done < t->rows)
        ac_place_portable.take(&t->args, input + done * t->args.row.src, t->offsets,
                               output + done * t->args.row.dst, t->rows - done, t->columns);
}

void tables_of_every_size_match_their_twin(void **state)
{
    (void)state;
    if (!AC_HAVE_NEON)
        skip();
    unsigned sizes = 0;
    test_random random = {7};
    for (int round = 0; round < 1500; round++) {
        const ptrdiff_t width = random_between(&random, 1, AC_MAX_TABLE_WIDTH);
        table_trial t = {.rows = random_between(&random, 4, 70),
                         .columns = random_between(&random, 2, random_one_in(&random, 2) ? 6 : 40)};
        const ac_indices indices = {
            .space = {.rank = 1, .axes = {ac_axis_of(t.columns, 4, width)}},
            .extent = random_between(&random, 1, random_one_in(&random, 2) ? 4 : 64 / width),
            .stride = random_one_in(&random, 4) ? -width : width};
        const ptrdiff_t span = indices.extent * width;
        const ac_axis rows = ac_axis_of(t.rows, span + random_below(&random, 3),
                                        t.columns * width + random_one_in(&random, 4));
        t.args = (ac_take_args){width, {rows.src, rows.dst}, width};
        t.table = ac_plan_table(&indices, rows, width, (uint32_t)ac_cpu_features());
        if (!t.table.kernel)
            continue;
        sizes |= 1U << t.table.vectors << (t.table.group > 1 ? AC_MAX_TABLE_VECTORS : 0);
        for (ptrdiff_t c = 0; c < t.columns; c++)
            t.offsets[c] = random_between(&random, 0, indices.extent - 1) * indices.stride;
        const size_t read = (size_t)((t.rows - 1) * rows.src + span);
        const size_t written = (size_t)((t.rows - 1) * rows.dst + t.columns * width);
        assert_true(matches_twin(
            &(kernel_trial){call_table, &t, harness_noise(), NULL, read, written, 4, 4}));
    }
    assert_int_equal(sizes, (2U << 2 * AC_MAX_TABLE_VECTORS) - 2);
}
