// The kernel common to all descriptors. A group takes one keypoint: its work-items load a patch of samples into local
// memory, sum each cell's rows, and then sum one descriptor element each. The including file defines PER_CELL,
// sampleOf, termOf and normaliseDescriptor.

static inline void sumAlongCell(local const float2* samples, const float* weights, local float* rowSums)
{
    float sums[PER_CELL] = {0};
#pragma unroll
    for (int column = 0; column < CellSamples; ++column) {
        const float2 sample = samples[column];
#pragma unroll
        for (int term = 0; term < PER_CELL; ++term)
            sums[term] += weights[column] * termOf(sample, term);
    }
#pragma unroll
    for (int term = 0; term < PER_CELL; ++term)
        rowSums[term] = sums[term];
}

static inline float sumDownCell(local const float* rowSums, const float* weights, int number)
{
    enum { PerRow = CellsAcross * PER_CELL };
    local const float* top = rowSums + number / PerRow * CellSpacing * PerRow + number % PerRow;
    float sum = 0;
#pragma unroll
    for (int row = 0; row < CellSamples; ++row)
        sum += weights[row] * top[row * PerRow];
    return sum;
}

KERNEL_1D void describe(global const uint* restrict sums, Box area, Box core, global const uint* counts,
                        global const Keypoint* keypoints, List list, global float* restrict descriptors)
{
    local float2 patch[PatchSamples * PatchSamples];
    local float numbers[Cells * PER_CELL];
    local float rowSums[PatchSamples * CellsAcross * PER_CELL];
    local float cellWeights[Cells];
    const Integral integral = {sums, area};
    float weights[CellSamples];
#pragma unroll
    for (int i = 0; i < CellSamples; ++i)
        weights[i] = gaussian((float2)(i - CellSamples / 2, 0), sampleSigma);
    FOR_LOCAL (cell, Cells)
        cellWeights[cell] =
            gaussian((float2)(cell % CellsAcross, cell / CellsAcross) - 0.5F * (CellsAcross - 1), cellSigma);

    FOR_EACH_GROUP (index, lengthOf(counts, list)) {
        const Keypoint keypoint = keypoints[index];
        if (!inBox(core, (int2)(keypoint.x, keypoint.y)))
            continue;
        const float2 along = directionOf(keypoint);
        FOR_LOCAL (i, PatchSamples * PatchSamples)
            patch[i] = sampleOf(patchGradient(integral, keypoint, along, i));
        syncGroup();

        FOR_LOCAL (i, PatchSamples * CellsAcross)
            sumAlongCell(patch + i / CellsAcross * PatchSamples + i % CellsAcross * CellSpacing, weights,
                         rowSums + i * PER_CELL);
        syncGroup();

        FOR_LOCAL (number, Cells * PER_CELL)
            numbers[number] = cellWeights[number / PER_CELL] * sumDownCell(rowSums, weights, number);
        syncGroup();

        float squares = 0;
        for (int number = 0; number < Cells * PER_CELL; ++number)
            squares += numbers[number] * numbers[number];
        normaliseDescriptor(numbers, squares > 0 ? 1 / sqrt(squares) : 0,
                            descriptors + (size_t)index * Cells * PER_CELL);
        syncGroup(); // Without this, PoCL 3.1 has spare work-items write into the next descriptor.
    }
}
