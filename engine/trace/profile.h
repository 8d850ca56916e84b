#pragma once

#include "engine/trace/span_batch.h"

namespace ocellus {

/// Why a run was not quicker.
struct Diagnosis {
    enum class Overlap {
        Unknown,       ///< The driver gives no times
        NoOpportunity, ///< No copy was ready while a kernel ran
        Never,         ///< Copies stood ready, and the device made them wait for kernels
        Some,
    };

    Lane bottleneck = Lane::Compute; ///< The one that used most of what it could do
    bool isMostlyIdle = false;       ///< Mostly nothing at all was under way, as in playback
    double computeFraction = 0;      ///< Of the time in which anything was
    Overlap overlap = Overlap::NoOpportunity;
    double overlapFraction = 0; ///< Of the time spent copying, how much lay beside a kernel
    std::string device;         ///< The latest
};

/// Times are in milliseconds.
struct KernelStats {
    std::string name;
    int count = 0;
    double median = 0;
    double p95 = 0;
    double total = 0;
    double compiling = 0; ///< At any time, and not part of the others
};

struct Profile {
    std::optional<Diagnosis> diagnosis; ///< None if no frame was worked on
    std::vector<KernelStats> kernels;   ///< The largest total first
};

/// Of what lies within the range. A kernel counts whole if it touches it.
Profile profileOf(std::span<const SharedSpanBatch> batches, TimeRange range = TimeRange::unbounded());

/// Among the spans of one frame, the one in an earlier lane that this had to wait for; else null.
const Span* predecessorOf(const Span& span, std::span<const Span* const> frame);

} // namespace ocellus
