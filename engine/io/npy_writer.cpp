#include "engine/io/picture_writer.h"

#include <bit>

namespace ocellus {
namespace {

class NpyWriter : public Writer {
public:
    explicit NpyWriter(const std::string& path) : Writer(path) { file().append(header()); }

    void write(const FrameResult& result) override
    {
        if (frames_++ > 0 && result.picture.shape() != shape_)
            throw needsSeveralFiles(file().path(), "frames of different sizes");
        shape_ = result.picture.shape();
        file().append(result.picture.as(SampleType::Float32).bytes());
    }

private:
    void finish() override { file().overwriteStart(header()); }

    /// Always of one length, so that it can be written again once the frames are counted.
    std::string header() const
    {
        constexpr std::size_t length = 128;
        const std::string start = fmt::format("\x93NUMPY{:c}{:c}{:c}{:c}", 1, 0, length - 10, 0);
        const std::string text = fmt::format(
            "{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}{}, {}{}), }}",
            std::endian::native == std::endian::little ? '<' : '>', frames_ > 1 ? fmt::format("{}, ", frames_) : "",
            shape_.height, shape_.width, shape_.channels > 1 ? fmt::format(", {}", shape_.channels) : "");
        return start + text + std::string(length - start.size() - text.size() - 1, ' ') + "\n";
    }

    Shape shape_;
    int frames_ = 0;
};

} // namespace

std::unique_ptr<Writer> openNpyWriter(const std::string& path)
{
    return std::make_unique<NpyWriter>(path);
}

} // namespace ocellus
