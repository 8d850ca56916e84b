// After a convolution by transform, makes NaN of every output whose weights cover a NaN: first
// along the rows, and then down the columns. A work-item takes one sample, and does nothing if the picture has no
// holes.

#include "kernels/common/group.cl"
#include "kernels/filter/border.cl"

// `picture` is its width, height and channels.
GROUP_KERNEL void spreadHolesAcross(global const uint* hasHoles, global const float* restrict input, int4 picture,
                                    int columns, int border, global uchar* restrict isNear)
{
    FOR_EACH_ITEM (i, *hasHoles ? picture.x * picture.y * picture.z : 0) {
        const int x = i % picture.x;
        bool found = false;
        for (int tap = 0; tap < columns && !found; ++tap) {
            const int column = fold(x - (columns - 1) / 2 + tap, picture.x, border);
            found = column >= 0 && isnan(input[i - x + column]);
        }
        isNear[i] = found;
    }
}

GROUP_KERNEL void spreadHolesDown(global const uint* hasHoles, global const uchar* restrict isNear, int4 picture,
                                  int rows, int border, global float* restrict output)
{
    FOR_EACH_ITEM (i, *hasHoles ? picture.x * picture.y * picture.z : 0) {
        const int y = i / picture.x % picture.y;
        bool found = false;
        for (int tap = 0; tap < rows && !found; ++tap) {
            const int row = fold(y - (rows - 1) / 2 + tap, picture.y, border);
            found = row >= 0 && isNear[(int)i + (row - y) * picture.x];
        }
        if (found)
            output[i] = NAN;
    }
}
