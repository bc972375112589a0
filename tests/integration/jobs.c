#include "integration/jobs.h"

#include "graph/builder.h"
#include "support/random_tensors.h"

#include <arm_compute/ac.h>

/* Calls one form of the operator that `desc` names. The arguments that go before the descriptor
 * come in parentheses. */
#define UNWRAP(...) __VA_ARGS__
#define DISPATCH(desc, form, before, ...)                                                          \
    switch ((desc).type) {                                                                         \
    case AC_LAYER_TRANSPOSE:                                                                       \
        return ac_permute##form(UNWRAP before, &(desc).transpose, __VA_ARGS__);                    \
    case AC_LAYER_STRIDED_SLICE:                                                                   \
        return ac_strided_slice##form(UNWRAP before, &(desc).strided_slice, __VA_ARGS__);          \
    case AC_LAYER_MEAN: return ac_mean##form(UNWRAP before, &(desc).mean, __VA_ARGS__);            \
    case AC_LAYER_REDUCE: return ac_reduce##form(UNWRAP before, &(desc).reduce, __VA_ARGS__);      \
    case AC_LAYER_SLIDING_WINDOWS:                                                                 \
        return ac_sliding_windows##form(UNWRAP before, &(desc).sliding_windows, __VA_ARGS__);      \
    case AC_LAYER_UNSQUEEZE:                                                                       \
        return ac_unsqueeze##form(UNWRAP before, &(desc).unsqueeze, __VA_ARGS__);                  \
    case AC_LAYER_SQUEEZE: return ac_squeeze##form(UNWRAP before, &(desc).squeeze, __VA_ARGS__);   \
    case AC_LAYER_RESHAPE: return ac_reshape##form(UNWRAP before, &(desc).reshape, __VA_ARGS__);   \
    case AC_LAYER_RESIZE: return ac_resize##form(UNWRAP before, &(desc).resize, __VA_ARGS__);      \
    case AC_LAYER_CONVERT: return ac_convert##form(UNWRAP before, &(desc).convert, __VA_ARGS__);   \
    case AC_LAYER_UNARY: return ac_unary##form(UNWRAP before, &(desc).unary, __VA_ARGS__);         \
    case AC_LAYER_PAD: return ac_pad##form(UNWRAP before, &(desc).pad, __VA_ARGS__);               \
    case AC_LAYER_TILE: return ac_tile##form(UNWRAP before, &(desc).tile, __VA_ARGS__);            \
    default: break;                                                                                \
    }                                                                                              \
    return ac_copy##form(UNWRAP before, __VA_ARGS__)

ac_status job_infer(const job *self, ac_tensor_info *output_info, ac_error *error)
{
    if (self->desc.type == AC_LAYER_WARP)
        return ac_warp_infer(&self->input.info, NULL, &self->desc.warp, output_info, error);
    DISPATCH(self->desc, _infer, (&self->input.info), output_info, error);
}

ac_status job_plan(const job *self, const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    if (self->desc.type == AC_LAYER_WARP)
        return ac_warp_plan(&self->input.info, NULL, &self->output_info, &self->desc.warp, options,
                            plan, error);
    DISPATCH(self->desc, _plan, (&self->input.info, &self->output_info), options, plan, error);
}

ac_status job_call(const job *self, void *output, const ac_scheduler *scheduler, ac_error *error)
{
    const test_tensor *input = &self->input;
    if (self->desc.type == AC_LAYER_WARP)
        return ac_warp(&input->info, input->data, NULL, NULL, &self->output_info, output,
                       &self->desc.warp, scheduler, error);
    DISPATCH(self->desc, , (&input->info, input->data, &self->output_info, output), scheduler,
             error);
}

/* Takes whole axes, with these steps. */
#define STEP_BY(...)                                                                               \
    ((ac_layer_desc){AC_LAYER_STRIDED_SLICE,                                                       \
                     .strided_slice = {.count = COUNT_OF_ARGUMENTS(__VA_ARGS__),                   \
                                       .strides = {__VA_ARGS__},                                   \
                                       .begin_mask = UINT32_MAX,                                   \
                                       .end_mask = UINT32_MAX}})

#define LINEAR(rows, columns)                                                                      \
    ((ac_layer_desc){                                                                              \
        AC_LAYER_RESIZE,                                                                           \
        .resize = {LIST(0, 1), {rows, columns}, .interpolation = AC_INTERPOLATION_BILINEAR}})

static ac_tensor_info column_major(ac_type type, ptrdiff_t rows, ptrdiff_t columns)
{
    const ptrdiff_t size = (ptrdiff_t)element_size(type);
    return (ac_tensor_info){
        .shape = SHAPE(rows, columns), .strides = {size, rows * size}, .type = type};
}

const job *first_job(void)
{
    const struct {
        const char *name;
        ac_tensor_info input;
        ac_layer_desc desc;
    } list[] = {
        {"dense copy", dense_info(AC_TYPE_F64, SHAPE(20011)), OUTPUT},
        {"transpose", dense_info(AC_TYPE_F32, SHAPE(211, 197)), TRANSPOSE(1, 0)},
        {"to planes", dense_info(AC_TYPE_U8, SHAPE(223, 227, 3)), TRANSPOSE(2, 0, 1)},
        {"mirror", dense_info(AC_TYPE_U8, SHAPE(223, 227, 3)), STEP_BY(1, -1)},
        {"reverse", dense_info(AC_TYPE_F32, SHAPE(40009)), STEP_BY(-1)},
        {"every second", dense_info(AC_TYPE_F64, SHAPE(5, 7001)), STEP_BY(1, 2)},
        {"unsqueeze", dense_info(AC_TYPE_F64, SHAPE(3, 6007)), UNSQUEEZE(0, -1)},
        {"squeeze", dense_info(AC_TYPE_F64, SHAPE(3, 1, 6007)), SQUEEZE(1)},
        {"reshape", dense_info(AC_TYPE_F64, SHAPE(150, 126)), RESHAPE(-1, 100)},
        {"reshape of columns", column_major(AC_TYPE_F64, 150, 126), RESHAPE(-1, 100)},
        {"whole f32 mean", dense_info(AC_TYPE_F32, SHAPE(7, 10007)), MEAN(0, 1)},
        {"whole f16 mean", dense_info(AC_TYPE_F16, SHAPE(100003)), MEAN(0)},
        {"whole f64 mean", dense_info(AC_TYPE_F64, SHAPE(40009)), MEAN(0)},
        {"whole i32 mean", dense_info(AC_TYPE_I32, SHAPE(40009)), MEAN(0)},
        {"row means", dense_info(AC_TYPE_F32, SHAPE(1009, 49)), MEAN(1)},
        {"long row means", dense_info(AC_TYPE_F64, SHAPE(3, 9001)), MEAN(1)},
        {"column means", dense_info(AC_TYPE_F32, SHAPE(49, 1283)), MEAN(0)},
        {"long column means", dense_info(AC_TYPE_BF16, SHAPE(601, 257)), MEAN(0)},
        {"long means of many columns", dense_info(AC_TYPE_U8, SHAPE(2053, 787)), MEAN(0)},
        {"colour means", dense_info(AC_TYPE_U8, SHAPE(223, 227, 3)), MEAN(0, 1)},
        {"means of axes apart", dense_info(AC_TYPE_F32, SHAPE(31, 5, 29, 11)), MEAN(0, 2)},
        {"whole i64 sum", dense_info(AC_TYPE_I64, SHAPE(40009)), REDUCE(SUM, .axes = AXES(0))},
        {"whole variance", dense_info(AC_TYPE_F32, SHAPE(70001)),
         REDUCE(VARIANCE, .axes = AXES(0))},
        {"column variances", dense_info(AC_TYPE_F16, SHAPE(601, 257)),
         REDUCE(VARIANCE, .axes = AXES(0))},
        {"row squares", dense_info(AC_TYPE_BF16, SHAPE(257, 601)),
         REDUCE(MEAN_OF_SQUARES, .axes = AXES(1))},
        {"colour maxima", dense_info(AC_TYPE_U8, SHAPE(223, 227, 3)),
         REDUCE(MAX, .axes = AXES(0, 1))},
        {"whole argmax", dense_info(AC_TYPE_F32, SHAPE(70001)), REDUCE(ARGMAX, .axes = AXES(0))},
        {"column argmins", dense_info(AC_TYPE_I8, SHAPE(81, 2003)),
         REDUCE(ARGMIN, .axes = AXES(0))},
        {"im2col", dense_info(AC_TYPE_F32, SHAPE(37, 41, 3)),
         WINDOWS(.axes = AXES(0, 1), .sizes = {3, 3})},
        {"cast", dense_info(AC_TYPE_F32, SHAPE(70001)), CONVERT(.type = AC_TYPE_F16)},
        {"quantize columns", column_major(AC_TYPE_F32, 211, 197),
         CONVERT(.type = AC_TYPE_I8, .quantization = {0.05F, 3})},
        {"planes to normalised pixels", column_major(AC_TYPE_U8, 50021, 3),
         CONVERT(.type = AC_TYPE_I8, .axis = 1, .scale = {.count = 3, .at = {0.3F, 0.4F, 0.5F}})},
        {"gelu of columns",
         column_major(AC_TYPE_F16, 211, 197),
         {AC_LAYER_UNARY, .unary.function = AC_UNARY_GELU}},
        {"sigmoid of bytes",
         dense_info(AC_TYPE_I8, SHAPE(70001)),
         {AC_LAYER_UNARY, .unary = {AC_UNARY_SIGMOID, .quantization = {0x1p-8F, -128}}}},
        {"resize pixels", dense_info(AC_TYPE_U8, SHAPE(150, 301, 3)), LINEAR(101, 223)},
        {"resize channels", dense_info(AC_TYPE_F32, SHAPE(20, 20, 21)), LINEAR(33, 41)},
        {"resize columns", column_major(AC_TYPE_F16, 111, 97), LINEAR(211, 197)},
        {"area",
         dense_info(AC_TYPE_U8, SHAPE(250, 301, 3)),
         {AC_LAYER_RESIZE,
          .resize = {LIST(0, 1), {59, 67}, .interpolation = AC_INTERPOLATION_AREA}}},
        {"warp",
         dense_info(AC_TYPE_U8, SHAPE(150, 301, 3)),
         {AC_LAYER_WARP, .warp = {.sizes = {70, 101},
                                  AC_INTERPOLATION_BILINEAR,
                                  {{{2, 0.3F, 1}, {-0.3F, 1, 9}}}}}},
        {"reflect", dense_info(AC_TYPE_F32, SHAPE(211, 197)),
         PAD(2, .before = {3, 300}, .mode = AC_PAD_REFLECT)},
        {"pad columns", column_major(AC_TYPE_F32, 211, 197), PAD(2, .after = {1, 1})},
        {"add alpha", dense_info(AC_TYPE_U8, SHAPE(50021, 3)), PAD(2, .after = {0, 1})},
        {"tile", dense_info(AC_TYPE_F32, SHAPE(211, 97)), TILE(2, 3)},
    };
    static job jobs[COUNT_OF(list) + 1];
    if (jobs[0].name)
        return jobs;
    for (size_t i = 0; i < COUNT_OF(list); i++) {
        jobs[i] = (job){
            .name = list[i].name, .desc = list[i].desc, .input = tensor_create(&list[i].input)};
        fill_random_values(&(test_random){i}, &jobs[i].input);
        assert_ok(job_infer(&jobs[i], &jobs[i].output_info, &error));
    }
    return jobs;
}
