#include "ac-run/options.h"

#include "common/failure.h"
#include "common/scanner.h"
#include "common/thread_pool.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char options_usage[] =
    "usage: ac-run [--threads N] [--backend portable|neon]\n"
    "              [--quant IN_SCALE,IN_ZERO,OUT_SCALE,OUT_ZERO] [--explain]\n"
    "              [--input FILE.npy]... [--bf16[=in|out]] IN.npy OUT.npy 'STEPS'\n";

const char options_help[] =
    "Runs a chain of operators on a NumPy file. IN and OUT may be the same file, or -\n"
    "for standard input and output.\n"
    "\n"
    "Steps, separated by |:\n"
    "  permute 0,3,1,2               np.transpose\n"
    "  slice 1,...,None,::-2,3:      NumPy's basic indexing\n"
    "  mean 1,2                      np.mean; also 'mean all' and 'mean -1 keepdims'\n"
    "  sum 1, min 1, max 1           likewise; 'type=f32' sets the result's type\n"
    "  sumsq 1, meansq 1, var 1      of squares, and np.var; also 'var 1 ddof=1'\n"
    "  argmax 1, argmin 1            the first of equals; or 'argmax 1 last'\n"
    "  unsqueeze 0,-1                np.expand_dims\n"
    "  squeeze 1                     np.squeeze\n"
    "  reshape 1,-1,64               np.reshape\n"
    "  cast f16                      astype; a float goes toward zero, and saturates\n"
    "  normalize offset=(1,2,3) scale=0.5 axis=2       (x - offset) * scale, as f32\n"
    "  quantize i8 scale=0.05 zero=3                   ONNX's QuantizeLinear\n"
    "  dequantize scale=x1 zero=0 axis=0               ONNX's DequantizeLinear\n"
    "  concat x,x1 axis=1            np.concatenate; it starts a chain\n"
    "  gather x1 axis=0              np.take\n"
    "  broadcast 2,3,4               np.broadcast_to\n"
    "  tile 1,2                      np.tile\n"
    "  pad before=(0,1) after=(0,2) mode=reflect       np.pad; or value=114\n"
    "  windows axis=(1,2) size=(3,3) step=(2,2)        sliding_window_view; dilation=\n"
    "  resize axis=(0,1) size=(40,40)                  or scale=(1.5,1.5) for size\n"
    "                                mode=linear, nearest, cubic or area; antialias;\n"
    "                                a=-0.5; grid=half_pixel, align_corners or asymmetric\n"
    "  warp matrix=(1,0,5,0,1,7) size=(8,8)            from output to input; or matrix=x1\n"
    "                                mode=nearest; value=114 or border=edge\n"
    "  yuv_to_rgb x1,x2              with U and V; matrix=bt709 or bt2020; range=full\n"
    "  add x1, mul 0.5               with a tensor or a number; also sub, div, maximum,\n"
    "                                minimum, equal, not_equal, less, less_equal,\n"
    "                                greater and greater_equal\n"
    "  add x1 scale=(1,2,4) zero=(0,3,0)               quantized: left, right, result\n"
    "  where x1,-inf                 np.where(x1, x, -inf)\n"
    "  relu, exp, gelu, gelu tanh    also neg, abs, square, sqrt, rsqrt, reciprocal,\n"
    "                                floor, ceil, round, log, tanh, sigmoid, erf, silu,\n"
    "                                hardswish, hardsigmoid and leaky_relu alpha=0.1\n"
    "  clip min=0 max=6              np.clip\n"
    "  softmax -1, log_softmax 1     with 'safe', a row of only -inf gives zeros\n"
    "  layer_norm 1,2 eps=1e-6       with no weight or bias; also rms_norm and l2_norm\n"
    "  topk -1 k=5                   the values; also 'smallest' and 'indices'\n"
    "\n"
    "Chains are separated by ; and 'NAME =' before one names its result. A chain starts\n"
    "from x, which is IN, or from the name that is its first step. The last is saved.\n"
    "In place of the steps, @FILE reads them from a file.\n"
    "\n"
    "Options:\n"
    "  --input FILE.npy              one more input: x1, x2 and so on\n"
    "  --bf16[=in|out]               uint16 files hold the bits of bfloat16: the inputs,\n"
    "                                the output, or by default both\n"
    "  --threads N                   run on N threads (default 1)\n"
    "  --backend portable|neon       choose the kernels (default: the best there are)\n"
    "  --quant S,Z,S,Z               scale and zero point of an int8, uint8 or int16\n"
    "                                input, then of its mean (default 1,0,1,0)\n"
    "  --explain                     print each pass: its axes, kernel and backend\n"
    "  --help, --version\n"
    "\n"
    "Example:\n"
    "  ac-run frame.npy planes.npy 'slice 16:240,16:240,::-1 | permute 2,0,1'\n"
    "\n"
    "Exit status: 0 success, 1 bad input, 2 bad usage.\n";

static scanner scanner_of(const char *text)
{
    return (scanner){text, text + strlen(text)};
}

static bool parse_threads(const char *value, options *result, ac_error *error)
{
    scanner text = scanner_of(value);
    int64_t count;
    if (!scan_integer(&text, &count) || !scan_end(&text) || count < 1 ||
        count > THREAD_POOL_MAX_THREADS)
        return FAIL(error, "--threads takes a number from 1 to %d, not '%s'",
                    THREAD_POOL_MAX_THREADS, value);
    result->threads = (size_t)count;
    return true;
}

static bool parse_backend(const char *value, options *result, ac_error *error)
{
    if (strcasecmp(value, "portable") == 0)
        result->backend = BACKEND_PORTABLE;
    else if (strcasecmp(value, "neon") == 0)
        result->backend = BACKEND_NEON;
    else
        return FAIL(error, "--backend takes portable or neon, not '%s'", value);
    return true;
}

/* Takes "SCALE,ZERO" from text that has a terminator. */
static bool scan_quantization(scanner *text, ac_quantization *result)
{
    char *end;
    result->scale = strtof(text->at, &end);
    if (end == text->at)
        return false;
    text->at = end;

    int64_t zero_point;
    if (!scan_symbol(text, ",") || !scan_integer(text, &zero_point))
        return false;
    result->zero_point = (int32_t)zero_point;
    return result->zero_point == zero_point;
}

static bool parse_quant(const char *value, options *result, ac_error *error)
{
    scanner text = scanner_of(value);
    result->quantized = true;
    if (scan_quantization(&text, &result->input_quantization) && scan_symbol(&text, ",") &&
        scan_quantization(&text, &result->output_quantization) && scan_end(&text))
        return true;
    return FAIL(error,
                "--quant takes IN_SCALE,IN_ZERO,OUT_SCALE,OUT_ZERO with 32-bit integer zero "
                "points, such as 0.05,3,0.04,-2, not '%s'",
                value);
}

static bool add_input(const char *path, options *result, ac_error *error)
{
    if (result->input_count == STEPS_MAX_INPUTS)
        return FAIL(error, "there are more than %d inputs", STEPS_MAX_INPUTS);
    result->inputs[result->input_count++] = path;
    return true;
}

static bool parse_bf16(const char *value, options *result, ac_error *error)
{
    const bool in = !value || strcasecmp(value, "in") == 0;
    const bool out = !value || strcasecmp(value, "out") == 0;
    result->reads_bf16 |= in;
    result->writes_bf16 |= out;
    return in || out || FAIL(error, "--bf16 takes in, out or nothing, not '%s'", value);
}

static bool check_paths(const options *given, ac_error *error)
{
    size_t from_standard_input = 0;
    for (size_t i = 0; i < given->input_count; i++) {
        if (!*given->inputs[i])
            return FAIL(error, "the name of the input file is empty");
        from_standard_input += strcmp(given->inputs[i], "-") == 0;
    }
    if (from_standard_input > 1)
        return FAIL(error, "only one input can be -, standard input");
    return *given->output || FAIL(error, "the name of the output file is empty");
}

/* Above every character, so that `optopt` tells a long option from a short one. */
enum { THREADS = 256, BACKEND, QUANT, INPUT, BF16, EXPLAIN, HELP, VERSION };

/* `word` is the last argument that getopt finished with. */
static bool apply(int option, const char *word, options *result, ac_error *error)
{
    switch (option) {
    case THREADS: return parse_threads(optarg, result, error);
    case BACKEND: return parse_backend(optarg, result, error);
    case QUANT: return parse_quant(optarg, result, error);
    case INPUT: return add_input(optarg, result, error);
    case BF16: return parse_bf16(optarg, result, error);
    case EXPLAIN: result->explain = true; return true;
    case 'h':
    case HELP: result->action = ACTION_HELP; return true;
    case VERSION: result->action = ACTION_VERSION; return true;
    case ':': return FAIL(error, "%s needs a value", word);
    default:
        if (optopt >= THREADS)
            return FAIL(error, "'%s': this option takes no value", word);
        if (optopt)
            return FAIL(error, "unknown option '-%c'; if it is part of the steps, quote them",
                        optopt);
        return FAIL(error, "unknown option '%s'", word);
    }
}

bool options_parse(int argc, char **argv, options *result, ac_error *error)
{
    static const struct option known[] = {
        {"threads", required_argument, NULL, THREADS},
        {"backend", required_argument, NULL, BACKEND},
        {"b", required_argument, NULL, BACKEND}, /* Version 1.0 took this abbreviation. */
        {"input", required_argument, NULL, INPUT},
        {"bf16", optional_argument, NULL, BF16},
        {"quant", required_argument, NULL, QUANT},
        {"explain", no_argument, NULL, EXPLAIN},
        {"help", no_argument, NULL, HELP},
        {"version", no_argument, NULL, VERSION},
        {0},
    };

    *result = (options){.threads = 1, .input_count = 1};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (!apply(option, argv[optind - 1], result, error))
            return false;
        if (result->action != ACTION_RUN)
            return true;
    }

    const int count = argc - optind;
    if (count != 3)
        return FAIL(error, "expected the 3 arguments IN.npy OUT.npy 'STEPS', but got %d%s", count,
                    count > 3 ? "; put the steps in quotes" : "");
    result->inputs[0] = argv[optind];
    result->output = argv[optind + 1];
    result->steps = argv[optind + 2];
    return check_paths(result, error);
}
