#include "engine/io/label_file.h"

#include "engine/analysis/slice_objects.h"
#include "engine/base/text.h"
#include "engine/io/image_writer.h"

#include <set>

namespace ocellus::io {
namespace {

/// Copies the image's numbers to `labels`.
void copyLabels(const Image& image, std::span<std::uint32_t> labels, const std::string& path)
{
    if (image.shape().channels > 1)
        throw Error(ErrorKind::File, "\"{}\" has {} channels, and a label image has one", path, image.shape().channels);
    image.visit([&](const auto samples) {
        std::ranges::transform(samples, labels.begin(), [&](double value) {
            if (value < 0 || value > INT32_MAX || value != std::floor(value))
                throw Error(ErrorKind::File, "\"{}\" holds {}, and labels are whole numbers from 0", path, value);
            return static_cast<std::uint32_t>(value);
        });
    });
}

RankedLabels ranked(Image image)
{
    const std::span labels = image.samples<std::uint32_t>();
    std::set<std::int32_t> distinct;
    std::unique_copy(labels.begin(), labels.end(), std::inserter(distinct, distinct.end()));
    distinct.erase(0);
    const std::vector numbers(distinct.begin(), distinct.end());
    for (std::uint32_t& label : labels) {
        if (label > 0)
            label = std::ranges::upper_bound(numbers, static_cast<std::int32_t>(label)) - numbers.begin();
    }
    return {image, numbers};
}

void paintChord(Image& image, const Chord& chord, const ScaleOffset& toFrame, std::int32_t label)
{
    // The first pixel of the frame whose centre lies beyond the start of that pixel of the mask.
    const auto firstPixel = [&toFrame](int pixel, double offset, int limit) {
        return std::clamp(static_cast<int>(std::ceil(toFrame.scale * (pixel - 0.5) + offset)), 0, limit);
    };
    const auto [width, height] = image.shape().size();
    for (int y = firstPixel(chord.y, toFrame.y, height); y < firstPixel(chord.y + 1, toFrame.y, height); ++y) {
        const auto row = image.samples<std::uint32_t>().subspan(static_cast<std::size_t>(y) * width).begin();
        std::fill(row + firstPixel(chord.left, toFrame.x, width), row + firstPixel(chord.right, toFrame.x, width),
                  label);
    }
}

class LabelWriter : public Writer {
public:
    explicit LabelWriter(std::unique_ptr<Writer> images) : images_(std::move(images)) {}

    void write(const FrameResult& result) override
    {
        const Table table = *slices_.withVolumeRows(result).detections.find(ShapeKind::Particle);
        const int slice = table.schema().isVolumetric() ? result.slice.value_or(0) : 0;
        images_->write({.frame = result.frame, .image = labelImageOf(table, result.frame.image.shape().size(), slice)});
    }

    std::unique_ptr<platform::StagedFile> close() override { return images_->close(); }

private:
    std::unique_ptr<Writer> images_;
    analysis::SliceObjects slices_;
};

} // namespace

LabelFile::LabelFile(const std::string& pattern, const Frame& frame)
    : path_(replaced(pattern, "{name}", shortNameOf(frame.source))),
      index_(path_ == pattern ? frame.index : frame.origin.page)
{
}

RankedLabels LabelFile::readFrame() const
{
    Inputs file(std::span(&path_, 1));
    if (file.frameCount() > 1 && index_ >= file.frameCount())
        throw Error(ErrorKind::File, "\"{}\" has {} images, so none for frame {}", path_, file.frameCount(), index_);
    const Image stored = file.read(file.frameCount() > 1 ? index_ : 0, allocateOnHeap).image;
    Image image({stored.shape().width, stored.shape().height}, SampleType::UInt32);
    copyLabels(stored, image.samples<std::uint32_t>(), path_);
    return ranked(image);
}

RankedLabels LabelFile::readVolume() const
{
    Inputs file(std::span(&path_, 1));
    const Shape shape = file.read(0, allocateOnHeap).image.shape();
    if (shape.pixels() * file.frameCount() > maxPixels)
        throw Error(ErrorKind::File, "\"{}\" has more than {} voxels", path_, maxPixels);
    Image image({static_cast<int>(shape.pixels()), file.frameCount()}, SampleType::UInt32);
    for (int z = 0; z < file.frameCount(); ++z) {
        const Image stored = file.read(z, allocateOnHeap).image;
        if (stored.shape() != shape)
            throw Error(ErrorKind::File, "the images in \"{}\" differ in size", path_);
        copyLabels(stored, image.samples<std::uint32_t>().subspan(z * shape.pixels()), path_);
    }
    return ranked(image);
}

Image labelImageOf(const Table& table, Size frame, int slice)
{
    Image image({frame.width, frame.height}, SampleType::UInt32);
    std::ranges::fill(image.samples<std::uint32_t>(), 0);
    for (std::size_t row = 0; const Mask& mask : table.masks()) {
        const auto label = static_cast<std::int32_t>(table.number(Role::Id, row++).value_or(0));
        for (const Run run : mask.runsIn(slice))
            paintChord(image, mask.chordOf(run), mask.mapping(), label);
    }
    return image;
}

std::unique_ptr<Writer> openLabelWriter(const std::string& path, int frameCount)
{
    return std::make_unique<LabelWriter>(openImageWriter(path, ImagePurpose::Analysis, {frameCount}));
}

} // namespace ocellus::io
