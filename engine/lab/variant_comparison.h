#pragma once

#include "engine/cl/device_info.h"
#include "engine/cl/guarded_device.h"
#include "engine/core/pipeline.h"

#include <stop_token>

namespace ocellus {

struct VariantSpec {
    std::string label;
    Settings settings; ///< Of a kernel step
};

/// A setting, and the values to try for it.
struct ParameterSweep {
    std::string setting;
    std::vector<std::string> values;

    /// From "NAME=A,B,C". A comma inside brackets belongs to its value.
    static ParameterSweep parseDefine(std::string_view text);

    /// From "8x8,16x16".
    static ParameterSweep parseGroupSizes(std::string_view text);
};

constexpr std::size_t maxVariants = 128;

/// Each version with every combination of the values.
std::vector<VariantSpec> expandSweeps(std::vector<VariantSpec> versions, std::span<const ParameterSweep> sweeps);

enum class SpeedVerdict { Baseline, Faster, Slower, NoDifference, Failed };

std::string_view nameOf(SpeedVerdict verdict);

/// Of times that were taken in turns, one pair a round. A difference counts if the median of the ratios is at least 2%
/// from one with 99% confidence, by the sign test.
SpeedVerdict compareTimes(std::span<const double> times, std::span<const double> baseline);

struct VariantResult {
    std::string label;
    SpeedVerdict verdict = SpeedVerdict::Failed;
    std::string failure;
    double median = 0, lowerQuartile = 0, upperQuartile = 0; ///< Milliseconds in the kernel
    double ratio = 1;                                        ///< Of its median to the baseline's
    std::string outputMismatch;                              ///< With the baseline's output; empty if there is none
    std::optional<std::size_t> sameCodeAs;                   ///< An earlier variant
    std::size_t bytes = 0;                                   ///< Of its input, its output and its arrays
    KernelLimits limits;
    std::string assembly; ///< Empty unless the driver gives it

    double bytesPerSecond() const { return 1000 * static_cast<double>(bytes) / median; }
};

struct VariantComparison {
    std::vector<VariantResult> results; ///< The first that runs is the baseline
    int rounds = 0;
    double deviceBytesPerSecond = 0;

    /// A sentence or two.
    std::string conclusion() const;
};

/// Builds the variants, checks their outputs, warms them up and times them in turns, all in a child process. It throws
/// if none of them runs, and gives none if it was stopped.
std::optional<VariantComparison> compareKernels(const DeviceInfo& device, std::span<const VariantSpec> variants,
                                                const Image& image,
                                                const std::function<void(int done, int total)>& onProgress = {},
                                                const std::stop_token& stop = {});

} // namespace ocellus
