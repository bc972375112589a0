/* A transpose of matrices that an Expand has repeated, as attention's keys are when several heads
 * share them. Folded into one pass, each repeat would be transposed anew, at three times the cost
 * of a copy. A workload transposes the first, and copies that:
 *
 *     [groups, 1, rows, columns] -> [groups, repeats, columns, rows] */
#include "operators.h"

#include <arm_compute/copy.h>

static bool swaps_last_axes(const onnx_node *node, int rank)
{
    const onnx_attribute *perm = node_attribute(node, "perm");
    if (!node_is(node, "Transpose") || rank < 3 || !perm || perm->ints.count != (size_t)rank)
        return false;
    for (int axis = 0; axis < rank; axis++)
        if (perm->ints.at[axis] != (axis < rank - 2 ? axis : 2 * rank - 3 - axis))
            return false;
    return true;
}

static bool have_same_matrices(const ac_shape *a, const ac_shape *b)
{
    return b->rank >= 2 && a->extents[a->rank - 1] == b->extents[b->rank - 1] &&
           a->extents[a->rank - 2] == b->extents[b->rank - 2];
}

bool find_repeated_matrices(const onnx_node *node, repeated_matrices *found)
{
    const ac_shape *input = &node->inputs[0]->built.shape;
    const onnx_node *expand = producer_at(node, 0);
    if (expand && node_is(expand, "Reshape") && expand->group != NO_GROUP)
        expand = producer_at(expand, 0);
    if (!swaps_last_axes(node, input->rank) || node->inputs[0]->type != AC_TYPE_F32 || !expand ||
        !node_is(expand, "Expand") || expand->group == NO_GROUP)
        return false;

    const ac_shape *from = &expand->inputs[0]->built.shape, *to = &expand->outputs[0]->built.shape;
    if (from->rank != to->rank || !have_same_matrices(input, from) ||
        !have_same_matrices(input, to) || ac_shape_elements(to) <= 0)
        return false;
    *found = (repeated_matrices){.expand = expand, .groups = 1, .repeats = 1};
    for (int axis = 0; axis < to->rank - 2; axis++) {
        if (from->extents[axis] != to->extents[axis])
            found->repeats *= to->extents[axis];
        else if (found->repeats == 1)
            found->groups *= to->extents[axis];
        else if (to->extents[axis] != 1)
            return false;
    }
    return found->repeats > 1;
}

typedef struct spreading {
    ac_plan transpose; /* Of every group, into its first repeat. */
    ac_plan copy;      /* From that to the other repeats of one group. */
    ptrdiff_t groups, repeats, matrix_bytes;
} spreading;

static ac_status run_spreading(void *context, const void *const *inputs, void *output,
                               const ac_scheduler *scheduler, ac_error *error)
{
    const spreading *self = context;
    ac_status status = ac_plan_run(&self->transpose, inputs[0], output, scheduler, error);
    for (ptrdiff_t group = 0; group < self->groups && status == AC_OK; group++) {
        char *first = (char *)output + group * self->repeats * self->matrix_bytes;
        status = ac_plan_run(&self->copy, first, first + self->matrix_bytes, scheduler, error);
    }
    return status;
}

static ac_status create_workload(void *context, const ac_layer *layer, const ac_layer_desc *desc,
                                 const ac_tensor_info *input_infos,
                                 const ac_tensor_info *output_info, ac_workload *workload,
                                 ac_error *error)
{
    (void)context, (void)layer, (void)input_infos, (void)output_info, (void)error;
    if (desc->type == AC_LAYER_CUSTOM) {
        workload->run = run_spreading;
        workload->context = desc->custom.context;
    }
    return AC_OK;
}

const ac_workload_factory spreading_factory = {.create = create_workload};

static bool plan_spreading(spreading *self, ptrdiff_t rows, ptrdiff_t columns, ac_error *error)
{
    const ac_tensor_info matrices = ac_dense(AC_TYPE_F32, AC_SHAPE(self->groups, rows, columns));
    ac_tensor_info firsts = ac_dense(AC_TYPE_F32, AC_SHAPE(self->groups, columns, rows));
    firsts.strides[0] = self->repeats * self->matrix_bytes;
    const ac_tensor_info others =
        ac_dense(AC_TYPE_F32, AC_SHAPE(self->repeats - 1, rows * columns));
    ac_tensor_info first = others;
    first.strides[0] = 0;
    const ac_permute_desc swap = {.order = {3, {0, 2, 1}}};
    return ac_permute_plan(&matrices, &firsts, &swap, NULL, &self->transpose, error) == AC_OK &&
           ac_copy_plan(&first, &others, NULL, &self->copy, error) == AC_OK;
}

bool add_repeated_transpose(graph_builder *builder, const onnx_node *node,
                            const repeated_matrices *found)
{
    tensor *result = start_from(node);
    ptrdiff_t *matrix = &result->shape.extents[result->shape.rank - 2];
    const ptrdiff_t rows = matrix[0], columns = matrix[1];
    matrix[0] = columns;
    matrix[1] = rows;

    spreading *self = arena_array(builder->memory, 1, sizeof *self);
    if (!self)
        return decline(builder->error, "out of memory");
    self->groups = found->groups;
    self->repeats = found->repeats;
    self->matrix_bytes = rows * columns * (ptrdiff_t)sizeof(float);

    const ac_layer_desc desc = {.type = AC_LAYER_CUSTOM,
                                .custom = {.input_count = 1, .context = self}};
    const ac_tensor_info info = {.type = AC_TYPE_F32, .shape = result->shape};
    ac_error *error = builder->error;
    return plan_spreading(self, rows, columns, error) &&
           ac_graph_add_chain(builder->graph, found->expand->inputs[0]->built.layer, &desc, 1,
                              &result->layer, error) == AC_OK &&
           ac_layer_declare(result->layer, &info, error) == AC_OK;
}
