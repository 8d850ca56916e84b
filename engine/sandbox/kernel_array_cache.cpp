#include "engine/sandbox/kernel_array_cache.h"

#include "engine/base/text.h"
#include "engine/io/file_type.h"
#include "engine/io/images/npy_reader.h"
#include "engine/platform/file_version.h"

#include <atomic>

namespace ocellus::sandbox {
namespace {

constexpr std::size_t largestArray = std::size_t{1} << 30;

/// Packs `count` numbers into an array of an OpenCL type.
class Packer {
public:
    Packer(const NumberType& type, std::uint64_t count) : type_(type)
    {
        if (count == 0 || count % type.lanes != 0)
            throw Error(ErrorKind::Usage, "{} numbers do not fill a whole number of {}", count, type.name);
        const std::uint64_t bytes = count / type.lanes * type.storedLanes() * type.bytes;
        if (bytes > largestArray)
            throw Error(ErrorKind::Usage, "an array may have {}, and this has {}", formatBytes(largestArray),
                        formatBytes(bytes));
        bytes_ = Image::zeros({{static_cast<int>(bytes), 1}, SampleType::UInt8});
    }

    void store(std::uint64_t index, double number)
    {
        type_.store(number,
                    &bytes_.bytes()[(index / type_.lanes * type_.storedLanes() + index % type_.lanes) * type_.bytes]);
    }

    const Image& bytes() const { return bytes_; }

private:
    NumberType type_;
    Image bytes_;
};

Image pack(const NumberType& type, const Value& value)
{
    if (const auto* name = std::get_if<FileName>(&value)) {
        return platform::whileReading(name->path, [&] {
            const platform::InputFile file(name->path);
            if (io::typeOfFile(file) != io::FileType::Npy)
                throw Error(ErrorKind::Usage, "a kernel's array must be a .npy file");
            Packer packer(type, io::countNpyNumbers(file));
            io::readNpyNumbers(file, [&](std::uint64_t index, double number) { packer.store(index, number); });
            return packer.bytes();
        });
    }
    const std::vector<double> numbers = numbersIn(value);
    Packer packer(type, numbers.size());
    for (std::size_t index = 0; index < numbers.size(); ++index)
        packer.store(index, numbers[index]);
    return packer.bytes();
}

std::uint64_t freshId()
{
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

} // namespace

Binding KernelArrayCache::fill(const KernelArgument& argument, const Value& value)
{
    const std::scoped_lock lock(mutex_);
    const auto* file = std::get_if<FileName>(&value);
    const std::string version = file ? platform::fileVersionOf(file->path) : "";
    auto cached = std::ranges::find_if(cache_, [&](const CacheEntry& any) {
        return any.value == value && any.type == argument.type && any.version == version;
    });
    if (cached == cache_.end()) {
        constexpr std::size_t maxCached = 12;
        cache_.push_front({value, argument.type, version, pack(argument.type, value), freshId()});
        cache_.resize(std::min(cache_.size(), maxCached));
        cached = cache_.begin();
    }
    return {argument.name, ArgumentRole::Array, {}, cached->bytes, argument.isWritable ? freshId() : cached->id};
}

std::vector<double> numbersIn(const Value& value)
{
    if (const auto* number = std::get_if<double>(&value))
        return {*number};
    if (const auto* matrix = std::get_if<Matrix>(&value))
        return matrix->values;
    throw Error(ErrorKind::Usage, "it must be a number, not \"{:.40}\"", formatValue(value));
}

} // namespace ocellus::sandbox
