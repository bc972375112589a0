#include "support/tensors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocate_or_exit(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        (void)fprintf(stderr, "no memory for %zu times %zu bytes\n", count, size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

ptrdiff_t shape_count(const ac_shape *shape)
{
    ptrdiff_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->extents[axis];
    return count;
}

bool shapes_match(const ac_shape *a, const ac_shape *b)
{
    return a->rank == b->rank &&
           memcmp(a->extents, b->extents, (size_t)a->rank * sizeof *a->extents) == 0;
}

ac_tensor_info dense_info(ac_type type, ac_shape shape)
{
    ac_tensor_info info = {.shape = shape, .type = type};
    ptrdiff_t stride = (ptrdiff_t)element_size(type);
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        info.strides[axis] = stride;
        stride *= shape.extents[axis] ? shape.extents[axis] : 1;
    }
    return info;
}

test_tensor tensor_allocate(const ac_tensor_info *info, size_t margin, unsigned char canary)
{
    size_t before = margin;
    size_t after = margin;
    if (shape_count(&info->shape) > 0) {
        after += element_size(info->type);
        for (int axis = 0; axis < info->shape.rank; axis++) {
            const ptrdiff_t reach = (info->shape.extents[axis] - 1) * info->strides[axis];
            if (reach < 0)
                before += (size_t)-reach;
            else
                after += (size_t)reach;
        }
    }
    unsigned char *block = allocate_or_exit(before + after, 1);
    test_tensor tensor = {*info, block + before, block, before + after, canary};
    tensor_reset(&tensor);
    return tensor;
}

test_tensor tensor_create(const ac_tensor_info *info)
{
    return tensor_allocate(info, 64, 0xA5);
}

test_tensor tensor_dense(ac_type type, ac_shape shape)
{
    const ac_tensor_info info = dense_info(type, shape);
    return tensor_create(&info);
}

test_tensor tensor_iota(ac_type type, ac_shape shape)
{
    test_tensor tensor = tensor_dense(type, shape);
    double value = 0;
    FOR_EACH_ELEMENT (cursor, &tensor)
        element_store(type, cursor.element, value++);
    return tensor;
}

test_tensor tensor_of(ac_type type, ac_shape shape, const double *values, size_t count)
{
    test_tensor tensor = tensor_dense(type, shape);
    unsigned char *data = tensor.data;
    const size_t size = element_size(type);
    const size_t bytes = (size_t)shape_count(&shape) * size;
    size_t filled = 0;
    for (size_t i = 0; i < count && filled < bytes; i++, filled += size)
        element_store(type, data + filled, values[i]);
    for (; filled < bytes; filled *= 2)
        memcpy(data + filled, data, filled < bytes - filled ? filled : bytes - filled);
    return tensor;
}

void tensor_free(test_tensor *tensor)
{
    free(tensor->block);
    tensor->data = tensor->block = NULL;
}

void tensor_reset(test_tensor *tensor)
{
    memset(tensor->block, tensor->canary, tensor->block_size);
}

void *tensor_element(const test_tensor *tensor, ptrdiff_t index)
{
    unsigned char *element = tensor->data;
    for (int axis = tensor->info.shape.rank - 1; axis >= 0; axis--) {
        element += index % tensor->info.shape.extents[axis] * tensor->info.strides[axis];
        index /= tensor->info.shape.extents[axis];
    }
    return element;
}

double tensor_value(const test_tensor *tensor, ptrdiff_t index)
{
    return element_load(tensor->info.type, tensor_element(tensor, index));
}

tensor_cursor cursor_start(const test_tensor *tensor)
{
    return (tensor_cursor){
        &tensor->info, shape_count(&tensor->info.shape) ? tensor->data : NULL, {0}};
}

void print_info(const char *name, const ac_tensor_info *info)
{
    (void)fprintf(stderr, "%s: type %d, extent:stride", name, (int)info->type);
    for (int axis = 0; axis < info->shape.rank; axis++)
        (void)fprintf(stderr, " %td:%td", info->shape.extents[axis], info->strides[axis]);
    (void)fprintf(stderr, ", scale %.9g, zero point %d\n", (double)info->quantization.scale,
                  (int)info->quantization.zero_point);
}

/* Drops the inner axes that are dense in both of two tensors of one type and shape, and returns the
 * bytes that they span. A cursor then steps from one such run of bytes to the next. */
static size_t split_into_runs(test_tensor *a, test_tensor *b)
{
    ptrdiff_t bytes = (ptrdiff_t)element_size(a->info.type);
    for (int axis = a->info.shape.rank - 1; axis >= 0; axis--) {
        const ptrdiff_t extent = a->info.shape.extents[axis];
        const bool is_dense = a->info.strides[axis] == bytes && b->info.strides[axis] == bytes;
        if (extent == 0 || (extent > 1 && !is_dense))
            break;
        bytes *= extent;
        a->info.shape.rank = b->info.shape.rank = axis;
    }
    return (size_t)bytes;
}

static void print_first_difference(const test_tensor *actual, const test_tensor *expected)
{
    const size_t size = element_size(expected->info.type);
    ptrdiff_t index = 0;
    while (memcmp(tensor_element(actual, index), tensor_element(expected, index), size) == 0)
        index++;
    print_info("actual", &actual->info);
    (void)fprintf(stderr, "element %td is %.17g, not %.17g\n", index, tensor_value(actual, index),
                  tensor_value(expected, index));
}

bool tensors_match(const test_tensor *actual, const test_tensor *expected)
{
    const ac_type type = expected->info.type;
    if (actual->info.type != type || !shapes_match(&actual->info.shape, &expected->info.shape)) {
        print_info("actual", &actual->info);
        print_info("expected", &expected->info);
        return false;
    }
    test_tensor actual_runs = *actual;
    test_tensor expected_runs = *expected;
    const size_t bytes = split_into_runs(&actual_runs, &expected_runs);
    tensor_cursor wanted = cursor_start(&expected_runs);
    tensor_cursor found = cursor_start(&actual_runs);
    for (; found.element && wanted.element; cursor_advance(&found), cursor_advance(&wanted)) {
        if (memcmp(found.element, wanted.element, bytes) != 0) {
            print_first_difference(actual, expected);
            return false;
        }
    }
    return true;
}

bool tensor_untouched(const test_tensor *tensor)
{
    const unsigned char *block = tensor->block;
    const size_t size = tensor->block_size;
    if (size == 0 || (block[0] == tensor->canary && memcmp(block, block + 1, size - 1) == 0))
        return true;
    while (*block == tensor->canary)
        block++;
    print_info("tensor", &tensor->info);
    (void)fprintf(stderr, "the canary %td bytes from its first element was overwritten\n",
                  block - (const unsigned char *)tensor->data);
    return false;
}

bool tensor_gaps_intact(const test_tensor *tensor)
{
    test_tensor gaps = *tensor;
    gaps.block = memcpy(allocate_or_exit(tensor->block_size, 1), tensor->block, tensor->block_size);
    gaps.data = gaps.block + ((unsigned char *)tensor->data - tensor->block);
    test_tensor runs = gaps;
    const size_t bytes = split_into_runs(&runs, &runs);
    FOR_EACH_ELEMENT (cursor, &runs)
        memset(cursor.element, gaps.canary, bytes);
    const bool intact = tensor_untouched(&gaps);
    tensor_free(&gaps);
    return intact;
}
