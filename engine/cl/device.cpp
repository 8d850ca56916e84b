#include "engine/cl/device.h"

#include "engine/cl/opencl.h"
#include "engine/cl/program_cache.h"
#include "engine/cl/recycler.h"
#include "engine/core/text.h"

namespace ocellus {

struct BufferObject {
    cl::Buffer buffer;
};

struct KernelObject {
    cl::Kernel kernel;
};

namespace {

/// OpenCL 1.2 has no call to pin memory. Drivers pin a host-allocated buffer, and its mapping serves as plain memory.
class PinnedBlock {
public:
    PinnedBlock(const cl::Context& context, cl::CommandQueue queue, std::size_t bytes)
        : queue_(std::move(queue)), buffer_(context, CL_MEM_ALLOC_HOST_PTR, bytes),
          mapping_(queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))
    {
    }

    ~PinnedBlock()
    {
        clEnqueueUnmapMemObject(queue_(), buffer_(), mapping_, 0, nullptr, nullptr);
        clFinish(queue_());
    }

    PinnedBlock(const PinnedBlock&) = delete;
    PinnedBlock& operator=(const PinnedBlock&) = delete;

    std::byte* memory() const { return static_cast<std::byte*>(mapping_); }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    void* mapping_;
};

constexpr std::size_t mostIdleBytes = std::size_t{256} << 20;

std::shared_ptr<Recycler<BufferObject>> makeBufferPool(const cl::Context& context, const DeviceInfo& info)
{
    const auto make = [context, largest = info.largestAllocation](std::size_t bytes) {
        if (bytes > largest) {
            throw Error(Fault::Device,
                        "This needs {} in one piece, and the OpenCL device allows {}. Try a smaller picture or "
                        "another device.",
                        describeBytes(bytes), describeBytes(largest));
        }
        return guarded([&] { return std::make_unique<BufferObject>(cl::Buffer(context, CL_MEM_READ_WRITE, bytes)); });
    };
    return std::make_shared<Recycler<BufferObject>>(make, std::min(mostIdleBytes, info.memory / 16));
}

std::shared_ptr<Recycler<PinnedBlock>> makePinnedPool(const cl::Context& context, const cl::Device& device)
{
    const auto make = [context, queue = cl::CommandQueue(context, device)](std::size_t bytes) {
        return std::make_unique<PinnedBlock>(context, queue, bytes);
    };
    return std::make_shared<Recycler<PinnedBlock>>(make, mostIdleBytes);
}

cl::NDRange rangeOf(const Extent& extent)
{
    return {extent[0], extent[1], extent[2]};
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
        : device(allDevices().at(info.index)), context(device), uploads(context, device, CL_QUEUE_PROFILING_ENABLE),
          compute(context, device, CL_QUEUE_PROFILING_ENABLE), downloads(context, device, CL_QUEUE_PROFILING_ENABLE),
          warmUps(context, device), programs(context, device, info), scratchPool(makeBufferPool(context, info)),
          uploadPool(makeBufferPool(context, info)), pinnedPool(makePinnedPool(context, device))
    {
    }

    cl::Device device;
    cl::Context context;
    cl::CommandQueue uploads, compute, downloads, warmUps;
    ProgramCache programs;
    // Apart, because a scratch buffer comes back while kernels still use it, and an upload would overtake them.
    std::shared_ptr<Recycler<BufferObject>> scratchPool, uploadPool;
    std::shared_ptr<Recycler<PinnedBlock>> pinnedPool;
};

Device::Device(const DeviceInfo& info)
    : info_(info), tuning_(info), objects_(guarded([&] { return std::make_unique<Objects>(info); }))
{
}

Device::~Device()
{
    drain();
}

DeviceBuffer Device::scratchBuffer(std::size_t bytes)
{
    return objects_->scratchPool->lend(bytes);
}

DeviceBuffer Device::uploadBuffer(std::size_t bytes)
{
    return objects_->uploadPool->lend(bytes);
}

DeviceBuffer Device::constantBuffer(std::span<const std::byte> content)
{
    return guarded([&] {
        return std::make_shared<BufferObject>(cl::Buffer(objects_->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                         content.size(), const_cast<std::byte*>(content.data())));
    });
}

Memory Device::pinnedMemory(std::size_t bytes)
{
    try {
        const std::shared_ptr<PinnedBlock> block = objects_->pinnedPool->lend(bytes);
        return {block, block->memory()};
    } catch (const cl::Error&) {
        return allocateOnHeap(bytes); // Slower to transfer, but just as right.
    }
}

std::size_t Device::heldBytes() const
{
    return objects_->scratchPool->heldBytes() + objects_->uploadPool->heldBytes();
}

Kernel Device::compile(const Launch& launch)
{
    return guarded([&] {
        cl::Kernel kernel(objects_->programs.program(launch.file, launch.options), std::string(launch.kernel).c_str());

        static constexpr std::array<std::byte, 16384> zeros{};
        std::vector<DeviceBuffer> standIns;
        for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
            if (const auto* scalar = std::get_if<Scalar>(&launch.arguments[i])) {
                kernel.setArg(i, scalar->size, zeros.data());
                continue;
            }
            standIns.push_back(std::make_shared<BufferObject>(cl::Buffer(
                objects_->context, CL_MEM_COPY_HOST_PTR, zeros.size(), const_cast<std::byte*>(zeros.data()))));
            kernel.setArg(i, standIns.back()->buffer);
        }
        objects_->warmUps.enqueueNDRangeKernel(kernel, cl::NullRange, rangeOf(launch.group), rangeOf(launch.group));
        objects_->warmUps.finish();
        return std::make_shared<KernelObject>(kernel);
    });
}

Event Device::upload(std::span<const std::byte> from, const DeviceBuffer& to)
{
    return guarded([&] {
        cl::Event event;
        objects_->uploads.enqueueWriteBuffer(to->buffer, CL_FALSE, 0, from.size(), from.data(), nullptr, &event);
        objects_->uploads.flush(); // OpenCL requires it before another queue waits for the event.
        return release(event);
    });
}

Event Device::launch(const Kernel& kernel, const Launch& launch, std::span<const DeviceBuffer> buffers,
                     const Event& after, Tracked tracked)
{
    return guarded([&] {
        for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
            if (const auto* scalar = std::get_if<Scalar>(&launch.arguments[i]))
                kernel->kernel.setArg(i, scalar->size, scalar->bytes.data());
            else
                kernel->kernel.setArg(i, buffers[indexOf(std::get<BufferId>(launch.arguments[i]))]->buffer);
        }
        const std::vector<cl::Event> waitList = waitListOf(after);
        cl::Event event;
        objects_->compute.enqueueNDRangeKernel(kernel->kernel, rangeOf(launch.offset), rangeOf(launch.items),
                                               rangeOf(launch.group), &waitList,
                                               tracked == Tracked::Yes ? &event : nullptr);
        return release(event);
    });
}

Event Device::download(const DeviceBuffer& from, std::span<std::byte> to, const Event& after)
{
    return guarded([&] {
        objects_->compute.flush();
        const std::vector<cl::Event> waitList = waitListOf(after);
        cl::Event event;
        objects_->downloads.enqueueReadBuffer(from->buffer, CL_FALSE, 0, to.size(), to.data(), &waitList, &event);
        return release(event);
    });
}

void Device::flush()
{
    guarded([&] {
        objects_->compute.flush();
        objects_->downloads.flush();
    });
}

void Device::drain() noexcept
{
    for (const cl::CommandQueue* queue : {&objects_->uploads, &objects_->compute, &objects_->downloads})
        clFinish((*queue)());
}

} // namespace ocellus
