#pragma once

#include "engine/io/trace/span_batch.h"

namespace ocellus::io {

/// What limited a run's speed.
struct Diagnosis {
    enum class Overlap {
        Unknown,       ///< The driver gives no times
        NoOpportunity, ///< No copy was ready while a kernel ran
        Never,         ///< Copies were ready, but the device ran them only after kernels
        Some,
    };

    Lane bottleneck = Lane::Compute; ///< The lane with the highest utilisation
    bool isMostlyIdle = false;       ///< Nothing ran for most of the time, as in playback
    double computeFraction = 0;      ///< Kernel time as a fraction of the non-idle time
    Overlap overlap = Overlap::NoOpportunity;
    double overlapFraction = 0; ///< The fraction of copy time that overlapped a kernel
    std::string device;         ///< The device used last
};

/// Timing statistics of one kernel, in milliseconds.
struct KernelStats {
    std::string name;
    int count = 0;
    double median = 0;
    double p95 = 0;
    double total = 0;
    double compiling = 0; ///< Compile time, inside the range or not; excluded from the other figures
};

/// A summary of the spans in a time range.
struct Profile {
    std::optional<Diagnosis> diagnosis; ///< None if no frame was worked on
    std::vector<KernelStats> kernels;   ///< Sorted by descending total
};

/// Summarises the spans within the range. A kernel that overlaps the range counts in full.
Profile profileOf(std::span<const SharedSpanBatch> batches, TimeRange range = TimeRange::unbounded());

/// Among one frame's spans, the one in an earlier lane that `span` waited for, or null.
const Span* predecessorOf(const Span& span, std::span<const Span* const> frame);

} // namespace ocellus::io
