#include "cpu/kernels/place/mix.h"

#include "core/arithmetic.h"
#include "core/error.h"
#include "core/index_map.h"
#include "cpu/kernels/engines.h"
#include "cpu/kernels/pieces.h"

#include <arm_compute/window_loop.h>

#include <string.h>

/* Takes the channels out of each copy, which leaves its pixels. */
static void take_channels(ac_space *copies, ac_mix *mix)
{
    ac_mix_args *args = &mix->args;
    ptrdiff_t *const first_pixel = &mix->offsets[args->source_count];
    *first_pixel = PTRDIFF_MAX;
    args->width = copies->width.dst;
    args->pixel_bytes = 0;
    for (int s = 0; s < args->source_count; s++) {
        ac_space *copy = &copies[s];
        ac_space_simplify(copy, AC_FOLLOW_OUTPUT);
        const ac_axis channels =
            ac_space_inner(copy, 0).dst == args->width ? ac_space_pop(copy) : ac_axis_of(1, 0, 0);
        args->sources[s] = (ac_mix_source){.channels = channels.extent, .channel = channels.src};
        args->pixel_bytes += channels.extent * args->width;
        mix->offsets[s] = copy->offset.src;
        *first_pixel = ac_min(*first_pixel, copy->offset.dst);
    }
    for (int s = 0; s < args->source_count; s++)
        args->sources[s].place = copies[s].offset.dst - *first_pixel;
}

static ac_index_map side_of(const ac_space *space, ac_space_order side)
{
    ac_index_map map = {.count = space->rank};
    for (int a = 0; a < space->rank; a++) {
        const ac_axis *axis = &space->axes[a];
        map.at[a] = (ac_factor){axis->extent, side == AC_FOLLOW_INPUT ? axis->src : axis->dst};
    }
    ac_index_map_merge(&map);
    return map;
}

/* Whether all copies write the same packed pixels. Since they share no element, they fill them. */
static bool share_pixels(const ac_space *copies, const ac_mix_args *args, ac_index_map *pixels)
{
    *pixels = side_of(copies, AC_FOLLOW_OUTPUT);
    if (pixels->count == 0 || pixels->at[pixels->count - 1].stride != args->pixel_bytes)
        return false;
    for (int s = 0; s < args->source_count; s++) {
        const ac_mix_source *source = &args->sources[s];
        const ac_index_map own = side_of(&copies[s], AC_FOLLOW_OUTPUT);
        if (!ac_index_map_equal(&own, pixels) ||
            source->place > args->pixel_bytes - source->channels * args->width)
            return false;
    }
    return true;
}

static void keep_strides(const ac_index_map *map, ptrdiff_t *strides)
{
    for (int a = 0; a < map->count; a++)
        strides[a] = map->at[a].stride;
}

/* A source with a row pitch splits the pixels into rows for all, so that takes a second round. */
static bool plan_loops(const ac_space *copies, ac_index_map *pixels, ac_mix *mix)
{
    for (int round = 0; round < 2; round++) {
        for (int s = 0; s < mix->args.source_count; s++) {
            ac_index_map source = side_of(&copies[s], AC_FOLLOW_INPUT);
            if (!ac_index_map_match(pixels, &source) || pixels->count > AC_MIX_AXES)
                return false;
            keep_strides(&source, mix->strides[s]);
            mix->args.sources[s].pixel = source.at[source.count - 1].stride;
        }
    }
    keep_strides(pixels, mix->strides[mix->args.source_count]);
    mix->pixels.rank = pixels->count;
    for (int a = 0; a < pixels->count; a++)
        mix->pixels.ranges[a] = (ac_range){0, pixels->at[a].extent, 1};
    return true;
}

/* Beyond one table a vector costs two TBLs, which is more than a plain move of whole vectors. */
static bool beats_copies(const ac_mix_args *args)
{
    bool narrow = false;
    for (int s = 0; s < args->source_count; s++)
        narrow = narrow || args->sources[s].channels * args->width < AC_VECTOR_BYTES;
    return narrow || args->pattern != AC_MIX_TABLE || args->vectors <= 4;
}

bool ac_plan_mix(ac_space *copies, size_t count, uint32_t features, ac_mix *mix)
{
    enum { LEAST_ROW = 8 }; /* Fewer pixels would not repay a call of the kernel for each row. */
    if (count < 2 || count > AC_MAX_MIX_SOURCES)
        return false;
    mix->args.source_count = (int)count;
    take_channels(copies, mix);
    ac_index_map pixels;
    if (!share_pixels(copies, &mix->args, &pixels) || !plan_loops(copies, &pixels, mix))
        return false;
    ac_range *row = &mix->pixels.ranges[pixels.count - 1];
    if (pixels.count > 1 && row->end < LEAST_ROW)
        return false;
    if (!ac_plan_mix_step(&mix->args, row->end) || !beats_copies(&mix->args))
        return false;
    row->step = mix->args.step; /* So a thread's piece has at least one whole step. */
    mix->backend = ac_neon_or_portable(features);
    mix->kernel = ac_place_backends[mix->backend]->mix;
    return true;
}

typedef struct job {
    const ac_mix *mix;
    const void *const *inputs;
} job;

static void mix_piece(const void *context, const ac_window *piece, const uint8_t *unused,
                      uint8_t *dst)
{
    (void)unused;
    const job *work = context;
    const ac_mix *mix = work->mix;
    const ac_mix_args *args = &mix->args;
    const int count = args->source_count;
    ac_window rows = *piece;
    ac_range *row = &rows.ranges[rows.rank - 1];
    row->step = row->end - row->start;

    ac_iterator at[AC_MAX_MIX_SOURCES + 1];
    for (int s = 0; s < count; s++)
        at[s] = ac_iterator_from_strides(mix->strides[s],
                                         (const uint8_t *)work->inputs[s] + mix->offsets[s], &rows);
    uint8_t *first_pixel = dst + mix->offsets[count];
    at[count] = ac_iterator_from_strides(mix->strides[count], first_pixel, &rows);
    uint8_t still[AC_MAX_MIX_SOURCES][AC_VECTOR_BYTES] = {{0}};
    AC_EXECUTE_WINDOW_LOOP (loop, &rows, at, (size_t)count + 1) {
        const uint8_t *from[AC_MAX_MIX_SOURCES];
        for (int s = 0; s < count; s++) {
            const ac_mix_source *source = &args->sources[s];
            from[s] = ac_iterator_ptr(&at[s]);
            if (source->pixel == 0)
                from[s] = memcpy(still[s], from[s],
                                 (size_t)((source->channels - 1) * source->channel + args->width));
        }
        mix->kernel(args, from, ac_iterator_ptr(&at[count]), row->step);
    }
}

void ac_run_mix(const ac_mix *mix, const void *const *inputs, uint8_t *output,
                const ac_scheduler *scheduler)
{
    ptrdiff_t bytes = mix->args.pixel_bytes;
    for (int a = 0; a < mix->pixels.rank; a++)
        bytes *= mix->pixels.ranges[a].end;
    ac_run_in_pieces(mix_piece, &(job){mix, inputs}, &mix->pixels, NULL, output, bytes, scheduler);
}

AC_COLD void ac_describe_mix(const ac_mix *mix, ac_text *text)
{
    ptrdiff_t list[AC_MAX_MIX_SOURCES];
    for (int a = 0; a < mix->pixels.rank; a++)
        list[a] = mix->pixels.ranges[a].end;
    ac_text_append(text, "mix ");
    ac_text_append_list(text, list, mix->pixels.rank);
    for (int s = 0; s < mix->args.source_count; s++)
        list[s] = mix->args.sources[s].channels;
    ac_text_append(text, " pixels of ");
    ac_text_append_list(text, list, mix->args.source_count);
    static const char *const kernels[] = {[AC_MIX_TABLE] = "table",
                                          [AC_MIX_PAIRS] = "pairs",
                                          [AC_MIX_WHOLE] = "whole",
                                          [AC_MIX_PLANES] = "planes"};
    ac_text_append(text, " x %td B, kernel mix_%s (%s)", mix->args.width,
                   kernels[mix->args.pattern], ac_backend_name(mix->backend));
}

typedef struct AC_MAY_ALIAS mix_plan {
    ac_plan_head head;
    ac_mix mix;
} mix_plan;

_Static_assert(sizeof(mix_plan) <= sizeof(ac_plan), "it must fit in ac_plan");
_Static_assert((int)AC_MAX_MIXED_COPIES == (int)AC_MAX_MIX_SOURCES, "each copy is a source");

static void run(const ac_plan_head *head, const uint8_t *src, uint8_t *dst,
                const void *const *inputs, const ac_scheduler *scheduler)
{
    (void)src;
    ac_run_mix(&((const mix_plan *)head)->mix, inputs, dst, scheduler);
}

static AC_COLD void describe(const ac_plan_head *head, ac_text *text)
{
    ac_describe_mix(&((const mix_plan *)head)->mix, text);
}

bool ac_plan_mixed_copies(const ac_mapped_copy *copies, size_t count, ac_type type,
                          const ac_plan_options *options, ac_plan *plan)
{
    uint32_t features;
    if (count > AC_MAX_MIXED_COPIES || ac_allowed_features(options, &features, NULL) != AC_OK)
        return false;
    const ac_tensor_info like = {.type = type};
    ac_space spaces[AC_MAX_MIXED_COPIES];
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const ac_tensor_info from = ac_index_map_info(&copies[i].from, &like);
        const ac_tensor_info to = ac_index_map_info(&copies[i].to, &like);
        bytes += (size_t)ac_space_begin(&spaces[i], &from, &to) * ac_type_size(type);
        spaces[i].offset.dst = copies[i].to.offset;
    }
    mix_plan *mixed = (mix_plan *)plan;
    mixed->head = (ac_plan_head){.run = run,
                                 .describe = describe,
                                 .writes.size = bytes,
                                 .further_inputs = count - 1,
                                 .size = sizeof *mixed};
    return ac_plan_mix(spaces, count, features, &mixed->mix);
}
