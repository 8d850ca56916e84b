#include "app/python/buffers.h"

#include <algorithm>
#include <array>
#include <mutex>

namespace ocellus::python {
namespace {

namespace py = pybind11;

struct BufferFormat {
    std::string_view code; ///< As in Python's struct module
    py::ssize_t bytes;
};

/// In the order of api::DataType.
constexpr std::array<BufferFormat, 7> bufferFormats{
    {{"B", 1}, {"H", 2}, {"f", 4}, {"h", 2}, {"i", 4}, {"I", 4}, {"d", 8}}};

/// Releasing a buffer needs the GIL, which the engine's threads must never wait for. They leave it to the interpreter.
class BufferReleaser {
public:
    /// Never destroyed, since the engine's threads may outlive static objects.
    static BufferReleaser& instance()
    {
        static auto& only = *new BufferReleaser;
        return only;
    }

    void releaseSoon(py::buffer_info* buffer)
    {
        const std::scoped_lock lock(mutex_);
        waiting_.emplace_back(buffer);
        if (!isScheduled_ && !isStopped_)
            isScheduled_ = Py_AddPendingCall(releaseAll, nullptr) == 0;
    }

    /// Needs the GIL.
    static int releaseAll(void* /*unused*/)
    {
        BufferReleaser& self = instance();
        std::vector<std::unique_ptr<py::buffer_info>> released; // Destroyed after the lock
        const std::scoped_lock lock(self.mutex_);
        released.swap(self.waiting_);
        self.isScheduled_ = false;
        return 0;
    }

    void stop()
    {
        const std::scoped_lock lock(mutex_);
        isStopped_ = true;
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<py::buffer_info>> waiting_;
    bool isScheduled_ = false, isStopped_ = false;
};

} // namespace

api::Array arrayFrom(const py::buffer& buffer)
{
    // Only the main thread runs pending calls, and it may be waiting for this one.
    BufferReleaser::releaseAll(nullptr);
    const std::shared_ptr<py::buffer_info> info(new py::buffer_info(buffer.request()), [](py::buffer_info* held) {
        BufferReleaser::instance().releaseSoon(held);
    });
    const auto* format = std::ranges::find(bufferFormats, info->format, &BufferFormat::code);
    if (format == bufferFormats.end())
        throw py::type_error("Cannot read a buffer of the format " + info->format);
    api::Array array{{info, info->ptr},
                     static_cast<api::DataType>(format - bufferFormats.begin()),
                     {info->shape.begin(), info->shape.end()}};
    for (const py::ssize_t stride : info->strides)
        array.strides.push_back(stride / format->bytes);
    return array;
}

py::buffer_info bufferInfoOf(const api::Array& array)
{
    const BufferFormat format = bufferFormats.at(static_cast<std::size_t>(array.type));
    const std::vector<py::ssize_t> shape(array.shape.begin(), array.shape.end());
    std::vector<py::ssize_t> strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), format.bytes, std::multiplies());
    return {
        const_cast<void*>(array.data.get()), format.bytes, std::string(format.code), std::ssize(shape), shape, strides};
}

void stopReleasingBuffers()
{
    BufferReleaser::instance().stop();
}

} // namespace ocellus::python
