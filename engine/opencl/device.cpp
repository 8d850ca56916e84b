#include "engine/opencl/device.h"

#include "engine/base/buffer_pool.h"
#include "engine/opencl/device_support.h"
#include "engine/opencl/opencl.h"
#include "engine/opencl/program_cache.h"

#include <climits>
#include <mutex>

namespace ocellus::opencl {

struct BufferObject {
    cl::Buffer buffer;
    DeviceBuffer whole; ///< The parent, if this is a sub-buffer
    bool isPersistent = false;
};

struct KernelObject {
    cl::Kernel kernel;
    cl::Image2D image; ///< For an ImageArgument. One is enough, since the compute queue is in-order.
    Size imageSize;
};

namespace {

/// A queue guarded by a mutex, because PoCL's basic driver deadlocks on a command that must wait for another thread's.
/// Each user must finish its commands before unlocking.
class SharedQueue {
public:
    SharedQueue(const cl::Context& context, const cl::Device& device) : queue_(context, device) {}

    template <typename Use>
    auto withLock(Use use)
    {
        const std::scoped_lock lock(mutex_);
        return use(queue_);
    }

private:
    std::mutex mutex_;
    cl::CommandQueue queue_;
};

/// OpenCL 1.2 has no call to pin memory. Drivers pin a host-allocated buffer, and its mapping serves as plain memory.
class PinnedBlock {
public:
    PinnedBlock(const cl::Context& context, std::shared_ptr<SharedQueue> queue, std::size_t bytes)
        : queue_(std::move(queue)), buffer_(context, CL_MEM_ALLOC_HOST_PTR, bytes),
          mapping_(queue_->withLock([&](const cl::CommandQueue& held) {
              return held.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
          }))
    {
    }

    ~PinnedBlock()
    {
        queue_->withLock([this](const cl::CommandQueue& held) {
            clEnqueueUnmapMemObject(held(), buffer_(), mapping_, 0, nullptr, nullptr);
            clFinish(held());
        });
    }

    PinnedBlock(const PinnedBlock&) = delete;
    PinnedBlock& operator=(const PinnedBlock&) = delete;

    std::byte* memory() const { return static_cast<std::byte*>(mapping_); }

private:
    std::shared_ptr<SharedQueue> queue_;
    cl::Buffer buffer_;
    void* mapping_;
};

/// A command queue that skips redundant flushes, since a flush can cost as much as a launch.
class Queue {
public:
    void open(const cl::Context& context, const cl::Device& device, cl_command_queue_properties properties)
    {
        queue_ = cl::CommandQueue(context, device, properties);
    }

    cl::CommandQueue& use()
    {
        isFlushed_ = false;
        return queue_;
    }

    /// Errors are ignored here, since they show up in the queue's events.
    void flush() noexcept
    {
        if (!std::exchange(isFlushed_, true))
            clFlush(queue_());
    }

    void finish() noexcept { clFinish(queue_()); }

private:
    cl::CommandQueue queue_;
    bool isFlushed_ = true;
};

constexpr std::size_t maxIdleBytes = std::size_t{256} << 20;

std::shared_ptr<BufferPool<BufferObject>> makeBufferPool(const cl::Context& context, const DeviceInfo& info)
{
    const auto make = [context](std::size_t bytes) {
        return translateAllocationErrors(
            context, [&] { return std::make_unique<BufferObject>(cl::Buffer(context, CL_MEM_READ_WRITE, bytes)); });
    };
    return std::make_shared<BufferPool<BufferObject>>(make, std::min(maxIdleBytes, info.memory / 16));
}

std::shared_ptr<BufferPool<PinnedBlock>> makePinnedPool(const cl::Context& context, const cl::Device& device)
{
    const auto make = [context, queue = std::make_shared<SharedQueue>(context, device)](std::size_t bytes) {
        return std::make_unique<PinnedBlock>(context, queue, bytes);
    };
    return std::make_shared<BufferPool<PinnedBlock>>(make, maxIdleBytes);
}

cl::NDRange rangeOf(const Extent& extent)
{
    return extent == Extent{} ? cl::NullRange : cl::NDRange(extent[0], extent[1], extent[2]);
}

bool exceedsLocalMemory(const cl::Kernel& kernel, const cl::Device& device)
{
    return kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) > device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
}

/// Only a launch can test a work-group size: NVIDIA reports a lower limit than it really has.
void runOneGroup(const cl::CommandQueue& queue, const cl::Kernel& kernel, const Launch& launch)
{
    try {
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, rangeOf(launch.group), rangeOf(launch.group));
    } catch (const cl::Error& error) {
        if (error.err() != CL_INVALID_WORK_GROUP_SIZE && error.err() != CL_INVALID_WORK_ITEM_SIZE &&
            !exceedsLocalMemory(kernel, queue.getInfo<CL_QUEUE_DEVICE>()))
            throw;
        throw Error(
            ErrorKind::Device,
            "This OpenCL device cannot run {} in groups of {}×{}. Try another device, or a smaller work-group size in "
            "OCELLUS_SHAPES.",
            launch.kernel, launch.group[0], launch.group[1]);
    }
    queue.finish();
}

cl::array<std::size_t, 3> originOf(const CopyRegion::Side& side)
{
    return {side.offset % side.pitch, side.offset / side.pitch, 0};
}

cl::array<std::size_t, 3> extentOf(const CopyRegion& region)
{
    return {region.rowBytes, region.rows, 1};
}

std::vector<cl::Event> waitListOf(const Event& event)
{
    return event ? std::vector{cl::Event(event.handle(), true)} : std::vector<cl::Event>{};
}

Event release(cl::Event& event)
{
    return event() ? Event(std::exchange(event(), nullptr)) : Event();
}

} // namespace

struct Device::Objects {
    explicit Objects(const DeviceInfo& info)
        : device(allDevices().at(info.index)), context(device), warmUps(context, device),
          programs(context, device, info), scratchPool(makeBufferPool(context, info)),
          uploadPool(makeBufferPool(context, info)), pinnedPool(makePinnedPool(context, device))
    {
        makeQueues(0);
    }

    void makeQueues(cl_command_queue_properties properties)
    {
        for (Queue* queue : queues)
            queue->open(context, device, properties);
    }

    cl::Device device;
    std::size_t alignment = device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / CHAR_BIT;
    cl::Context context;
    Queue uploads, compute, downloads;
    std::array<Queue*, 3> queues{&uploads, &compute, &downloads}; ///< Each may wait for those before it
    cl::CommandQueue warmUps;                                     ///< Used only by the compiler's thread
    ProgramCache programs;
    // Separate pools: a scratch buffer is released while kernels still use it, so an upload to it would race with them.
    std::shared_ptr<BufferPool<BufferObject>> scratchPool, uploadPool;
    std::shared_ptr<BufferPool<PinnedBlock>> pinnedPool;
};

Device::Device(const DeviceInfo& info)
    : info_(info), tuning_(info), cap_(info.memory), objects_(translateErrors([&] {
          checkSupported(info);
          return std::make_unique<Objects>(info);
      }))
{
}

Device::~Device()
{
    drain();
}

DeviceBuffer Device::scratchBuffer(std::size_t bytes, bool isPoisoned)
{
    DeviceBuffer buffer = acquire(*objects_->scratchPool, bytes);
    if (isPoisoned)
        translateAllocationErrors(objects_->context, [&] {
            objects_->compute.use().enqueueFillBuffer(buffer->buffer, cl_uchar{0xFF}, 0, bytes);
        });
    return buffer;
}

DeviceBuffer Device::uploadBuffer(std::size_t bytes)
{
    DeviceBuffer buffer = acquire(*objects_->uploadPool, bytes);
    buffer->isPersistent = false;
    return buffer;
}

DeviceBuffer Device::persistentBuffer(std::size_t bytes)
{
    DeviceBuffer persistent = uploadBuffer(bytes);
    persistent->isPersistent = true;
    translateAllocationErrors(objects_->context, [&] {
        static constexpr char dummy = 0;
        cl::Event written; // A blocking write may return before it has reached the device.
        objects_->uploads.use().enqueueWriteBuffer(persistent->buffer, CL_FALSE, 0, 1, &dummy, nullptr, &written);
        // A failed wait says only that the command failed. Its status says why.
        if (const cl_int waited = clWaitForEvents(1, &written()); waited != CL_SUCCESS) {
            const cl_int status = written.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
            throw cl::Error(status < 0 ? status : waited, "the first write to a buffer");
        }
    });
    return persistent;
}

DeviceBuffer Device::subBuffer(const DeviceBuffer& whole, std::size_t offset, std::size_t bytes) const
{
    // All slices of a volume must be sub-buffers, or none: a buffer may not be used while a sub-buffer is in use.
    if (offset % objects_->alignment != 0 || bytes % objects_->alignment != 0)
        return nullptr;
    const cl_buffer_region region{offset, bytes};
    return translateErrors([&] {
        return std::make_shared<BufferObject>(
            whole->buffer.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region), whole);
    });
}

DeviceBuffer Device::acquire(BufferPool<BufferObject>& pool, std::size_t bytes)
{
    if (!pool.hasIdle(bytes))
        trimIdleBuffersTo(cap_ - std::min(cap_, bytes));
    DeviceBuffer buffer = pool.acquire(bytes);
    peakBytes_ = std::max(peakBytes_, heldBytes());
    return buffer;
}

void Device::setMemoryCap(std::size_t bytes)
{
    cap_ = bytes;
    trimIdleBuffersTo(bytes);
}

void Device::trimIdleBuffersTo(std::size_t bytes)
{
    if (heldBytes() <= bytes)
        return;
    flush();
    objects_->compute.finish(); // The driver cannot free an idle buffer that kernels still use.
    while (heldBytes() > bytes && (objects_->scratchPool->freeOne() || objects_->uploadPool->freeOne())) {
    }
}

Memory Device::pinnedMemory(std::size_t bytes)
{
    // Pinning a very large block takes longer than it saves.
    if (bytes > maxIdleBytes || !isThreadSafe())
        return allocateOnHeap(bytes);
    try {
        const std::shared_ptr<PinnedBlock> block = objects_->pinnedPool->acquire(bytes);
        return {block, block->memory()};
    } catch (const cl::Error&) {
        return allocateOnHeap(bytes); // Transfers are slower, but still correct.
    }
}

std::size_t Device::heldBytes() const
{
    return objects_->scratchPool->heldBytes() + objects_->uploadPool->heldBytes();
}

std::size_t Device::usedBytes() const
{
    return objects_->scratchPool->usedBytes() + objects_->uploadPool->usedBytes();
}

Kernel Device::compile(const Launch& launch)
{
    return translateErrors([&] {
        cl::Kernel kernel(objects_->programs.program(launch), std::string(launch.kernel).c_str());
        if (launch.file.empty())
            return std::make_shared<KernelObject>(kernel);

        static constexpr std::array<std::byte, 16384> zeros{};
        Launch warmUp = launch;
        for (Argument& argument : warmUp.arguments) {
            if (auto* scalar = std::get_if<Scalar>(&argument))
                std::ranges::fill(scalar->bytes, std::byte{});
        }
        std::vector<cl::Buffer> dummies;
        const auto zeroed = [&](const auto& /*argument*/) {
            return dummies.emplace_back(objects_->context, CL_MEM_COPY_HOST_PTR, zeros.size(),
                                        const_cast<std::byte*>(zeros.data()));
        };
        setArguments(kernel, warmUp, 0, zeroed, zeroed);
        runOneGroup(objects_->warmUps, kernel, launch);
        return std::make_shared<KernelObject>(kernel);
    });
}

Event Device::upload(const std::byte* from, const DeviceBuffer& to, const CopyRegion& region)
{
    return translateAllocationErrors(objects_->context, [&] {
        from += region.from.offset;
        // Kernels may be using another part of a persistent buffer, and two queues may not modify one buffer at once.
        const cl::CommandQueue& queue = (to->isPersistent ? objects_->compute : objects_->uploads).use();
        cl::Event event;
        if (region.isContiguous())
            queue.enqueueWriteBuffer(to->buffer, CL_FALSE, region.to.offset, region.bytes(), from, nullptr, &event);
        else
            queue.enqueueWriteBufferRect(to->buffer, CL_FALSE, originOf(region.to), {}, extentOf(region),
                                         region.to.pitch, 0, region.from.pitch, 0, from, nullptr, &event);
        return release(event);
    });
}

Event Device::launch(const Kernel& kernel, const Launch& launch, const BufferTable& buffers, int frame,
                     const Event& after, Tracked tracked)
{
    return translateErrors([&] {
        const std::vector<cl::Event> waitList = waitListOf(after);
        const auto bufferOf = [&buffers](BufferId id) -> const cl::Buffer& { return buffers.at(id)->buffer; };
        setArguments(kernel->kernel, launch, frame, bufferOf, [&](const ImageArgument& image) {
            if (kernel->imageSize != image.size)
                kernel->image = makeFloatImage(objects_->context, image.size);
            kernel->imageSize = image.size;
            objects_->compute.use().enqueueCopyBufferToImage(bufferOf(image.plane), kernel->image, 0, {},
                                                             regionOf(image.size), &waitList);
            return kernel->image;
        });
        cl::Event event;
        objects_->compute.use().enqueueNDRangeKernel(kernel->kernel, rangeOf(launch.offset), rangeOf(launch.items),
                                                     rangeOf(launch.group), &waitList,
                                                     tracked == Tracked::Yes ? &event : nullptr);
        return release(event);
    });
}

Event Device::copy(const DeviceBuffer& from, const DeviceBuffer& to, const CopyRegion& region, const Event& after)
{
    return translateErrors([&] {
        const std::vector<cl::Event> waitList = waitListOf(after);
        cl::Event event;
        if (region.isContiguous())
            objects_->compute.use().enqueueCopyBuffer(from->buffer, to->buffer, region.from.offset, region.to.offset,
                                                      region.bytes(), &waitList, &event);
        else
            objects_->compute.use().enqueueCopyBufferRect(from->buffer, to->buffer, originOf(region.from),
                                                          originOf(region.to), extentOf(region), region.from.pitch, 0,
                                                          region.to.pitch, 0, &waitList, &event);
        return release(event);
    });
}

Event Device::download(const DeviceBuffer& from, std::byte* to, const CopyRegion& region, const Event& after)
{
    return translateErrors([&] {
        to += region.to.offset;
        const std::vector<cl::Event> waitList = waitListOf(after);
        cl::Event event;
        if (region.isContiguous())
            objects_->downloads.use().enqueueReadBuffer(from->buffer, CL_FALSE, region.from.offset, region.bytes(), to,
                                                        &waitList, &event);
        else
            objects_->downloads.use().enqueueReadBufferRect(from->buffer, CL_FALSE, originOf(region.from), {},
                                                            extentOf(region), region.from.pitch, 0, region.to.pitch, 0,
                                                            to, &waitList, &event);
        return release(event);
    });
}

void Device::setTimed(bool timed)
{
    if (timed == timed_)
        return;
    drain();
    translateErrors([&] { objects_->makeQueues(timed ? CL_QUEUE_PROFILING_ENABLE : 0); });
    timed_ = timed;
}

void Device::flush() noexcept
{
    for (Queue* queue : objects_->queues)
        queue->flush();
}

void Device::drain() noexcept
{
    for (Queue* queue : objects_->queues)
        queue->finish();
}

} // namespace ocellus::opencl
