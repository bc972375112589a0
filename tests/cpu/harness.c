#include "cpu/harness.h"

#include "support/guard_pages.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VECTOR_BYTES = 16,
    MARGIN = 80,
    CANARY = 0xa5,
};

bool matches_twin(const kernel_trial *trial)
{
    static uint8_t *inputs;
    static uint8_t *outputs;
    static _Alignas(8) uint8_t before[HARNESS_BYTES];
    static _Alignas(8) uint8_t after[HARNESS_BYTES];
    if (!inputs) {
        inputs = map_between_guards(HARNESS_BYTES);
        outputs = map_between_guards(HARNESS_BYTES);
    }

    const size_t bytes = trial->output_bytes;
    if (trial->input_bytes + MARGIN > HARNESS_BYTES || bytes + MARGIN + MARGIN > HARNESS_BYTES)
        abort();
    memset(before, CANARY, bytes + MARGIN + MARGIN);
    if (trial->output)
        memcpy(before + MARGIN, trial->output, bytes);
    memcpy(after, before, bytes + MARGIN + MARGIN);
    trial->call(trial->context, true, trial->input, after + MARGIN);

    const size_t finest = trial->input_alignment < trial->output_alignment
                              ? trial->input_alignment
                              : trial->output_alignment;
    for (size_t turn = 0; turn <= VECTOR_BYTES / finest; turn++) {
        /* The last turn touches the upper guard, and the others step away from the lower one. */
        const bool upper = turn == VECTOR_BYTES / finest;
        const size_t from = upper ? HARNESS_BYTES - trial->input_bytes
                                  : turn * trial->input_alignment % VECTOR_BYTES;
        const size_t to =
            upper ? HARNESS_BYTES - bytes : turn * 3 * trial->output_alignment % VECTOR_BYTES;
        const size_t below = upper ? MARGIN : to;
        const size_t watched = below + bytes + (upper ? 0 : MARGIN);

        memcpy(inputs + from, trial->input, trial->input_bytes);
        memcpy(outputs + to - below, before + MARGIN - below, watched);
        trial->call(trial->context, false, inputs + from, outputs + to);
        if (memcmp(outputs + to - below, after + MARGIN - below, watched) != 0) {
            printf("differs from its twin with input at %zu and output at %zu\n", from, to);
            return false;
        }
    }
    return true;
}

const uint8_t *harness_noise(void)
{
    static uint64_t words[HARNESS_BYTES / sizeof(uint64_t)];
    test_random random = {1};
    if (words[0] == 0)
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            words[i] = random_bits(&random);
    return (const uint8_t *)words;
}
