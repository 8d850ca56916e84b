#include "engine/opencl/guarded_device.h"

#include "engine/opencl/event.h"
#include "engine/opencl/opencl.h"
#include "engine/opencl/user_kernel_launch.h"

#include <algorithm>
#include <map>

namespace ocellus::opencl {
namespace {

constexpr std::size_t guardWords = 1 << 16;
constexpr std::size_t guardBytes = guardWords * sizeof(cl_uint);
constexpr cl_uint guardValue = 0x7FC5A5A5;

class GuardedBuffer {
public:
    GuardedBuffer(const cl::CommandQueue& queue, std::size_t bytes)
        : queue_(queue), bytes_(bytes),
          whole_(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes + 2 * guardBytes)
    {
        const std::vector guard(guardWords, guardValue);
        for (const std::size_t start : {std::size_t{0}, guardBytes + bytes})
            queue_.enqueueWriteBuffer(whole_, CL_TRUE, start, guardBytes, guard.data());
        const cl_buffer_region middle{guardBytes, bytes};
        inner_ = whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &middle);
    }

    const cl::Buffer& buffer() const { return inner_; }
    void write(const void* from) const { queue_.enqueueWriteBuffer(inner_, CL_TRUE, 0, bytes_, from); }
    void read(void* to) const { queue_.enqueueReadBuffer(inner_, CL_TRUE, 0, bytes_, to); }
    void clear() const { queue_.enqueueFillBuffer(inner_, cl_uint{0}, 0, bytes_); }

    /// Copies from the parent buffer, since PoCL 3.1 crashes on a sub-buffer here.
    void copyTo(const cl::Image2D& image, Size size) const
    {
        queue_.enqueueCopyBufferToImage(whole_, image, guardBytes, {}, regionOf(size));
    }

    void checkGuards(std::string_view name) const
    {
        std::vector<cl_uint> guard(guardWords);
        for (const bool isAfter : {true, false}) {
            queue_.enqueueReadBuffer(whole_, CL_TRUE, isAfter ? guardBytes + bytes_ : 0, guardBytes, guard.data());
            const std::size_t overwritten = guardWords - std::ranges::count(guard, guardValue);
            if (overwritten > 0)
                throw Error(ErrorKind::Usage, "wrote {} {} {} of \"{}\". Check its indices against width and height.",
                            overwritten, overwritten == 1 ? "value" : "values",
                            isAfter ? "past the end" : "before the start", name);
        }
    }

private:
    cl::CommandQueue queue_;
    std::size_t bytes_;
    cl::Buffer whole_, inner_;
};

struct Channel {
    GuardedBuffer in, out;
    cl::Image2D image; ///< Created on first use
    bool isImageCurrent = false;
};

DeclaredArgument describe(const cl::Kernel& kernel, cl_uint argIndex)
{
    using Space = DeclaredArgument::Space;
    const std::map<cl_kernel_arg_address_qualifier, Space> spaces{{CL_KERNEL_ARG_ADDRESS_PRIVATE, Space::Private},
                                                                  {CL_KERNEL_ARG_ADDRESS_GLOBAL, Space::Global},
                                                                  {CL_KERNEL_ARG_ADDRESS_CONSTANT, Space::Constant},
                                                                  {CL_KERNEL_ARG_ADDRESS_LOCAL, Space::Local}};
    return {kernel.getArgInfo<CL_KERNEL_ARG_NAME>(argIndex), kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(argIndex),
            spaces.at(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(argIndex)),
            (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(argIndex) & CL_KERNEL_ARG_TYPE_CONST) != 0};
}

DeclaredKernel describe(const cl::Kernel& kernel, const cl::Device& device)
{
    DeclaredKernel declared{.name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                            .limits = {kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device),
                                       kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device),
                                       kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
                                       kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device),
                                       kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)}};
    for (cl_uint argIndex = 0; argIndex < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++argIndex)
        declared.arguments.push_back(describe(kernel, argIndex));
    return declared;
}

cl::NDRange rangeOf(Size size)
{
    return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height)};
}

} // namespace

struct GuardedDevice::Objects {
    explicit Objects(int index)
        : device(allDevices().at(index)), context(device), queue(context, device, CL_QUEUE_PROFILING_ENABLE)
    {
    }

    /// Builds and caches the program. If the build fails, the program is still returned, for its log.
    const cl::Program& programOf(const std::string& source)
    {
        constexpr std::size_t maxPrograms = 256;
        if (programs.size() >= maxPrograms && !programs.contains(source))
            programs.clear();
        const auto [entry, isNew] = programs.try_emplace(source, context, source);
        try {
            if (isNew)
                entry->second.build({device}, "-cl-std=CL1.2 -cl-kernel-arg-info");
        } catch (const cl::Error& error) {
            if (error.err() != CL_BUILD_PROGRAM_FAILURE)
                throw;
        }
        return entry->second;
    }

    const cl::Image2D& imageOf(Channel& channel) const
    {
        if (!channel.image())
            channel.image = makeFloatImage(context, shape.size());
        if (!std::exchange(channel.isImageCurrent, true))
            channel.in.copyTo(channel.image, shape.size());
        return channel.image;
    }

    void bind(cl::Kernel& kernel, const BoundKernel& bound, int frame, int channel)
    {
        std::vector<cl::Buffer> buffers{channels[channel].in.buffer(), channels[channel].out.buffer()};
        UserKernelTarget target{BufferId{0}, BufferId{1}, shape.size(), channel};
        for (const Binding& binding : bound.bindings) {
            if (binding.role != ArgumentRole::Array)
                continue;
            target.arrays.push_back(BufferId{buffers.size()});
            buffers.push_back(arrays.at(binding.arrayId).buffer());
        }
        setArguments(
            kernel, launchOf(bound, target), frame, [&](BufferId id) { return buffers[indexOf(id)]; },
            [&](const ImageArgument& /*input*/) { return imageOf(channels[channel]); });
    }

    Clock::duration launch(const cl::Kernel& kernel, const BoundKernel& bound) const
    {
        queue.finish();
        cl::Event event;
        const Span enqueued{.start = Clock::now()};
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, rangeOf(bound.globalSizeFor(shape.size())),
                                   bound.group ? rangeOf(*bound.group) : cl::NullRange, nullptr, &event);
        queue.finish();
        const Clock::time_point seenComplete = Clock::now();
        const Event ended(std::exchange(event(), nullptr));
        ended.isComplete();
        return onHostClock(std::array{TimedCommand{enqueued, ended.times()}}, seenComplete).front().duration();
    }

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    std::map<std::string, cl::Program> programs;
    std::map<std::uint64_t, GuardedBuffer> arrays;
    Shape shape;
    std::vector<Channel> channels;
};

GuardedDevice::GuardedDevice(int index) : objects_(translateErrors([&] { return std::make_unique<Objects>(index); })) {}

GuardedDevice::~GuardedDevice() = default;

BuiltProgram GuardedDevice::build(const std::string& source)
{
    return translateErrors([&] {
        cl::Program program = objects_->programOf(source);
        BuiltProgram built{program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(objects_->device) == CL_BUILD_SUCCESS,
                           program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(objects_->device)};
        std::vector<cl::Kernel> kernels;
        if (built.isBuilt && program.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0)
            program.createKernels(&kernels);
        for (const cl::Kernel& kernel : kernels)
            built.kernels.push_back(describe(kernel, objects_->device));
        return built;
    });
}

std::string GuardedDevice::binaryOf(const std::string& source)
{
    const auto binaries = translateErrors([&] { return objects_->programOf(source).getInfo<CL_PROGRAM_BINARIES>(); });
    return {binaries.at(0).begin(), binaries.at(0).end()};
}

void GuardedDevice::uploadArrays(const BoundKernel& kernel)
{
    std::erase_if(objects_->arrays, [&](const auto& entry) {
        return std::ranges::count(kernel.bindings, entry.first, &Binding::arrayId) == 0;
    });
    for (const Binding& binding : kernel.bindings) {
        const std::span<const std::byte> bytes = binding.array.bytes();
        if (!bytes.empty())
            translateErrors([&] {
                objects_->arrays.try_emplace(binding.arrayId, objects_->queue, bytes.size())
                    .first->second.write(bytes.data());
            });
    }
}

void GuardedDevice::setImage(const Image& image)
{
    translateErrors([&] {
        const Shape shape = image.shape();
        std::vector<float> plane(shape.pixels());
        if (std::exchange(objects_->shape, shape) != shape) {
            objects_->channels.clear();
            for (int channel = 0; channel < shape.channels; ++channel)
                objects_->channels.push_back({{objects_->queue, std::span(plane).size_bytes()},
                                              {objects_->queue, std::span(plane).size_bytes()}});
        }
        for (int channel = 0; channel < shape.channels; ++channel) {
            image.visit([&](auto samples) {
                for (std::size_t i = 0; i < plane.size(); ++i)
                    plane[i] = samples[i * shape.channels + channel];
            });
            objects_->channels[channel].in.write(plane.data());
            objects_->channels[channel].isImageCurrent = false;
        }
    });
}

Clock::duration GuardedDevice::run(const BoundKernel& kernel, int frame)
{
    return translateErrors([&] {
        cl::Kernel entry(objects_->programOf(kernel.source), kernel.name.c_str());
        Clock::duration time{};
        for (int channel = 0; channel < objects_->shape.channels; ++channel) {
            objects_->channels[channel].out.clear();
            objects_->bind(entry, kernel, frame, channel);
            time += objects_->launch(entry, kernel);
            objects_->channels[channel].out.checkGuards("out");
            objects_->channels[channel].in.checkGuards("in");
        }
        for (const Binding& binding : kernel.bindings) {
            if (binding.role == ArgumentRole::Array)
                objects_->arrays.at(binding.arrayId).checkGuards(binding.name);
        }
        return time;
    });
}

Image GuardedDevice::output() const
{
    const Shape shape = objects_->shape;
    Image image(shape, SampleType::Float32);
    std::vector<float> plane(shape.pixels());
    for (int channel = 0; channel < shape.channels; ++channel) {
        translateErrors([&] { objects_->channels[channel].out.read(plane.data()); });
        for (std::size_t i = 0; i < plane.size(); ++i)
            image.samples<float>()[i * shape.channels + channel] = plane[i];
    }
    return image;
}

} // namespace ocellus::opencl
