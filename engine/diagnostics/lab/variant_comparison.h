#pragma once

#include "engine/opencl/device_info.h"
#include "engine/opencl/guarded_device.h"
#include "engine/pipeline/pipeline.h"

#include <stop_token>

namespace ocellus::lab {

/// One variant of a user's kernel to benchmark: a source file with particular defines and a work-group size.
struct VariantSpec {
    std::string label;
    Settings settings; ///< Of a kernel step
};

/// A setting, and the values to try for it.
struct ParameterSweep {
    std::string setting;
    std::vector<std::string> values;

    /// Parses "NAME=A,B,C". A comma inside parentheses belongs to its value.
    static ParameterSweep parseDefine(std::string_view text);

    /// Parses "8x8,16x16".
    static ParameterSweep parseGroupSizes(std::string_view text);
};

constexpr std::size_t maxVariants = 128;

/// The Cartesian product of the versions and all the sweeps' values.
std::vector<VariantSpec> expandSweeps(std::vector<VariantSpec> versions, std::span<const ParameterSweep> sweeps);

/// How a variant's speed compares with the baseline variant's.
enum class SpeedVerdict { Baseline, Faster, Slower, NoDifference, Failed };

std::string_view nameOf(SpeedVerdict verdict);

/// Compares interleaved timings, one pair per round. A difference counts if the sign test shows, with 99% confidence,
/// that the median ratio differs from 1 by at least 2%.
SpeedVerdict compareTimes(std::span<const double> times, std::span<const double> baseline);

/// The timings and checks of one variant.
struct VariantResult {
    std::string label;
    SpeedVerdict verdict = SpeedVerdict::Failed;
    std::string failure;
    double median = 0, lowerQuartile = 0, upperQuartile = 0; ///< Milliseconds in the kernel
    double ratio = 1;                                        ///< Its median divided by the baseline's
    std::string outputMismatch;                              ///< How its output differs from the baseline's, if it does
    std::optional<std::size_t> sameCodeAs;                   ///< The index of an earlier variant with the same binary
    std::size_t bytes = 0;                                   ///< Input, output and array arguments together
    opencl::KernelLimits limits;
    std::string assembly; ///< Empty unless the driver provides it

    double bytesPerSecond() const { return 1000 * static_cast<double>(bytes) / median; }
};

/// The result of compareKernels().
struct VariantComparison {
    std::vector<VariantResult> results; ///< The first variant that did not fail is the baseline
    int rounds = 0;
    double deviceBytesPerSecond = 0;

    /// A summary for the user, in a sentence or two.
    std::string conclusion() const;
};

/// Builds the variants, checks their outputs, warms them up and times them in interleaved rounds, all in a child
/// process. Throws if every variant fails. Returns nullopt if stopped.
std::optional<VariantComparison> compareKernels(const opencl::DeviceInfo& device, std::span<const VariantSpec> variants,
                                                const Image& image,
                                                const std::function<void(int done, int total)>& onProgress = {},
                                                const std::stop_token& stop = {});

} // namespace ocellus::lab
