#include "engine/io/images/npy_writer.h"

#include "engine/io/image_writer.h"

#include <bit>
#include <fmt/ranges.h>

namespace ocellus::io {
namespace {

/// The header has a fixed length, so that it can be rewritten once the frames are counted.
std::string headerOf(std::string_view type, const std::vector<std::size_t>& shape)
{
    constexpr std::size_t length = 128;
    const std::string start = fmt::format("\x93NUMPY{:c}{:c}{:c}{:c}", 1, 0, length - 10, 0);
    const std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                         std::endian::native == std::endian::little ? '<' : '>', type,
                                         fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    return start + text + std::string(length - start.size() - text.size() - 1, ' ') + "\n";
}

void save(const std::string& path, const std::string& header, std::span<const std::byte> bytes)
{
    platform::StagedFile file(path);
    file.append(header);
    file.append(bytes);
    file.commit();
}

class NpyWriter : public Writer {
public:
    explicit NpyWriter(const std::string& path) : Writer(path) { file().append(header()); }

    void write(const FrameResult& result) override
    {
        if (frames_++ > 0 && result.image.shape() != shape_)
            throw needsSeveralFiles(file().path(), "frames of different sizes");
        shape_ = result.image.shape();
        // Float would lose digits of the wider types.
        const bool isWide =
            result.image.type() != SampleType::Float32 && bytesPerSample(result.image.type()) >= sizeof(float);
        const SampleType type = isWide ? result.image.type() : SampleType::Float32;
        if (frames_ > 1 && type != type_ && type_ != SampleType::Float64)
            throw needsSeveralFiles(file().path(), "frames of different types");
        type_ = frames_ > 1 ? type_ : type;
        file().append(result.image.as(type_).bytes());
    }

private:
    void finish() override { file().overwrite(0, header()); }

    std::string header() const
    {
        std::vector<std::size_t> axes;
        if (frames_ > 1)
            axes.push_back(frames_);
        axes.push_back(shape_.height);
        axes.push_back(shape_.width);
        if (shape_.channels > 1)
            axes.push_back(shape_.channels);
        return headerOf(fmt::format("{}{}", nameOf(type_).front(), bytesPerSample(type_)), axes);
    }

    Shape shape_;
    SampleType type_ = SampleType::Float32;
    int frames_ = 0;
};

} // namespace

void saveNpy(const std::string& path, std::span<const float> numbers, const std::vector<std::size_t>& shape)
{
    save(path, headerOf("f4", shape), std::as_bytes(numbers));
}

void saveNpy(const std::string& path, std::span<const std::int32_t> numbers, const std::vector<std::size_t>& shape)
{
    save(path, headerOf("i4", shape), std::as_bytes(numbers));
}

std::unique_ptr<Writer> openNpyWriter(const std::string& path)
{
    return std::make_unique<NpyWriter>(path);
}

} // namespace ocellus::io
