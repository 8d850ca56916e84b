// What all descriptors share. A group takes one keypoint: its work-items fill local memory with a patch of samples, and
// then each sums one number from there. The including file defines PER_CELL, sampleOf, termOf and finishNumbers.

static inline float sumOfCell(local const float2* patch, int number)
{
    const int cell = number / PER_CELL;
    const int2 place = (int2)(cell % CellsAcross, cell / CellsAcross);
    local const float2* corner = patch + CellSpacing * (place.y * PatchSamples + place.x);
    float sum = 0;
#pragma unroll
    for (int row = 0; row < CellSamples; ++row) {
        float rowSum = 0;
#pragma unroll
        for (int column = 0; column < CellSamples; ++column)
            rowSum += gaussian((float2)(column - CellSamples / 2, 0), sampleBlur) *
                      termOf(corner + row * PatchSamples + column, number % PER_CELL);
        sum += gaussian((float2)(0, row - CellSamples / 2), sampleBlur) * rowSum;
    }
    return sum * gaussian(convert_float2(place) - 0.5F * (CellsAcross - 1), cellBlur);
}

GROUP_KERNEL void describe(global const uint* restrict sums, Box area, Box core, global const uint* counts,
                           global const Keypoint* keypoints, List list, global float* restrict descriptors)
{
    local float2 patch[PatchSamples * PatchSamples];
    local float numbers[Cells * PER_CELL];
    const Integral integral = {sums, area};
    FOR_EACH_GROUP (index, lengthOf(counts, list)) {
        const Keypoint keypoint = keypoints[index];
        if (!inBox(core, (int2)(keypoint.x, keypoint.y)))
            continue;
        const float2 along = directionOf(keypoint);
        FOR_SHARE (i, PatchSamples * PatchSamples)
            patch[i] = sampleOf(patchSlope(integral, keypoint, along, i));
        syncGroup();

        FOR_SHARE (number, Cells * PER_CELL)
            numbers[number] = sumOfCell(patch, number);
        syncGroup();

        float squares = 0;
        for (int number = 0; number < Cells * PER_CELL; ++number)
            squares += numbers[number] * numbers[number];
        finishNumbers(numbers, squares > 0 ? 1 / sqrt(squares) : 0, descriptors + (size_t)index * Cells * PER_CELL);
    }
}
