#pragma once

#include "engine/run/job_context.h"
#include "engine/run/surface.h"

namespace ocellus {

/// Slices in slabs: on the device as far as the budget goes, and on the host after that.
class Volume {
public:
    /// What becomes of the slices that the device has no room for.
    enum class Overflow { ToHost, Dropped };

    /// `workBytes` are left free on the device, if that is possible at all.
    static std::shared_ptr<Volume> make(ExecutorResources& resources, const VolumeFormat& format, std::size_t workBytes,
                                        Overflow overflow);

    const VolumeFormat& format() const { return format_; }

    /// With a row for each slice. Like slice(), it holds only while a claim on the budget is granted.
    const Surface& rows() const { return rows_; }
    Surface slice(int z) const;

    /// What is known of the slices that have arrived, without their pixels.
    const std::vector<FrameResult>& slices() const { return slices_; }
    void add(FrameResult slice);

    /// No more will come, even if some were skipped.
    void complete();
    bool isComplete() const { return isComplete_; }

    /// Moves one slab off the device, if there is one. The caller's claim must be the only one.
    Task spill(JobContext& context);

private:
    VolumeFormat format_;
    Surface rows_;
    std::vector<FrameResult> slices_;
    bool isComplete_ = false;
};

/// Moves volumes to the host until the budget allows the need. Throws if it never can.
Task spillVolumesFor(JobContext& context, MemoryNeed need, Footprint footprint = {});

} // namespace ocellus
