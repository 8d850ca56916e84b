#pragma once

#include "engine/opencl/device_info.h"
#include "engine/opencl/event.h"
#include "engine/opencl/recording.h"
#include "engine/opencl/tuning.h"

#include <map>
#include <memory>
#include <span>

namespace ocellus::inline base {
template <typename Block>
class BufferPool;
}

namespace ocellus::opencl {

struct BufferObject;
struct KernelObject;

/// A shared handle to an OpenCL buffer, which returns to its pool when the last handle is destroyed.
using DeviceBuffer = std::shared_ptr<BufferObject>;
using Kernel = std::shared_ptr<KernelObject>;

/// The device memory behind a recording's buffers.
using BufferTable = std::map<BufferId, DeviceBuffer>;

/// A 2D copy between two blocks of memory. Offsets and row pitches are in bytes.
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

/// An OpenCL context on one device, with buffer pools, a program cache, and three in-order queues (upload, compute and
/// download) that are synchronised by events.
///
/// Call it only from the executor's thread, unless a function says otherwise. Failures throw ErrorKind::Device.
class Device {
public:
    explicit Device(const DeviceInfo& info);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    const DeviceInfo& info() const { return info_; }
    const Tuning& tuning() const { return tuning_; }

    /// OpenCL requires thread safety, but Oclgrind does not lock its list of buffers.
    bool isThreadSafe() const { return info_.platform != "Oclgrind"; }

    /// A buffer for kernels to write. It may be released as soon as its last kernel is enqueued, since the compute
    /// queue is in-order. If it is downloaded, keep it until the download completes. A poisoned one is filled with NaN.
    DeviceBuffer scratchBuffer(std::size_t bytes, bool isPoisoned = false);

    /// A buffer to upload to. Keep it until every command that uses it has completed.
    DeviceBuffer uploadBuffer(std::size_t bytes);

    /// A long-lived buffer. Forces the driver to allocate now, since a lazy allocation could fail at first use.
    DeviceBuffer persistentBuffer(std::size_t bytes);

    /// A sub-buffer of a persistent buffer; NVIDIA's driver is many times slower with sub-buffers of other kinds.
    /// Returns null if the range does not meet the device's alignment.
    DeviceBuffer subBuffer(const DeviceBuffer& whole, std::size_t offset, std::size_t bytes) const;

    /// Frees idle buffers to stay within the cap. The caller must keep the buffers in use below it.
    void setMemoryCap(std::size_t bytes);

    /// Page-locked host memory, for fast transfers. Thread-safe. The memory may outlive the device.
    Memory pinnedMemory(std::size_t bytes);

    /// Buffer memory: allocated now, its peak, and in use (allocated minus idle).
    std::size_t heldBytes() const;
    std::size_t peakBytes() const { return peakBytes_; }
    std::size_t usedBytes() const;

    /// Builds the kernel and launches it once, since some drivers finish compiling only then. May take seconds. Any
    /// thread may call it, but only one at a time.
    Kernel compile(const Launch& launch);

    /// `from` must stay valid and unchanged until the event completes.
    Event upload(const std::byte* from, const DeviceBuffer& to, const CopyRegion& region);

    enum class Tracked { No, Yes };

    /// `buffers` is indexed by BufferId. An event costs more than the launch itself, so one is returned only if
    /// `tracked`.
    Event launch(const Kernel& kernel, const Launch& launch, const BufferTable& buffers, int frame, const Event& after,
                 Tracked tracked);

    /// A device-to-device copy on the compute queue.
    Event copy(const DeviceBuffer& from, const DeviceBuffer& to, const CopyRegion& region, const Event& after);

    Event download(const DeviceBuffer& from, std::byte* to, const CopyRegion& region, const Event& after);

    /// Turns event profiling on or off. It triples the cost of an event. A change waits for all enqueued commands.
    void setTimed(bool timed);

    /// Submits the enqueued commands to the device. Required before waiting for an event.
    void flush() noexcept;

    /// Waits for all queues to finish, even if the device has failed.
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

} // namespace ocellus::opencl
