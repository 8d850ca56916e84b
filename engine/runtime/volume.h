#pragma once

#include "engine/runtime/job_context.h"
#include "engine/runtime/surface.h"

namespace ocellus::runtime {

/// A 3D image stored in slabs of slices: on the device as far as the memory budget allows, and the rest on the host.
class Volume {
public:
    /// What happens to the slices that do not fit the device.
    enum class Overflow { ToHost, Dropped };

    /// Leaves `workBytes` free on the device, if possible.
    static std::shared_ptr<Volume> make(ExecutorResources& resources, const ops::VolumeFormat& format,
                                        std::size_t workBytes, Overflow overflow);

    /// The same voxels, with other results for the slices.
    static std::shared_ptr<Volume> withSlices(const std::shared_ptr<Volume>& voxels, std::vector<FrameResult> slices);

    const ops::VolumeFormat& format() const { return format_; }

    /// The volume as a surface with one row per slice. Like slice(), valid only while a claim on the budget is granted.
    const Surface& rows() const { return owner_ ? owner_->rows_ : rows_; }
    Surface slice(int z) const;

    /// The results of the slices added so far, without their pixels.
    const std::vector<FrameResult>& slices() const { return slices_; }
    void add(FrameResult slice);

    /// Marks that no more slices will be added, even if some were skipped.
    void complete();
    bool isComplete() const { return isComplete_; }

    /// Moves one slab from the device to the host, if there is one. The caller must hold the only granted claim.
    Task spill(JobContext& context);

private:
    ops::VolumeFormat format_;
    Surface rows_;
    std::shared_ptr<const Volume> owner_; ///< Of the voxels, if they are shared
    std::vector<FrameResult> slices_;
    bool isComplete_ = false;
};

/// Moves volumes to the host until `need` fits the budget. Throws if it cannot fit.
Task spillVolumesFor(JobContext& context, opencl::MemoryNeed need, ops::Footprint footprint = {});

} // namespace ocellus::runtime
