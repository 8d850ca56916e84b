#pragma once

#include "engine/batch/batch.h"

#include <set>

namespace ocellus::batch {

/// The Methods section of a report: everything needed to reproduce the results for these frames.
ReportMethod reportMethodOf(const Batch& batch, FrameRange frames, std::span<const opencl::DeviceInfo> devices);

/// Collects the range of the values that the steps chose for their automatic settings, over a run's frames.
class AutomaticRanges {
public:
    void add(std::span<const AutomaticValue> values);

    /// Has no entries if nothing was chosen.
    ReportMethod::Section sectionFor(const Pipeline& pipeline) const;

private:
    std::map<std::pair<int, std::string_view>, Range> ranges_; ///< By step and setting
    std::map<std::pair<int, std::string_view>, std::set<std::string_view>> options_;
};

} // namespace ocellus::batch
