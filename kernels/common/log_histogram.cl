// A histogram of non-negative floats in local memory, binned by their top bits, so that it needs no range. Quantiles
// are interpolated within a bin.
//
// Its functions are always inlined, since PoCL 3.1 crashes on one that has been specialised for a kernel's local array.

#include "kernels/common/group.cl"
#include "kernels/common/statistics_constants.h"

// A work-item scans one section. The extra word puts neighbouring sections in different banks.
enum { Sections = LogBins / SectionBins, SectionPitch = SectionBins + 1 };

typedef struct {
    uint counts[Sections * SectionPitch]; // After accumulate(), running sums within each section
    uint countsBefore[Sections + 1];
} LogHistogram;

static inline uint slotOf(uint bin)
{
    return bin + bin / SectionBins;
}

__attribute__((always_inline)) static inline void clearHistograms(local LogHistogram* histograms, int count)
{
    for (int i = 0; i < count; ++i) {
        FOR_LOCAL (slot, Sections * SectionPitch)
            histograms[i].counts[slot] = 0;
    }
    syncGroup();
}

__attribute__((always_inline)) static inline void addValue(local LogHistogram* histogram, float value)
{
    if (isfinite(value))
        atomicIncLocal(histogram->counts + slotOf(as_uint(fabs(value)) >> LogBinShift));
}

// The whole group must call it, after the last addValue() and before the functions below.
__attribute__((always_inline)) static inline void accumulate(local LogHistogram* histograms, int count)
{
    syncGroup();
    FOR_LOCAL (i, count * Sections) {
        local uint* section = histograms[i / Sections].counts + i % Sections * SectionPitch;
        uint sum = 0;
#pragma unroll 8
        for (int bin = 0; bin < SectionBins; ++bin)
            section[bin] = sum += section[bin];
    }
    syncGroup();
    FOR_LOCAL (i, count * (Sections + 1)) {
        local LogHistogram* histogram = histograms + i / (Sections + 1);
        const int section = i % (Sections + 1);
        uint sum = 0;
#pragma unroll 8
        for (int other = 0; other < section; ++other)
            sum += histogram->counts[other * SectionPitch + SectionBins - 1];
        histogram->countsBefore[section] = sum;
    }
    syncGroup();
}

__attribute__((always_inline)) static inline uint totalOf(local const LogHistogram* histogram)
{
    return histogram->countsBefore[Sections];
}

__attribute__((always_inline)) static inline uint countThroughBin(local const LogHistogram* histogram, uint bin)
{
    return histogram->countsBefore[bin / SectionBins] + histogram->counts[slotOf(bin)];
}

// `rank` is from 1 to the total. Returns 0 for a rank of zero or less.
__attribute__((always_inline)) static inline float valueOfRank(local const LogHistogram* histogram, float rank)
{
    if (rank <= 0)
        return 0;
    uint bin = 0;
    for (uint step = LogBins / 2; step > 0; step /= 2)
        bin += countThroughBin(histogram, bin + step - 1) < rank ? step : 0;
    const uint below = bin > 0 ? countThroughBin(histogram, bin - 1) : 0;
    return mix(as_float(bin << LogBinShift), as_float((bin + 1) << LogBinShift),
               (rank - below) / (countThroughBin(histogram, bin) - below));
}

__attribute__((always_inline)) static inline float quantileOf(local const LogHistogram* histogram, float fraction)
{
    return valueOfRank(histogram, fraction * totalOf(histogram));
}

// Of the values in the bins above that of `limit`. Infinite if there are none.
__attribute__((always_inline)) static inline float quantileAbove(local const LogHistogram* histogram, float limit,
                                                                 float fraction)
{
    const uint below = countThroughBin(histogram, as_uint(fabs(limit)) >> LogBinShift);
    const uint above = totalOf(histogram) - below;
    return above > 0 ? valueOfRank(histogram, below + fraction * above) : INFINITY;
}
