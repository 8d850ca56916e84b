#include "engine/api/array_source.h"

#include "engine/base/error.h"
#include "engine/io/images/array_layout.h"

namespace ocellus::api {
namespace {

std::vector<io::ArrayAxis> axesOf(const Array& array)
{
    if (!array.strides.empty() && array.strides.size() != array.shape.size())
        throw base::Error(ErrorKind::Usage, "it has {} axes and {} strides", array.shape.size(), array.strides.size());
    std::vector<io::ArrayAxis> axes(array.shape.size());
    std::size_t inner = 1;
    for (std::size_t i = axes.size(); i-- > 0; inner *= array.shape[i])
        axes[i] = {array.shape[i], array.strides.empty() ? static_cast<std::int64_t>(inner) : array.strides[i]};
    return axes;
}

std::optional<PixelSize> checkedPixelSize(const std::optional<VoxelSize>& size)
{
    if (!size)
        return std::nullopt;
    for (const double side : {size->x, size->y, size->z.value_or(1)}) {
        if (!std::isfinite(side) || side <= 0)
            throw base::Error(ErrorKind::Usage, "a voxel's size must be above 0, not {}", side);
    }
    return PixelSize{size->x, size->y, size->z};
}

class ArrayPages : public FrameSource {
public:
    ArrayPages(const Array& array, const io::ArrayLayout& layout, std::optional<PixelSize> pixelSize)
        : data_(array.data), type_(static_cast<SampleType>(array.type)), layout_(layout), pixelSize_(pixelSize)
    {
    }

    int frameCount() const override { return layout_.pageCount; }

    std::optional<Frame> ready(int index) const override
    {
        if (!layout_.hasContiguousPages())
            return std::nullopt;
        const auto share = [&](std::size_t /*bytes*/) { return startOf(index); };
        return Frame{.image = Image(layout_.shape, type_, share), .pixelSize = pixelSize_};
    }

    Frame read(int index, const Allocator& allocate) override
    {
        if (std::optional<Frame> frame = ready(index))
            return std::move(*frame);
        Image image(layout_.shape, type_, allocate);
        withSampleType(type_, [&]<typename Sample>(Sample) {
            gather(reinterpret_cast<const Sample*>(startOf(index).get()), image.samples<Sample>().data());
        });
        return {.image = image, .pixelSize = pixelSize_};
    }

private:
    Memory startOf(int page) const
    {
        const std::shared_ptr<const void> data(data_);
        // The engine never writes to a frame's own image.
        auto* first = static_cast<std::byte*>(const_cast<void*>(data.get()));
        return {data, first + layout_.offsetOf(page) * static_cast<std::int64_t>(bytesPerSample(type_))};
    }

    template <typename Sample>
    void gather(const Sample* page, Sample* to) const
    {
        const auto [width, height, channels] = layout_.shape;
        const std::int64_t across = layout_.columns.stride;
        for (int y = 0; y < height; ++y, to += width * channels) {
            for (int channel = 0; channel < channels; ++channel) {
                const Sample* from = page + y * layout_.rows.stride + channel * layout_.channels.stride;
                for (int x = 0; x < width; ++x)
                    to[x * channels + channel] = from[x * across];
            }
        }
    }

    std::weak_ptr<const void> data_; ///< Weak, since the executor's caches may keep a source after its run
    SampleType type_;
    io::ArrayLayout layout_;
    std::optional<PixelSize> pixelSize_;
};

} // namespace

std::shared_ptr<io::Inputs> openArray(const Array& array, const PlaneSelection& planes,
                                      const std::optional<VoxelSize>& voxelSize)
{
    try {
        const io::ArrayLayout layout(axesOf(array), planes);
        if (!array.data || array.data.use_count() == 0)
            throw base::Error(ErrorKind::Usage, "it owns no data");
        io::OpenedFile file = layout.asFile(std::make_shared<ArrayPages>(array, layout, checkedPixelSize(voxelSize)));
        file.isCalibrated = voxelSize.has_value();
        return std::make_shared<io::Inputs>(Input{"array", planes}, file);
    } catch (const base::Error& error) {
        throw base::Error(ErrorKind::Usage, "Cannot read the array: {}", error.what());
    }
}

} // namespace ocellus::api
