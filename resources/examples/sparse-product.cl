// Multiplies each frame, as one long vector, by a sparse
// matrix in CSR form. A work-item does one row.
//
// The three arrays are uploaded once, and stay on the
// device while the frames go by. They are SciPy's indptr,
// indices and data. The example's matrix is 15,000 by
// 15,000 with a density of 0.05, so its frames are 150 by
// 100.

kernel void multiply(global const float* in,
                     global float* out, int width,
                     int height, global const int* starts,
                     global const int* columns,
                     global const float* values)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const int row = y * width + x;
    float sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1];
         ++entry)
        sum += values[entry] * in[columns[entry]];
    out[row] = sum;
}
