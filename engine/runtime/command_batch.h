#pragma once

#include "engine/runtime/job_context.h"
#include "engine/runtime/surface.h"

namespace ocellus::runtime {

/// Enqueues the commands of one frame or tile on the device's three queues, with their dependencies. It keeps their
/// memory alive, and its destructor waits for them.
class CommandBatch {
public:
    /// Timeline spans are recorded under `frame`.
    CommandBatch(JobContext& context, int frame) : context_(context), device_(context.resources.device), frame_(frame)
    {
    }
    ~CommandBatch();
    CommandBatch(const CommandBatch&) = delete;
    CommandBatch& operator=(const CommandBatch&) = delete;

    /// Copies `part` of one surface to the same position in the other, offset by (x, y).
    void transfer(const Surface& from, const Box& part, const Surface& to, int x = 0, int y = 0);

    /// Copies `area` into a new buffer. Coordinates outside the surface wrap around.
    opencl::DeviceBuffer load(const Surface& from, const Box& area);

    /// Uploads a constant buffer.
    opencl::DeviceBuffer load(const opencl::BufferPlan& constants, const Box& area);

    /// Downloads the buffer. The memory is valid once the commands have finished.
    Memory fetch(const opencl::DeviceBuffer& from, std::size_t bytes);

    void keep(std::shared_ptr<void> memory) { kept_.push_back(std::move(memory)); }

    void launch(const opencl::Kernel& kernel, const opencl::Launch& launch, const opencl::BufferTable& buffers,
                int step, opencl::Device::Tracked tracked);

    /// Long work is enqueued in slices of about 20 ms, so that another job can run, or this one be cancelled, in
    /// between.
    bool hasFullSlice() const;
    Task finishSlice();

    const opencl::Event& lastDownload() const { return downloaded_; }
    Task finish();

private:
    void move(const Surface::Band& from, const Surface::Band& to, const opencl::CopyRegion& region,
              std::string_view name);

    template <typename Enqueue>
    opencl::Event timed(Span span, Enqueue command);

    JobContext& context_;
    opencl::Device& device_;
    int frame_;
    opencl::Event uploaded_, computed_, downloaded_; ///< The last event on each queue
    opencl::Event unawaitedUpload_;
    double work_ = 0; ///< Multiply-adds enqueued since the last suspension
    bool inFlight_ = false;
    bool downloadFollowsAll_ = false;
    std::vector<std::pair<Span, opencl::Event>> timings_;
    std::vector<std::shared_ptr<void>> kept_;
};

} // namespace ocellus::runtime
