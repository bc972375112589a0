/* Tensors that own their memory, with canaries in their gaps and around them. Nothing here calls
 * the library. */
#ifndef AC_TESTS_SUPPORT_TENSORS_H
#define AC_TESTS_SUPPORT_TENSORS_H

#include "support/elements.h"

typedef struct test_tensor {
    ac_tensor_info info;
    void *data; /* The first element. */
    unsigned char *block;
    size_t block_size;
    unsigned char canary; /* What every byte of the block starts as. */
} test_tensor;

/* SHAPE(2, 3, 4) and AXES(0, -1), for one entry or more. */
#define COUNT_OF_ARGUMENTS(...) ((int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)))
#define SHAPE(...)              ((ac_shape){COUNT_OF_ARGUMENTS(__VA_ARGS__), {__VA_ARGS__}})
#define STRIDED(type_, shape_, ...)                                                                \
    ((ac_tensor_info){.type = (type_), .shape = (shape_), .strides = {__VA_ARGS__}})
#define AXES(...) ((ac_axes){COUNT_OF_ARGUMENTS(__VA_ARGS__), {__VA_ARGS__}})

ptrdiff_t shape_count(const ac_shape *shape);
bool shapes_match(const ac_shape *a, const ac_shape *b);
ac_tensor_info dense_info(ac_type type, ac_shape shape);

/* Allocates the span of `info`, and `margin` bytes on both sides: a multiple of the element's size.
 */
test_tensor tensor_allocate(const ac_tensor_info *info, size_t margin, unsigned char canary);

/* tensor_allocate() with a wide margin. */
test_tensor tensor_create(const ac_tensor_info *info);
test_tensor tensor_dense(ac_type type, ac_shape shape);

/* Dense, and holding 0, 1, 2, ... */
test_tensor tensor_iota(ac_type type, ac_shape shape);

/* Dense, and holding the `count` values over and over. */
test_tensor tensor_of(ac_type type, ac_shape shape, const double *values, size_t count);

void tensor_free(test_tensor *tensor);

/* Sets every byte back to the canary. */
void tensor_reset(test_tensor *tensor);

/* The element at a row-major index. */
void *tensor_element(const test_tensor *tensor, ptrdiff_t index);
double tensor_value(const test_tensor *tensor, ptrdiff_t index);

/* Each of these prints what it finds wrong. They read only `info` and `data` unless they speak of
 * canaries, so `(test_tensor){.info = info, .data = data}` wraps any memory. */

/* The same type, shape and bits, whatever the strides. */
bool tensors_match(const test_tensor *actual, const test_tensor *expected);

/* Every byte outside the elements is still the canary. */
bool tensor_gaps_intact(const test_tensor *tensor);

/* Every byte is still the canary. */
bool tensor_untouched(const test_tensor *tensor);

/* Prints the type, shape, strides and quantization. */
void print_info(const char *name, const ac_tensor_info *info);

/* Walks the elements in row-major order. */
typedef struct tensor_cursor {
    const ac_tensor_info *info;
    unsigned char *element; /* NULL past the last one. */
    ptrdiff_t at[AC_MAX_RANK];
} tensor_cursor;

tensor_cursor cursor_start(const test_tensor *tensor);

static inline void cursor_advance(tensor_cursor *cursor)
{
    for (int axis = cursor->info->shape.rank - 1; axis >= 0; axis--) {
        if (cursor->at[axis] + 1 < cursor->info->shape.extents[axis]) {
            cursor->at[axis]++;
            cursor->element += cursor->info->strides[axis];
            return;
        }
        cursor->element -= cursor->at[axis] * cursor->info->strides[axis];
        cursor->at[axis] = 0;
    }
    cursor->element = NULL;
}

#define FOR_EACH_ELEMENT(cursor, tensor)                                                           \
    for (tensor_cursor cursor = cursor_start(tensor); (cursor).element; cursor_advance(&(cursor)))

/* Zeroed memory, or the end of the program. */
void *allocate_or_exit(size_t count, size_t size);

#endif
