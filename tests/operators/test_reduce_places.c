/* NaN, ties and signed zeros at every place of a vector, of a block and of a thread's piece.
 *
 * The input is [outer, terms, inner], and its middle axis is reduced. All of its elements are one
 * background value, but that each result has a marked term, and perhaps a second that ties with it.
 * The marks move on from one result to the next, and from run to run. The answers are known without
 * reading the input, so a run costs little more than the library's own work. */
#include "operators/expectations.h"
#include "support/schedulers.h"

#include <math.h>

/* Some values to tell apart. */
typedef struct contest {
    ac_reduction reduction;
    double background, mark;
} contest;

typedef struct board {
    contest rules;
    bool last_index;
    test_tensor input, output;
    ptrdiff_t results, terms, inner;
} board;

static bool finds_index(ac_reduction reduction)
{
    return reduction == AC_REDUCE_ARGMIN || reduction == AC_REDUCE_ARGMAX;
}

static void put(const board *self, ptrdiff_t result, ptrdiff_t term, double value)
{
    const ptrdiff_t index =
        (result / self->inner * self->terms + term) * self->inner + result % self->inner;
    element_store(self->input.info.type,
                  (char *)self->input.data + index * self->input.info.strides[2], value);
}

/* Where a result's marks lie. The tie is in the same lane, in a near one, or far away. */
typedef struct marks {
    ptrdiff_t first, last;
} marks;

static marks marks_of(const board *self, ptrdiff_t result, ptrdiff_t start)
{
    const ptrdiff_t gaps[] = {0, 1, 3, 15, 16, 64, 256, self->terms / 2, self->terms - 1};
    const ptrdiff_t place = (start + result) % self->terms;
    if (!finds_index(self->rules.reduction))
        return (marks){place, place};
    /* The mark at `place` is the one that must win. */
    const ptrdiff_t gap = gaps[(size_t)(start + result + start / 9) % COUNT_OF(gaps)];
    return self->last_index ? (marks){place >= gap ? place - gap : 0, place}
                            : (marks){place, place + gap < self->terms ? place + gap : place};
}

static void put_marks(const board *self, ptrdiff_t start, double value)
{
    for (ptrdiff_t result = 0; result < self->results; result++) {
        const marks at = marks_of(self, result, start);
        put(self, result, at.last, value == 0 ? -value : value); /* Zeros of both signs tie. */
        put(self, result, at.first, value);
    }
}

static void clear_marks(const board *self, ptrdiff_t start)
{
    for (ptrdiff_t result = 0; result < self->results; result++) {
        const marks at = marks_of(self, result, start);
        put(self, result, at.first, self->rules.background);
        put(self, result, at.last, self->rules.background);
    }
}

static double right_answer(const board *self, marks at)
{
    if (!finds_index(self->rules.reduction))
        return self->rules.mark;
    if (self->rules.mark == self->rules.background) /* Zeros of either sign all tie. */
        return self->last_index ? (double)(self->terms - 1) : 0;
    return (double)(self->last_index ? at.last : at.first);
}

static void check_results(const board *self, ptrdiff_t start, const ac_plan *plan)
{
    ptrdiff_t result = 0;
    FOR_EACH_ELEMENT (cursor, &self->output) {
        const marks at = marks_of(self, result++, start);
        const double right = right_answer(self, at);
        const double value = element_load(self->output.info.type, cursor.element);
        if (isnan(right) ? isnan(value) : value == right && !signbit(value) == !signbit(right))
            continue;
        char text[512];
        ac_plan_describe(plan, text, sizeof text);
        fail_msg("with %g at %td and %td among %g, result %td is %g, not %g: %s", self->rules.mark,
                 at.first, at.last, self->rules.background, result - 1, value, right, text);
    }
}

/* The place of the first result's mark in each run. */
typedef struct starts {
    size_t count;
    ptrdiff_t at[300];
} starts;

static void add_start(starts *list, ptrdiff_t start)
{
    assert_true(list->count < COUNT_OF(list->at));
    list->at[list->count++] = start;
}

enum { THREADS = 8 };

static void play(ac_type type, ac_shape shape, contest rules, bool last_index, const starts *list)
{
    const ac_reduce_desc desc = {
        .reduction = rules.reduction, .axes = AXES(1), .last_index = last_index};
    board self = {.rules = rules,
                  .last_index = last_index,
                  .input = TENSOR(type, shape, rules.background),
                  .results = shape.extents[0] * shape.extents[2],
                  .terms = shape.extents[1],
                  .inner = shape.extents[2]};
    ac_tensor_info info;
    assert_ok(ac_reduce_infer(&self.input.info, &desc, &info, &error));
    self.output = tensor_create(&info);
    FOR_EACH_BACKEND (backend) {
        if (backend->options.allowed_features & AC_CPU_DOTPROD)
            continue; /* It only sums bytes. */
        ac_plan plan;
        assert_ok(ac_reduce_plan(&self.input.info, &info, &desc, &backend->options, &plan, &error));
        for (const ptrdiff_t *start = list->at; start < list->at + list->count; start++) {
            test_scheduler pool;
            put_marks(&self, *start, rules.mark);
            assert_ok(ac_plan_run(&plan, self.input.data, self.output.data,
                                  reversed_scheduler(&pool, THREADS), &error));
            check_results(&self, *start, &plan);
            clear_marks(&self, *start);
        }
    }
    tensor_free(&self.output);
    tensor_free(&self.input);
}

static void play_all(ac_type type, ac_shape shape, const starts *list)
{
    /* Each mark lies across the sign bit from its background, whether the type has a sign or not.
     */
    const bool is_unsigned = !element_is_float(type) && element_lowest(type) == 0;
    const double low = is_unsigned ? 1 : -1;
    const double high = is_unsigned && type != AC_TYPE_U64 ? element_highest(type) : 2;
    enum { FOR_INTEGERS = 4 };
    const contest contests[] = {
        {AC_REDUCE_MAX, low, high},         {AC_REDUCE_MIN, high, low},
        {AC_REDUCE_ARGMAX, low, high},      {AC_REDUCE_ARGMIN, high, low},
        {AC_REDUCE_MAX, INFINITY, NAN},     {AC_REDUCE_MIN, -INFINITY, NAN},
        {AC_REDUCE_MAX, 1, -NAN},           {AC_REDUCE_ARGMAX, INFINITY, -NAN},
        {AC_REDUCE_ARGMIN, -INFINITY, NAN}, {AC_REDUCE_VARIANCE, 1, NAN},
        {AC_REDUCE_MAX, -0.0, 0},           {AC_REDUCE_MIN, 0, -0.0},
        {AC_REDUCE_ARGMAX, -1, -0.0},       {AC_REDUCE_ARGMAX, -0.0, 0},
        {AC_REDUCE_ARGMIN, 0, -0.0},
    };
    for (size_t i = 0; i < (element_is_float(type) ? COUNT_OF(contests) : FOR_INTEGERS); i++) {
        play(type, shape, contests[i], false, list);
        if (finds_index(contests[i].reduction))
            play(type, shape, contests[i], true, list);
    }
}

static bool has_kernels_of_its_own(ac_type type)
{
    return element_size(type) == 1 || (element_is_float(type) && type != AC_TYPE_F64);
}

/* Unless THOROUGH, the long shapes are for the types that have vector kernels. */
static void try_every_place(ac_shape shape)
{
    starts list = {0};
    for (ptrdiff_t start = 0; start < shape.extents[1];
         start += shape.extents[0] * shape.extents[2])
        add_start(&list, start);
    for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_F64; type++)
        if (THOROUGH || shape.extents[1] < 100 || has_kernels_of_its_own(type))
            play_all(type, shape, &list);
}

TEST(every_place_of_a_row_counts)
{
    for (ptrdiff_t terms = 2; terms <= (THOROUGH ? 140 : 19); terms++)
        try_every_place(SHAPE(terms + 5, terms, 1));
    try_every_place(SHAPE(1, 35, 1));
    try_every_place(SHAPE(83, 83, 1));
    try_every_place(SHAPE(7, 275, 1));
    if (THOROUGH)
        try_every_place(SHAPE(30, 4200, 1));
}

TEST(every_place_of_a_column_counts)
{
    try_every_place(SHAPE(1, 5, 147));
    try_every_place(SHAPE(3, 35, 7));
    try_every_place(SHAPE(1, 275, 19)); /* Its indices pass what a byte holds. */
    if (THOROUGH)
        try_every_place(SHAPE(1, 2100, 147));
}

TEST(every_place_of_a_few_packed_channels_counts)
{
    for (ptrdiff_t channels = 2; channels <= 4; channels++) {
        try_every_place(SHAPE(2, THOROUGH ? 1100 : 70, channels));
        try_every_place(SHAPE(70, channels, 1));
    }
}

/* A scheduler under which only one piece sees elements that are not 0. An argmax then shows where
 * that piece starts. */
typedef struct probe {
    const test_tensor *input;
    size_t chosen, pieces;
} probe;

static void run_probe(void *context, size_t count, ac_task *task, void *argument)
{
    probe *self = context;
    self->pieces = count;
    for (size_t piece = 0; piece < count; piece++) {
        if (piece == 0 || piece == self->chosen || piece == self->chosen + 1)
            memset(self->input->block, piece == self->chosen ? 0x3C : 0, self->input->block_size);
        task(argument, piece);
    }
}

/* The places on both sides of each seam between pieces, or unless THOROUGH of the first seam. */
static starts find_seams(ac_type type, ac_shape shape)
{
    test_tensor input = tensor_dense(type, shape);
    test_tensor output = tensor_dense(AC_TYPE_I64, SHAPE(shape.extents[0], shape.extents[2]));
    probe state = {.input = &input, .chosen = 1};
    const ac_scheduler scheduler = {sizeof scheduler, run_probe, &state, THREADS};
    starts list = {0};
    do {
        assert_ok(call_once(REDUCE(ARGMAX, .axes = AXES(1)), &input.info, input.data, &output.info,
                            output.data, &scheduler, &error));
        const ptrdiff_t seam = (ptrdiff_t)tensor_value(&output, 0);
        if (seam == 0) /* The piece starts at the first term, or has other results. */
            continue;
        add_start(&list, seam - 1);
        if (shape.extents[2] == 1) /* Otherwise the second result's mark is there. */
            add_start(&list, seam);
    } while ((THOROUGH || list.count == 0) && ++state.chosen < state.pieces);
    assert_true(list.count > 0);
    add_start(&list, shape.extents[1] - 1);
    tensor_free(&output);
    tensor_free(&input);
    return list;
}

TEST(both_ends_of_a_threads_piece_count)
{
    enum { BYTES = THOROUGH ? 600000 : 140000 };
    static const ptrdiff_t inners[] = {1, 3, 19};
    for (ac_type type = AC_TYPE_I8; type <= AC_TYPE_F64; type++) {
        if (!THOROUGH && type != AC_TYPE_I8 && type != AC_TYPE_F32)
            continue;
        for (size_t i = 0; i < (THOROUGH ? COUNT_OF(inners) : 2); i++) {
            const ac_shape shape =
                SHAPE(1, BYTES / inners[i] / (ptrdiff_t)element_size(type), inners[i]);
            const starts seams = find_seams(type, shape);
            play_all(type, shape, &seams);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_place_of_a_row_counts),
        cmocka_unit_test(every_place_of_a_column_counts),
        cmocka_unit_test(every_place_of_a_few_packed_channels_counts),
        cmocka_unit_test(both_ends_of_a_threads_piece_count),
    };
    return cmocka_run_group_tests_name("reduce_places", tests, NULL, NULL);
}
