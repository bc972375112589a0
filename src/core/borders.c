#include "core/borders.h"

#include "core/arithmetic.h"

ac_stretch ac_nearest_stretch(ac_pad_mode mode, const ac_padded_axis *axis, ac_side side)
{
    const ptrdiff_t first = axis->border[AC_BEFORE];
    const ptrdiff_t end = first + axis->kept;
    const bool repeats = mode == AC_PAD_CONSTANT || mode == AC_PAD_EDGE || axis->kept == 1;
    const ptrdiff_t skipped = mode == AC_PAD_REFLECT; /* The element at the edge. */
    const ptrdiff_t count =
        repeats ? axis->border[side] : ac_min(axis->border[side], axis->kept - skipped);
    const ptrdiff_t to = side == AC_BEFORE ? first - count : end;
    if (repeats)
        return (ac_stretch){to, side == AC_BEFORE ? first : end - 1, 0, count};
    if (mode == AC_PAD_WRAP)
        return (ac_stretch){to, side == AC_BEFORE ? end - count : first, 1, count};
    return (ac_stretch){to, side == AC_BEFORE ? first + count - 1 + skipped : end - 1 - skipped, -1,
                        count};
}

ptrdiff_t ac_border_period(ac_pad_mode mode, const ac_padded_axis *axis)
{
    return mode == AC_PAD_WRAP ? axis->kept : 2 * (axis->kept - (mode == AC_PAD_REFLECT));
}
