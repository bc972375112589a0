#include "support/operations.h"

#include "support/random_tensors.h"

#include <math.h>

static const ac_type types[] = {AC_TYPE_F32, AC_TYPE_F16, AC_TYPE_BF16, AC_TYPE_U8,
                                AC_TYPE_I8,  AC_TYPE_I16, AC_TYPE_I32,  AC_TYPE_I64};
enum { UNARY_TYPES = 6 };

void operation_free(test_operation *self)
{
    for (size_t k = 0; k < self->count; k++)
        tensor_free(&self->inputs[k]);
}

/* Mostly of ordinary sizes, and at times anything that is allowed. */
static ac_quantization any_quantization(test_random *random, ac_type type)
{
    ac_quantization quantization = random_quantization(random, type);
    if (element_is_quantizable(type) && random_one_in(random, 3))
        quantization.scale =
            ldexpf((float)(1.5 + random_real(random) / 2),
                   (int)(random_real(random) * (random_one_in(random, 4) ? 126 : 9)));
    return quantization;
}

/* Random bits are mostly huge or tiny, so some tensors get small numbers, of which many are equal.
 */
static test_tensor operand_of(test_random *random, ac_type type, ac_shape shape)
{
    test_tensor tensor = random_input(random, type, shape);
    tensor.info.quantization = any_quantization(random, type);
    if (element_is_quantizable(type) || random_one_in(random, 3))
        return tensor;
    const bool is_whole = !element_is_float(type) || random_one_in(random, 3);
    FOR_EACH_ELEMENT (at, &tensor)
        element_store(type, at.element,
                      is_whole ? random_below(random, 7) - 3 : 8 * random_real(random));
    return tensor;
}

/* One that broadcasts to `shape`. */
static ac_shape lesser_shape(test_random *random, ac_shape shape)
{
    if (random_one_in(random, 2))
        return shape;
    ac_shape lesser = {.rank = random_below(random, shape.rank + 1)};
    for (int a = 0; a < lesser.rank; a++)
        lesser.extents[a] =
            random_one_in(random, 3) ? 1 : shape.extents[shape.rank - lesser.rank + a];
    return lesser;
}

/* The one at `whole` has all of `shape`. The other may be a number. */
static void add_pair(test_random *random, test_operation *self, ac_type type, ac_shape shape,
                     size_t whole)
{
    for (size_t k = 0; k < 2; k++) {
        const bool is_number = k != whole && random_one_in(random, 6) &&
                               (element_is_float(type) || element_is_quantizable(type));
        self->inputs[self->count++] =
            is_number ? operand_of(random, AC_TYPE_F32, (ac_shape){0})
                      : operand_of(random, type, k == whole ? shape : lesser_shape(random, shape));
    }
}

test_operation random_operation(test_random *random, size_t count, ac_shape shape, size_t whole)
{
    test_operation self = {0};
    const test_tensor *in = self.inputs;
    if (count == 1) {
        const ac_type type = types[random_below(random, UNARY_TYPES)];
        self.inputs[self.count++] = operand_of(random, type, shape);
        self.unary =
            random_unary(random, (ac_unary_function)(1 + random_below(random, UNARY_FUNCTIONS)));
        self.unary.quantization = any_quantization(random, type);
    } else if (count == 2) {
        const ac_type type = RANDOM_PICK(random, types);
        add_pair(random, &self, type, shape, whole);
        const int functions = element_is_quantizable(type) ? AC_BINARY_MINIMUM : BINARY_FUNCTIONS;
        self.binary.function = (ac_binary_function)(1 + random_below(random, functions));
        self.binary.quantization = any_quantization(random, type);
    } else {
        self.inputs[self.count++] = operand_of(random, AC_TYPE_U8, lesser_shape(random, shape));
        self.inputs[0].info.type = AC_TYPE_BOOL;
        self.inputs[0].info.quantization = (ac_quantization){0};
        FOR_EACH_ELEMENT (at, &in[0])
            *at.element = random_one_in(random, 2) ? 0 : *at.element;
        add_pair(random, &self, random_type(random), shape, whole);
        if (in[1].info.type == in[2].info.type)
            self.inputs[2].info.quantization = in[1].info.quantization;
    }
    return self;
}

ac_status operation_infer(const test_operation *self, ac_tensor_info *output, ac_error *error)
{
    const test_tensor *in = self->inputs;
    switch (self->count) {
    case 1: return ac_unary_infer(&in[0].info, &self->unary, output, error);
    case 2: return ac_binary_infer(&in[0].info, &in[1].info, &self->binary, output, error);
    default: return ac_select_infer(&in[0].info, &in[1].info, &in[2].info, output, error);
    }
}

ac_status operation_plan(const test_operation *self, const ac_tensor_info *output,
                         const ac_plan_options *options, ac_plan *plan, ac_error *error)
{
    const test_tensor *in = self->inputs;
    switch (self->count) {
    case 1: return ac_unary_plan(&in[0].info, output, &self->unary, options, plan, error);
    case 2:
        return ac_binary_plan(&in[0].info, &in[1].info, output, &self->binary, options, plan,
                              error);
    default:
        return ac_select_plan(&in[0].info, &in[1].info, &in[2].info, output, options, plan, error);
    }
}

ac_status operation_call(const test_operation *self, const test_tensor *output,
                         const ac_scheduler *scheduler, ac_error *error)
{
    const test_tensor *in = self->inputs;
    if (self->count == 1)
        return ac_unary(&in[0].info, in[0].data, &output->info, output->data, &self->unary,
                        scheduler, error);
    if (self->count == 2)
        return ac_binary(&in[0].info, in[0].data, &in[1].info, in[1].data, &output->info,
                         output->data, &self->binary, scheduler, error);
    return ac_select(&in[0].info, in[0].data, &in[1].info, in[1].data, &in[2].info, in[2].data,
                     &output->info, output->data, scheduler, error);
}

ac_status operation_run(const test_operation *self, const test_tensor *output,
                        const ac_plan_options *options, const ac_scheduler *scheduler,
                        ac_error *error)
{
    const void *const inputs[] = {self->inputs[0].data, self->inputs[1].data, self->inputs[2].data};
    ac_plan plan;
    const ac_status status = operation_plan(self, &output->info, options, &plan, error);
    return status ? status
                  : ac_plan_run_inputs(&plan, inputs, self->count, output->data, scheduler, error);
}

bool oracle_accepts_operation(const test_operation *self, const test_tensor *output)
{
    const test_tensor *in = self->inputs;
    switch (self->count) {
    case 1: return oracle_accepts_unary(in, &self->unary, output);
    case 2: return oracle_accepts_binary(in, in + 1, self->binary.function, output);
    default: return oracle_accepts_select(in, in + 1, in + 2, output);
    }
}
