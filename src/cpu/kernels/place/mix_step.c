/* The loads, the stores and the TBL indices of one step of a mix. */
#include "core/arithmetic.h"
#include "cpu/kernels/place/mix.h"

enum { MAX_STEP_BYTES = AC_MAX_MIX_VECTORS * AC_VECTOR_BYTES };

/* What some pixels cover of a source, gaps and all. */
typedef struct span {
    ptrdiff_t low, bytes;
} span;

static span span_of(const ac_mix_source *source, ptrdiff_t width, ptrdiff_t pixels)
{
    const ptrdiff_t along = (pixels - 1) * source->pixel;
    const ptrdiff_t across = (source->channels - 1) * source->channel;
    return (span){ac_min(along, 0) + ac_min(across, 0), ac_abs(along) + ac_abs(across) + width};
}

/* The vectors that a step loads, or more than any step may if one would reach outside it. A source
 * that stands still is copied to a vector of its own, so it needs to be no more than that. */
static ptrdiff_t count_loads(const ac_mix_args *args, ptrdiff_t step)
{
    ptrdiff_t loads = 0;
    for (const ac_mix_source *s = args->sources; s < args->sources + args->source_count; s++) {
        const span covered = span_of(s, args->width, step);
        const bool fits = s->pixel == 0 ? covered.low == 0 && covered.bytes <= AC_VECTOR_BYTES
                                        : covered.bytes >= AC_VECTOR_BYTES;
        if (!fits || covered.bytes > MAX_STEP_BYTES)
            return AC_MAX_MIX_VECTORS + 1;
        loads += ac_divide_up(covered.bytes, AC_VECTOR_BYTES);
    }
    return loads;
}

/* A TBL costs more with each vector that it reads, so this takes the fewest that will do. */
static bool choose_step(ac_mix_args *args, ptrdiff_t pixels)
{
    enum { TRIES = 4 }; /* A step much shorter than its vectors would waste their stores. */
    for (args->vectors = args->source_count; args->vectors <= AC_MAX_MIX_VECTORS; args->vectors++) {
        const ptrdiff_t most = (ptrdiff_t)args->vectors * AC_VECTOR_BYTES / args->pixel_bytes;
        for (ptrdiff_t step = ac_min(most, pixels); step > 0 && step >= most - most / TRIES;
             step--) {
            args->step = (int)step;
            if (count_loads(args, step) <= args->vectors)
                return true;
        }
    }
    return false;
}

/* A byte of a step's output: its source, and its place in that source's span. */
typedef struct origin {
    uint8_t source, at;
} origin;

typedef struct step_layout {
    span spans[AC_MAX_MIX_SOURCES];
    ptrdiff_t bytes;
    origin of[MAX_STEP_BYTES];
} step_layout;

static void lay_out(const ac_mix_args *args, step_layout *layout)
{
    layout->bytes = args->step * args->pixel_bytes;
    for (int s = 0; s < args->source_count; s++) {
        const ac_mix_source *source = &args->sources[s];
        layout->spans[s] = span_of(source, args->width, args->step);
        for (ptrdiff_t p = 0; p < args->step; p++) {
            origin *next = layout->of + p * args->pixel_bytes + source->place;
            for (ptrdiff_t c = 0; c < source->channels; c++) {
                const ptrdiff_t at = p * source->pixel + c * source->channel - layout->spans[s].low;
                for (ptrdiff_t b = 0; b < args->width; b++)
                    *next++ = (origin){(uint8_t)s, (uint8_t)(at + b)};
            }
        }
    }
}

static void set_load(ac_mix_args *args, const step_layout *layout, int index, int source,
                     ptrdiff_t at)
{
    args->loads[index].source = (uint8_t)source;
    args->loads[index].offset = (int16_t)(layout->spans[source].low + at);
}

static bool is_contiguous(const origin *bytes)
{
    int b = 1;
    while (b < AC_VECTOR_BYTES && bytes[b].source == bytes->source && bytes[b].at == bytes->at + b)
        b++;
    return b == AC_VECTOR_BYTES;
}

/* Each store takes a vector that is contiguous in one source. It slides back where the source's
 * bytes end sooner, so sources of 20 and 16 bytes are stored at 0, 4 and 20. */
static bool match_whole(ac_mix_args *args, const step_layout *layout)
{
    ptrdiff_t done = 0;
    for (int i = 0; i < args->vectors; i++) {
        ptrdiff_t place = ac_min(done, layout->bytes - AC_VECTOR_BYTES);
        while (place >= 0 && !is_contiguous(layout->of + place))
            place--;
        if (place < 0)
            return false;
        set_load(args, layout, i, layout->of[place].source, layout->of[place].at);
        args->loads[i].place = (uint8_t)place;
        done = place + AC_VECTOR_BYTES;
    }
    return done == layout->bytes;
}

/* Finds the one load of a source that has all that store `index` takes from it. */
static bool match_half(ac_mix_args *args, const step_layout *layout, int index, int source)
{
    const origin *bytes = layout->of + ac_vector_start(layout->bytes, index);
    ptrdiff_t start = ac_max(layout->spans[source].bytes - AC_VECTOR_BYTES, 0);
    for (int b = 0; b < AC_VECTOR_BYTES; b++)
        start = bytes[b].source == source ? ac_min(start, bytes[b].at) : start;
    set_load(args, layout, 2 * index + source, source, start);
    for (int b = 0; b < AC_VECTOR_BYTES; b++) {
        if (bytes[b].source != source)
            continue;
        if (bytes[b].at >= start + AC_VECTOR_BYTES)
            return false;
        args->indices[index][b] = (uint8_t)(source * AC_VECTOR_BYTES + bytes[b].at - start);
    }
    return true;
}

static bool match_pairs(ac_mix_args *args, const step_layout *layout)
{
    /* A table of two vectors is as narrow, and needs fewer loads. */
    bool matches = args->source_count == 2 && args->vectors > 2;
    for (int i = 0; matches && i < args->vectors; i++)
        matches = match_half(args, layout, i, 0) && match_half(args, layout, i, 1);
    return matches;
}

static void plan_table(ac_mix_args *args, const step_layout *layout)
{
    int first_load[AC_MAX_MIX_SOURCES];
    int loads = 0;
    for (int s = 0; s < args->source_count; s++) {
        first_load[s] = loads;
        for (ptrdiff_t i = 0; i * AC_VECTOR_BYTES < layout->spans[s].bytes; i++)
            set_load(args, layout, loads++, s, ac_vector_start(layout->spans[s].bytes, i));
    }
    /* The kernel has as many loads as stores, so the last of either may come twice. */
    for (int i = 0; i < args->vectors; i++) {
        args->loads[i] = args->loads[ac_min(i, loads - 1)];
        for (int b = 0; b < AC_VECTOR_BYTES; b++) {
            const origin byte = layout->of[ac_vector_start(layout->bytes, i) + b];
            const ptrdiff_t load = byte.at / AC_VECTOR_BYTES;
            args->indices[i][b] =
                (uint8_t)((first_load[byte.source] + load) * AC_VECTOR_BYTES + byte.at -
                          ac_vector_start(layout->spans[byte.source].bytes, load));
        }
    }
}

/* Whether each source is a dense plane whose pixels are the lanes of a vector. */
static bool match_planes(ac_mix_args *args, ptrdiff_t pixels)
{
    const ptrdiff_t lane = args->sources[0].channels * args->width;
    if (args->source_count > AC_MAX_MIX_PLANES || lane >= AC_VECTOR_BYTES ||
        AC_VECTOR_BYTES % lane != 0 || pixels < AC_VECTOR_BYTES / lane)
        return false;
    for (const ac_mix_source *s = args->sources; s < args->sources + args->source_count; s++)
        if (s->channels * args->width != lane || s->pixel != lane || s->place % lane != 0 ||
            (s->channels > 1 && s->channel != args->width))
            return false;
    args->pattern = AC_MIX_PLANES;
    args->step = (int)(AC_VECTOR_BYTES / lane);
    args->vectors = args->source_count;
    for (int s = 0; s < args->source_count; s++)
        args->loads[args->sources[s].place / lane].source = (uint8_t)s;
    return true;
}

bool ac_plan_mix_step(ac_mix_args *args, ptrdiff_t pixels)
{
    if (match_planes(args, pixels))
        return true;
    if (!choose_step(args, pixels))
        return false;
    step_layout layout = {0};
    lay_out(args, &layout);
    args->pattern = match_whole(args, &layout)   ? AC_MIX_WHOLE
                    : match_pairs(args, &layout) ? AC_MIX_PAIRS
                                                 : AC_MIX_TABLE;
    if (args->pattern == AC_MIX_TABLE)
        plan_table(args, &layout);
    return true;
}
