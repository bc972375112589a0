#include "core/parts.h"

#include "core/error.h"

ac_view ac_part_of(const ac_tensor_info *whole, int axis, ptrdiff_t start, ptrdiff_t extent)
{
    ac_view part = {.info = *whole};
    part.info.layout = AC_LAYOUT_NONE;
    part.info.valid_region = (ac_region){.shape.rank = 0};
    part.info.shape.extents[axis] = extent;
    if (ac_shape_elements(&part.info.shape) > 0)
        part.offset = start * whole->strides[axis];
    return part;
}

ac_status ac_check_part_offsets(const ac_view *whole, int axis, const char *name, ac_error *error)
{
    const ptrdiff_t extent = whole->info.shape.extents[axis];
    const ptrdiff_t last = extent > 0 ? ac_part_of(&whole->info, axis, extent - 1, 1).offset : 0;
    if (__builtin_add_overflow(whole->offset, last, &(ptrdiff_t){0}))
        return AC_FAIL(error, AC_ERROR_OVERFLOW, "%s: offset %td plus %td overflows", name,
                       whole->offset, last);
    return AC_OK;
}
