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

/// Goes back to its pool when the last copy is dropped.
using DeviceBuffer = std::shared_ptr<BufferObject>;
using Kernel = std::shared_ptr<KernelObject>;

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

    /// For kernels to write. It may be dropped as soon as its last kernel is enqueued, since the compute queue runs in
    /// order; one that is downloaded must be kept until the download is complete.
    DeviceBuffer scratchBuffer(std::size_t bytes);

    /// For an upload. It must be kept until every command that uses it is complete.
    DeviceBuffer uploadBuffer(std::size_t bytes);

    DeviceBuffer constantBuffer(std::span<const std::byte> content);

    /// Host memory that transfers at full speed. For any thread; it may outlive the device.
    Memory pinnedMemory(std::size_t bytes);

    /// What the pools hold on the device. For any thread.
    std::size_t heldBytes() const;

    /// Builds the launch's kernel and runs it once, since some drivers finish compiling only then. It may take
    /// seconds. For one thread at a time, which need not be the engine's.
    Kernel compile(const Launch& launch);

    /// `from` must stay as it is until the event is complete.
    Event upload(std::span<const std::byte> from, const DeviceBuffer& to);

    enum class Tracked { No, Yes };

    /// `buffers` are the recording's, by BufferId. An event costs more than a launch, so it is given only if tracked.
    Event launch(const Kernel& kernel, const Launch& launch, std::span<const DeviceBuffer> buffers, const Event& after,
                 Tracked tracked);

    Event download(const DeviceBuffer& from, std::span<std::byte> to, const Event& after);

    /// Sends all that was enqueued to the device.
    void flush();

    /// Waits for all queues, whatever state the device is in.
    void drain() noexcept;

private:
    struct Objects;

    DeviceInfo info_;
    Tuning tuning_;
    std::unique_ptr<Objects> objects_;
};

} // namespace ocellus
