/* The matrices of a warp. */
#include <arm_compute/warp.h>

#include "core/error.h"

typedef struct direction {
    double cosine, sine;
} direction;

/* Quarter turns are exact. The rest of an angle takes Taylor's series, as libm is not linked. */
static direction direction_of(float degrees)
{
    double rest = (double)degrees;
    /* Each subtraction is exact, however many turns there are. A NaN or an infinity gives NaN. */
    double turns = 360 * 0x1p120;
    for (int power = 120; power >= 0; power--) {
        rest -= rest >= turns ? turns : rest <= -turns ? -turns : 0;
        turns /= 2;
    }
    direction d = {1, 0};
    for (int quarter = 0; quarter < 8 && (rest < 0 || rest >= 90); quarter++) {
        d = rest < 0 ? (direction){d.sine, -d.cosine} : (direction){-d.sine, d.cosine};
        rest += rest < 0 ? 90 : -90;
    }
    const double radians = rest * (3.14159265358979323846 / 180);
    /* As complex numbers, d x e^(i radians): each term is the one before times i radians / n. */
    direction term = d;
    for (int n = 1; n <= 20 && (term.cosine != 0 || term.sine != 0); n++) {
        term = (direction){-term.sine * radians / n, term.cosine * radians / n};
        d = (direction){d.cosine + term.cosine, d.sine + term.sine};
    }
    return d;
}

ac_affine ac_affine_from_box(ac_box box, ptrdiff_t rows, ptrdiff_t columns)
{
    const direction d = box.degrees != 0 ? direction_of(box.degrees) : (direction){1, 0};
    const double across = ((double)box.right - (double)box.left) / (double)columns;
    const double down = ((double)box.bottom - (double)box.top) / (double)rows;
    const double slopes[2][2] = {{d.cosine * across, -d.sine * down},
                                 {d.sine * across, d.cosine * down}};
    /* The output's centre goes to the box's. A pixel's edge lies 1/2 before its centre. */
    const double centre[] = {((double)box.left + (double)box.right - 1) / 2,
                             ((double)box.top + (double)box.bottom - 1) / 2};
    ac_affine matrix;
    for (int k = 0; k < 2; k++) {
        matrix.at[k][0] = (float)slopes[k][0];
        matrix.at[k][1] = (float)slopes[k][1];
        matrix.at[k][2] = (float)(centre[k] - slopes[k][0] * ((double)columns - 1) / 2 -
                                  slopes[k][1] * ((double)rows - 1) / 2);
    }
    return matrix;
}

ac_box ac_affine_map_box(ac_affine matrix, ac_box box)
{
    /* As one pixel, the box has its two sides in the first two columns, and then its centre. */
    const ac_affine pixel = ac_affine_from_box(box, 1, 1);
    float low[2];
    float high[2];
    for (int k = 0; k < 2; k++) {
        double mapped[3];
        for (int j = 0; j < 3; j++)
            mapped[j] = (double)matrix.at[k][0] * (double)pixel.at[0][j] +
                        (double)matrix.at[k][1] * (double)pixel.at[1][j];
        const double centre = mapped[2] + (double)matrix.at[k][2] + 0.5;
        const double half = (__builtin_fabs(mapped[0]) + __builtin_fabs(mapped[1])) / 2;
        low[k] = (float)(centre - half);
        high[k] = (float)(centre + half);
    }
    return (ac_box){low[0], low[1], high[0], high[1], 0};
}

ac_status ac_affine_invert(const ac_affine *matrix, ac_affine *inverse, ac_error *error)
{
    AC_REQUIRE(matrix, error);
    AC_REQUIRE(inverse, error);
    const float(*m)[3] = matrix->at;
    const double determinant =
        (double)m[0][0] * (double)m[1][1] - (double)m[0][1] * (double)m[1][0];
    ac_affine result;
    bool is_finite = true;
    for (int k = 0; k < 2; k++) {
        double slopes[2];
        slopes[k] = (double)m[1 - k][1 - k] / determinant;
        slopes[1 - k] = -(double)m[k][1 - k] / determinant;
        result.at[k][0] = (float)slopes[0];
        result.at[k][1] = (float)slopes[1];
        result.at[k][2] = (float)-(slopes[0] * (double)m[0][2] + slopes[1] * (double)m[1][2]);
        for (int j = 0; j < 3; j++)
            is_finite &= result.at[k][j] - result.at[k][j] == 0;
    }
    if (!is_finite)
        return AC_FAIL(error, AC_ERROR_INVALID,
                       "matrix has no finite inverse: its determinant is %g", determinant);
    *inverse = result;
    return AC_OK;
}
