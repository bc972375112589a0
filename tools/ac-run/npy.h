/* NumPy's .npy files, versions 1 to 3. */
#ifndef AC_RUN_NPY_H
#define AC_RUN_NPY_H

#include <arm_compute/tensor.h>

#include <stdio.h>

typedef struct npy_array {
    ac_tensor_info info; /* A file in Fortran order shows in the strides; no element is moved. */
    void *data;          /* In this machine's byte order. The owner frees it. */
} npy_array;

/* Reads one array and leaves `stream` just past it. It allocates no more than a file holds, or than
 * about twice what a pipe delivers, whatever the header promises. On failure `array` is left alone.
 */
bool npy_read(FILE *stream, npy_array *array, ac_error *error);

/* Writes a dense row-major array. */
bool npy_write(FILE *stream, const npy_array *array, ac_error *error);

#endif
