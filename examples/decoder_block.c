/* A language model of one decoder block, in the style of Llama. It reads a prompt, and then writes
 * a token at a time, so its shapes change on every step.
 *
 * The matrix products are plain loops, which stand for your own. The library does all that lies
 * between them, in small graphs that are built once and reshaped for each step. */
#include "example.h"

#include <math.h>
#include <string.h>

enum {
    HEADS = 4,
    HEAD = 16, /* The channels of one. */
    HALF = HEAD / 2,
    WIDTH = HEADS * HEAD,
    HIDDEN = 96,
    VOCABULARY = 500,
    LONGEST = 24, /* Tokens. */
    CHOICES = 5,
};
static const float eps = 1e-6F;

/* A matrix has a row for each of its outputs. */
static struct {
    float embedding[VOCABULARY][WIDTH], gains[3][WIDTH];
    float qkv[3 * WIDTH][WIDTH], mix[WIDTH][WIDTH];
    float gate_and_up[2 * HIDDEN][WIDTH], down[WIDTH][HIDDEN];
    float logits[VOCABULARY][WIDTH];
} weights;

static float cosines[LONGEST][HALF], sines[LONGEST][HALF];
static int32_t positions[LONGEST]; /* 0, 1, 2, ... */

static ac_error error;

#define F32(...) ac_dense(AC_TYPE_F32, AC_SHAPE(__VA_ARGS__))
#define I32(...) ac_dense(AC_TYPE_I32, AC_SHAPE(__VA_ARGS__))

/* The graphs. Each is built for the longest text, so that no step has to allocate. */

static ac_builder start(void)
{
    ac_builder b = ac_build_start(NULL);
    b.options.reshapable = true;
    return b;
}

static ac_compiled_graph *finish(ac_builder *b)
{
    ac_compiled_graph *graph = NULL;
    require(ac_build_finish(b, &graph, &error), &error);
    return graph;
}

/* Gives the residual stream `x`, and its RMSNorm for the next matrix to read. */
static ac_compiled_graph *finish_with_norm(ac_builder *b, ac_layer *x, const float *gain)
{
    ac_layer *normal = ac_build_rms_norm(b, x, -1, eps);
    ac_build_output(b, x);
    ac_build_output(b, ac_build_mul(b, normal, ac_build_constant(b, F32(WIDTH), gain)));
    return finish(b);
}

static ac_compiled_graph *build_embedding(void)
{
    ac_builder b = start();
    ac_layer *tokens = ac_build_input(&b, I32(LONGEST));
    ac_layer *table = ac_build_constant(&b, F32(VOCABULARY, WIDTH), weights.embedding);
    return finish_with_norm(&b, ac_build_gather(&b, table, tokens, 0), weights.gains[0]);
}

static ac_compiled_graph *build_residual(const float *gain)
{
    ac_builder b = start();
    ac_layer *x = ac_build_input(&b, F32(LONGEST, WIDTH));
    ac_layer *change = ac_build_input(&b, F32(LONGEST, WIDTH));
    return finish_with_norm(&b, ac_build_add(&b, x, change), gain);
}

/* The rotary embedding: channels i and i + HALF of each head turn as a point in the plane. */
static ac_layer *rotate(ac_builder *b, ac_layer *x, ac_layer *cosine, ac_layer *sine)
{
    ac_layer *u = ac_build_slice(b, x, -1, 0, HALF);
    ac_layer *v = ac_build_slice(b, x, -1, HALF, HEAD);
    ac_layer *left = ac_build_sub(b, ac_build_mul(b, u, cosine), ac_build_mul(b, v, sine));
    ac_layer *right = ac_build_add(b, ac_build_mul(b, v, cosine), ac_build_mul(b, u, sine));
    return ac_build_concat(b, left, right, -1);
}

/* Splits the new tokens' queries, keys and values into heads, and appends each to its cache. That
 * takes no copy: an output has a cache's strides, and a run aims it at the first free row. */
static ac_compiled_graph *build_append(void)
{
    ac_builder b = start();
    ac_layer *qkv = ac_build_input(&b, F32(LONGEST, 3 * HEADS, HEAD));
    ac_layer *cosine = ac_build_input(&b, F32(LONGEST, HALF));
    ac_layer *sine = ac_build_input(&b, F32(LONGEST, HALF));
    ac_layer *by_head = ac_build_transpose(&b, qkv, AC_AXES(1, 0, 2));
    ac_tensor_info cache = F32(HEADS, LONGEST, HEAD);
    cache.shape.extents[1] = AC_UNKNOWN_EXTENT;
    for (int64_t part = 0; part < 3; part++) {
        ac_layer *x = ac_build_slice(&b, by_head, 0, part * HEADS, (part + 1) * HEADS);
        x = part < 2 ? rotate(&b, x, cosine, sine) : x;
        ac_build_declare(&b, ac_build_output(&b, x), cache);
    }
    return finish(&b);
}

/* From scores to attention. A token sees itself and those before it. */
static ac_compiled_graph *build_masked_softmax(void)
{
    ac_builder b = start();
    ac_layer *scores = ac_build_input(&b, F32(HEADS, LONGEST, LONGEST));
    ac_layer *query_position = ac_build_input(&b, I32(LONGEST, 1));
    ac_layer *key_position = ac_build_input(&b, I32(LONGEST));
    ac_layer *is_seen = ac_build_binary(&b, AC_BINARY_LESS_EQUAL, key_position, query_position);
    ac_layer *scaled = ac_build_mul(&b, scores, ac_build_scalar(&b, 1 / sqrtf(HEAD)));
    ac_layer *masked = ac_build_select(&b, is_seen, scaled, ac_build_scalar(&b, -INFINITY));
    ac_build_output(&b, ac_build_softmax(&b, masked, -1));
    return finish(&b);
}

/* SwiGLU. */
static ac_compiled_graph *build_gate(void)
{
    ac_builder b = start();
    ac_layer *both = ac_build_input(&b, F32(LONGEST, 2 * HIDDEN));
    ac_layer *gate = ac_build_unary(&b, AC_UNARY_SILU, ac_build_slice(&b, both, -1, 0, HIDDEN));
    ac_build_output(&b, ac_build_mul(&b, gate, ac_build_slice(&b, both, -1, HIDDEN, INT64_MAX)));
    return finish(&b);
}

/* One step. */

typedef struct decoder {
    ac_compiled_graph *embed, *append, *masked_softmax, *after_attention, *gate, *after_gate;
    float queries[HEADS][LONGEST][HEAD], keys[HEADS][LONGEST][HEAD], values[HEADS][LONGEST][HEAD];
    ptrdiff_t length; /* The tokens in the cache. */
} decoder;

/* The likeliest next tokens, the best first. */
typedef struct choices {
    float logits[CHOICES];
    int32_t tokens[CHOICES];
} choices;

typedef struct tensor {
    ac_tensor_info info;
    const void *data;
} tensor;

/* Reshapes a graph for these inputs, and runs it. */
static void run(ac_compiled_graph *graph, const tensor *inputs, void *const *outputs)
{
    ac_tensor_info infos[3];
    const void *data[3];
    size_t count = 0;
    for (; ac_compiled_graph_input_info(graph, count); count++) {
        infos[count] = inputs[count].info;
        data[count] = inputs[count].data;
    }
    require(ac_compiled_graph_reshape(graph, infos, count, &error), &error);
    require(ac_compiled_graph_run(graph, data, outputs, NULL, 0, NULL, &error), &error);
}

/* y[i][j] is the dot product of x[i] and w[j]. */
static void multiply(const void *x, const void *w, ptrdiff_t rows, ptrdiff_t depth,
                     ptrdiff_t columns, float *y)
{
    for (ptrdiff_t i = 0; i < rows; i++)
        for (ptrdiff_t j = 0; j < columns; j++) {
            float sum = 0;
            for (ptrdiff_t k = 0; k < depth; k++)
                sum += ((const float *)x)[i * depth + k] * ((const float *)w)[j * depth + k];
            y[i * columns + j] = sum;
        }
}

/* Blends the cached values for each of the n new tokens, by its attention [HEADS, n, length]. */
static void blend_values(const decoder *d, const float *attention, ptrdiff_t n, float *y)
{
    memset(y, 0, (size_t)n * WIDTH * sizeof *y);
    for (ptrdiff_t h = 0; h < HEADS; h++)
        for (ptrdiff_t i = 0; i < n; i++)
            for (ptrdiff_t j = 0; j < d->length; j++, attention++)
                for (ptrdiff_t c = 0; c < HEAD; c++)
                    y[i * WIDTH + h * HEAD + c] += *attention * d->values[h][j][c];
}

static void attend(decoder *d, const float *normal, ptrdiff_t n, float *change)
{
    static float qkv[LONGEST * 3 * WIDTH], blended[LONGEST * WIDTH];
    static float scores[HEADS * LONGEST * LONGEST], attention[HEADS * LONGEST * LONGEST];
    const ptrdiff_t past = d->length;
    const ptrdiff_t length = d->length += n;

    multiply(normal, weights.qkv, n, WIDTH, 3 * (ptrdiff_t)WIDTH, qkv);
    run(d->append,
        (tensor[]){{F32(n, 3 * HEADS, HEAD), qkv},
                   {F32(n, HALF), cosines[past]},
                   {F32(n, HALF), sines[past]}},
        (void *[]){d->queries, d->keys[0][past], d->values[0][past]});
    for (ptrdiff_t h = 0; h < HEADS; h++)
        multiply(d->queries[h], d->keys[h], n, HEAD, length, &scores[h * n * length]);
    run(d->masked_softmax,
        (tensor[]){{F32(HEADS, n, length), scores},
                   {I32(n, 1), &positions[past]},
                   {I32(length), positions}},
        (void *[]){attention});
    blend_values(d, attention, n, blended);
    multiply(blended, weights.mix, n, WIDTH, WIDTH, change);
}

static void feed_forward(const decoder *d, const float *normal, ptrdiff_t n, float *change)
{
    static float both[LONGEST * 2 * HIDDEN], gated[LONGEST * HIDDEN];
    multiply(normal, weights.gate_and_up, n, WIDTH, 2 * (ptrdiff_t)HIDDEN, both);
    run(d->gate, &(tensor){F32(n, 2 * HIDDEN), both}, (void *[]){gated});
    multiply(gated, weights.down, n, HIDDEN, WIDTH, change);
}

/* Reads n more tokens, and says what may follow the last. */
static choices step(decoder *d, const int32_t *tokens, ptrdiff_t n)
{
    static float x[3][LONGEST * WIDTH], normal[LONGEST * WIDTH], change[LONGEST * WIDTH];
    const ac_tensor_info stream = F32(n, WIDTH);
    run(d->embed, &(tensor){I32(n), tokens}, (void *[]){x[0], normal});
    attend(d, normal, n, change);
    run(d->after_attention, (tensor[]){{stream, x[0]}, {stream, change}}, (void *[]){x[1], normal});
    feed_forward(d, normal, n, change);
    run(d->after_gate, (tensor[]){{stream, x[1]}, {stream, change}}, (void *[]){x[2], normal});

    /* An operator that stands alone needs no graph. */
    float logits[VOCABULARY];
    multiply(&normal[(n - 1) * WIDTH], weights.logits, 1, WIDTH, VOCABULARY, logits);
    const ac_tensor_info all = F32(VOCABULARY), best = F32(CHOICES), indices = I32(CHOICES);
    choices next;
    require(ac_top_k(&all, logits, &best, next.logits, &indices, next.tokens,
                     &(ac_top_k_desc){.k = CHOICES}, NULL, &error),
            &error);
    return next;
}

/* The check: the same model in direct code, with no cache, no mask and no library. */

static void direct_norm(const float *x, const float *gain, float *y)
{
    float squares;
    multiply(x, x, 1, WIDTH, 1, &squares);
    for (int c = 0; c < WIDTH; c++)
        y[c] = x[c] / sqrtf(squares / WIDTH + eps) * gain[c];
}

static void direct_qkv(int32_t token, ptrdiff_t position, float *qkv)
{
    float normal[WIDTH];
    direct_norm(weights.embedding[token], weights.gains[0], normal);
    multiply(normal, weights.qkv, 1, WIDTH, 3 * (ptrdiff_t)WIDTH, qkv);
    for (int head = 0; head < 2 * HEADS; head++, qkv += HEAD)
        for (int c = 0; c < HALF; c++) {
            const float u = qkv[c], v = qkv[c + HALF];
            qkv[c] = u * cosines[position][c] - v * sines[position][c];
            qkv[c + HALF] = v * cosines[position][c] + u * sines[position][c];
        }
}

static void direct_attention(const int32_t *text, ptrdiff_t length, float *blended)
{
    float last[3 * WIDTH], qkv[3 * WIDTH], sums[WIDTH] = {0}, totals[HEADS] = {0};
    direct_qkv(text[length - 1], length - 1, last);
    for (ptrdiff_t i = 0; i < length; i++) {
        direct_qkv(text[i], i, qkv);
        for (ptrdiff_t h = 0; h < HEADS; h++) {
            float score;
            multiply(&last[h * HEAD], &qkv[WIDTH + h * HEAD], 1, HEAD, 1, &score);
            const float weight = expf(score / sqrtf(HEAD));
            totals[h] += weight;
            for (ptrdiff_t c = h * HEAD; c < (h + 1) * HEAD; c++)
                sums[c] += weight * qkv[WIDTH + WIDTH + c];
        }
    }
    for (int c = 0; c < WIDTH; c++)
        blended[c] = sums[c] / totals[c / HEAD];
}

static void direct_logits(const int32_t *text, ptrdiff_t length, float *logits)
{
    float x[WIDTH], y[WIDTH], hidden[2 * HIDDEN];
    direct_attention(text, length, y);
    multiply(y, weights.mix, 1, WIDTH, WIDTH, x);
    for (int c = 0; c < WIDTH; c++)
        x[c] += weights.embedding[text[length - 1]][c];
    direct_norm(x, weights.gains[1], y);
    multiply(y, weights.gate_and_up, 1, WIDTH, 2 * (ptrdiff_t)HIDDEN, hidden);
    for (int c = 0; c < HIDDEN; c++)
        hidden[c] = hidden[c] / (1 + expf(-hidden[c])) * hidden[HIDDEN + c];
    multiply(hidden, weights.down, 1, HIDDEN, WIDTH, y);
    for (int c = 0; c < WIDTH; c++)
        x[c] += y[c];
    direct_norm(x, weights.gains[2], y);
    multiply(y, weights.logits, 1, WIDTH, VOCABULARY, logits);
}

/* Whether each choice has the direct code's logit, and no more tokens above it than its place. */
static bool is_right(const choices *next, const int32_t *text, ptrdiff_t length)
{
    const float tolerance = 1e-4F;
    float logits[VOCABULARY];
    direct_logits(text, length, logits);
    for (int place = 0; place < CHOICES; place++) {
        int above = 0;
        for (int token = 0; token < VOCABULARY; token++)
            above += logits[token] > next->logits[place] + tolerance;
        if (above > place ||
            !(fabsf(next->logits[place] - logits[next->tokens[place]]) < tolerance))
            return false;
    }
    return true;
}

static void make_up_a_model(void)
{
    static float numbers[sizeof weights / sizeof(float)];
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        numbers[i] = noise((ptrdiff_t)i) / 4;
    memcpy(&weights, numbers, sizeof weights);
    for (int c = 0; c < 3 * WIDTH; c++)
        weights.gains[c / WIDTH][c % WIDTH] += 1;
    for (int32_t i = 0; i < LONGEST; i++) {
        positions[i] = i;
        for (int c = 0; c < HALF; c++) {
            const float angle = (float)i * powf(10000, -(float)c / HALF);
            cosines[i][c] = cosf(angle);
            sines[i][c] = sinf(angle);
        }
    }
}

int main(void)
{
    make_up_a_model();
    static decoder d;
    d.embed = build_embedding();
    d.append = build_append();
    d.masked_softmax = build_masked_softmax();
    d.after_attention = build_residual(weights.gains[1]);
    d.gate = build_gate();
    d.after_gate = build_residual(weights.gains[2]);

    int32_t text[LONGEST + 1] = {17, 256, 3, 499, 42, 7};
    bool right = true;
    for (ptrdiff_t length = 6; right && length <= LONGEST; length++) {
        const choices next = step(&d, &text[d.length], length - d.length);
        right = is_right(&next, text, length);
        text[length] = next.tokens[0];
        printf("%d ", (int)text[length]);
    }
    puts(right ? "\nEvery step agrees with the direct code." : "\nThat step is WRONG.");

    ac_compiled_graph *graphs[] = {d.embed,           d.append, d.masked_softmax,
                                   d.after_attention, d.gate,   d.after_gate};
    for (size_t i = 0; i < sizeof graphs / sizeof(ac_compiled_graph *); i++)
        ac_compiled_graph_destroy(graphs[i]);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
