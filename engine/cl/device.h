#pragma once

#include "engine/cl/device_info.h"
#include "engine/cl/event.h"
#include "engine/cl/recording.h"
#include "engine/cl/tuning.h"

#include <memory>
#include <span>

namespace ocellus {

struct BufferObject;
struct KernelObject;
template <typename Block>
class BufferPool;

/// Goes back to its pool when the last copy is dropped.
using DeviceBuffer = std::shared_ptr<BufferObject>;
using Kernel = std::shared_ptr<KernelObject>;

/// Rows of bytes to copy. Offsets are from the start of the memory, and pitches from one row to the next.
struct CopyRegion {
    struct Side {
        std::size_t offset = 0;
        std::size_t pitch = 0;
    };

    std::size_t rowBytes = 0;
    std::size_t rows = 1;
    Side from, to;

    static CopyRegion of(std::size_t bytes) { return {bytes, 1, {0, bytes}, {0, bytes}}; }
    std::size_t bytes() const { return rowBytes * rows; }
    bool isContiguous() const { return rows == 1 || (from.pitch == rowBytes && to.pitch == rowBytes); }
};

/// An open device: its memory, its compiler, and three in-order queues that are joined by events.
///
/// One thread, the engine's, makes all the calls that do not say otherwise. Failures are thrown as Fault::Device.
class Device {
public:
    explicit Device(const DeviceInfo& info);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    const DeviceInfo& info() const { return info_; }
    const Tuning& tuning() const { return tuning_; }

    /// OpenCL requires it, but Oclgrind's list of buffers has no lock.
    bool isThreadSafe() const { return info_.platform != "Oclgrind"; }

    /// For kernels to write. It may be dropped as soon as its last kernel is enqueued, since the compute queue runs in
    /// order; one that is downloaded must be kept until the download is complete.
    DeviceBuffer scratchBuffer(std::size_t bytes);

    /// For an upload. It must be kept until every command that uses it is complete.
    DeviceBuffer uploadBuffer(std::size_t bytes);

    /// For keeping: the driver is made to find the memory at once, where it might otherwise fail at the first use.
    DeviceBuffer persistentBuffer(std::size_t bytes);

    /// A stretch of a lasting buffer; NVIDIA's driver is many times slower with parts of any other. Null if the device
    /// cannot start one at that offset.
    DeviceBuffer subBuffer(const DeviceBuffer& whole, std::size_t offset, std::size_t bytes) const;

    /// Idle buffers are freed to stay within this. It is for the caller not to ask for more at one time.
    void setMemoryCap(std::size_t bytes);

    /// Host memory that transfers at full speed. For any thread; it may outlive the device.
    Memory pinnedMemory(std::size_t bytes);

    /// Of all buffers: now, at most so far, and without the idle ones.
    std::size_t heldBytes() const;
    std::size_t peakBytes() const { return peakBytes_; }
    std::size_t usedBytes() const;

    /// Builds the launch's kernel and runs it once, since some drivers finish compiling only then. It may take
    /// seconds. For one thread at a time, which need not be the engine's.
    Kernel compile(const Launch& launch);

    /// `from` must stay as it is until the event is complete.
    Event upload(const std::byte* from, const DeviceBuffer& to, const CopyRegion& region);

    enum class Tracked { No, Yes };

    /// `buffers` are the recording's, by BufferId. An event costs more than a launch, so it is given only if tracked.
    Event launch(const Kernel& kernel, const Launch& launch, std::span<const DeviceBuffer> buffers, int frame,
                 const Event& after, Tracked tracked);

    /// On the compute queue.
    Event copy(const DeviceBuffer& from, const DeviceBuffer& to, const CopyRegion& region, const Event& after);

    Event download(const DeviceBuffer& from, std::byte* to, const CopyRegion& region, const Event& after);

    /// Whether events get times, which makes each cost three times as much. A change waits for all that was enqueued.
    void setTimed(bool timed);

    /// Sends all that was enqueued to the device. No event may be waited for without it.
    void flush() noexcept;

    /// Waits for all queues, whatever state the device is in.
    void drain() noexcept;

private:
    struct Objects;

    DeviceBuffer acquire(BufferPool<BufferObject>& pool, std::size_t bytes);
    void trimIdleBuffersTo(std::size_t bytes);

    DeviceInfo info_;
    Tuning tuning_;
    bool timed_ = false;
    std::size_t cap_;
    std::size_t peakBytes_ = 0;
    std::unique_ptr<Objects> objects_;
};

} // namespace ocellus
