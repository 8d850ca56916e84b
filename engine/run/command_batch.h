#pragma once

#include "engine/run/job_context.h"
#include "engine/run/surface.h"

namespace ocellus {

/// The commands for one frame or one tile, across the three queues and each after what it depends on. It holds the
/// memory that they use, and its destructor waits for them.
class CommandBatch {
public:
    /// Its spans are filed under `frame`.
    CommandBatch(JobContext& context, int frame) : context_(context), device_(context.resources.device), frame_(frame)
    {
    }
    ~CommandBatch();
    CommandBatch(const CommandBatch&) = delete;
    CommandBatch& operator=(const CommandBatch&) = delete;

    /// Copies `part` of one surface to the same place in the other, moved by (x, y).
    void transfer(const Surface& from, const Box& part, const Surface& to, int x = 0, int y = 0);

    /// A new buffer with that area. Where the area passes an edge of the surface, it goes on at the other.
    DeviceBuffer load(const Surface& from, const Box& area);

    /// For a buffer of constants.
    DeviceBuffer load(const BufferPlan& constants, const Box& area);

    /// A copy on the host, once the commands are finished.
    Memory fetch(const DeviceBuffer& from, std::size_t bytes);

    void keep(std::shared_ptr<void> memory) { kept_.push_back(std::move(memory)); }

    /// Enqueues the chosen launches, and pauses after each slice of long work. The last needs an event unless another
    /// launch or a copy on the device is sure to follow.
    Task play(const Stage& stage, std::vector<std::size_t> launches, std::span<const DeviceBuffer> buffers, int step,
              Device::Tracked last);

    const Event& lastDownload() const { return downloaded_; }
    Task finish();

private:
    void move(const Surface::Band& from, const Surface::Band& to, const CopyRegion& region, std::string_view name);

    template <typename Enqueue>
    Event timed(Span span, Enqueue command);

    JobContext& context_;
    Device& device_;
    int frame_;
    Event uploaded_, computed_, downloaded_; ///< The last on each queue
    Event unawaitedUpload_;
    double work_ = 0; ///< Since the last pause
    bool inFlight_ = false;
    bool downloadFollowsAll_ = false;
    std::vector<std::pair<Span, Event>> timings_;
    std::vector<std::shared_ptr<void>> kept_;
};

} // namespace ocellus
