/* A resize sees a tensor as a batch of images, with rows, columns and channels. The columns are the
 * resized axis that is denser in the input, and the rows are the other, or else any axis. */
#ifndef AC_CPU_KERNELS_RESIZE_AXES_H
#define AC_CPU_KERNELS_RESIZE_AXES_H

#include "core/resampling.h"
#include "cpu/kernels/space.h"

typedef struct ac_resize_axes {
    /* The columns, the batch, the channels and the rows, with the output's extents. */
    int rank;
    ac_axis at[AC_MAX_RANK];
    ac_resized_axis columns, rows; /* Their steps ascend. The rows may keep their size. */
    bool are_columns_later;        /* Than the rows, among the resampling's axes. */
    ac_pair offset;                /* From the tensors' first elements. */
    /* For the operands of the ops before and after: the index of the first element, and its strides
     * on the input's and on the output's columns and rows. */
    ac_pair first_index, column_index, row_index;
} ac_resize_axes;

/* `indexing` may be NULL. With `may_add_width`, a resize of the height alone may get the image's
 * width as its columns. */
void ac_list_resize_axes(const ac_tensor_info *input, const ac_tensor_info *output,
                         const ac_resampling *resampling, const ac_indexing *indexing,
                         bool may_add_width, ac_resize_axes *axes);

#endif
