/* The dictionary at the start of a .npy file:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
 */
#ifndef AC_RUN_NPY_HEADER_H
#define AC_RUN_NPY_HEADER_H

#include <arm_compute/tensor.h>

typedef struct npy_header {
    ac_type type;
    ac_shape shape;
    bool fortran_order;
    bool swapped; /* Whether the bytes of each element are not in this machine's order. */
} npy_header;

/* `text` needs no terminator. */
bool npy_header_parse(const char *text, size_t length, npy_header *header, ac_error *error);

typedef struct npy_header_text {
    char text[256];
} npy_header_text;

/* The dictionary of a row-major array in this machine's byte order. Fails for a type that NumPy
 * lacks. */
bool npy_header_format(ac_type type, const ac_shape *shape, npy_header_text *result,
                       ac_error *error);

#endif
