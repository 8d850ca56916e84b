#pragma once

#include "engine/runtime/command_batch.h"

namespace ocellus::runtime {

/// Executes one step's Recordings: it supplies their buffers and enqueues their launches. A whole frame has one
/// recording. A tiled image or a volume has one per tile, and their shared buffers live as long as this object.
class Interpreter {
public:
    using LaunchFilter = std::function<bool(const opencl::Launch&)>;

    /// `step` is the index in the pipeline, for the timeline. Unless the input is bound, it is copied from `input()`.
    Interpreter(JobContext& context, int step, std::function<Surface()> input = {})
        : context_(context), step_(step), input_(std::move(input))
    {
    }

    /// Where a Recorder::furtherInput() is copied from. A function, since a volume may be spilled to the host
    /// meanwhile.
    void setFurtherInput(std::function<Surface()> surface) { further_ = std::move(surface); }

    /// Has a step that takes several slices of work report how far it is.
    void reportProgress(bool isWanted) { reportsProgress_ = isWanted; }

    /// Uses this buffer instead of allocating one.
    void bind(opencl::BufferId id, opencl::DeviceBuffer buffer) { buffers_[id] = std::move(buffer); }

    /// Enqueues the launches that `wanted` accepts. `last` must be Tracked::Yes unless another launch or a device-side
    /// copy is certain to follow.
    Task run(CommandBatch& commands, const plan::Stage& stage, LaunchFilter wanted,
             opencl::Device::Tracked last = opencl::Device::Tracked::Yes);

    /// A bound or shared buffer, or one that a launch of the current tile has used.
    const opencl::DeviceBuffer& buffer(opencl::BufferId id) const { return buffers_.at(id); }

    /// Releases all buffers but the shared ones.
    void endTile(const opencl::Recording& recording);

private:
    void supply(CommandBatch& commands, const plan::Stage& stage, opencl::BufferId id);

    JobContext& context_;
    int step_;
    std::function<Surface()> input_, further_;
    opencl::BufferTable buffers_;
    bool reportsProgress_ = false;
};

} // namespace ocellus::runtime
