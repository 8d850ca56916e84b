#include "engine/io/nd2/nd2_reader.h"

#include "engine/io/compression.h"
#include "engine/io/nd2/nd2_chunks.h"
#include "engine/io/nd2/nd2_experiment.h"
#include "engine/io/plane_grid.h"
#include "engine/io/raw_samples.h"
#include "engine/io/stated_values.h"

#include <algorithm>
#include <cstring>

namespace ocellus::io {
namespace {

SampleType nd2SampleType(const Nd2Value& attributes)
{
    constexpr int integerPixels = 1;
    switch (const int bits = attributes["uiBpcInMemory"].count()) {
    case 8:
        return SampleType::UInt8;
    case 16:
        return SampleType::UInt16;
    case 32:
        return attributes["ePixelType"].count() == integerPixels ? SampleType::UInt32 : SampleType::Float32;
    default:
        throw unsupportedNd2(fmt::format("{}-bit samples", bits));
    }
}

/// How each frame is stored: a time stamp, and then rows with all channels interleaved.
struct Nd2Layout {
    explicit Nd2Layout(const Nd2Value& attributes)
        : format{checkedShape(attributes["uiWidth"].count(), attributes["uiHeight"].count(),
                              std::max(attributes["uiComp"].count(), 1)),
                 nd2SampleType(attributes)},
          rowBytes(format.pixelBytes() * format.shape.width), stride(attributes["uiWidthBytes"].count())
    {
        constexpr double lossless = 0;
        constexpr double lossy = 1;
        const double compression = attributes["eCompression"].number(-1);
        if (compression == lossy)
            throw unsupportedNd2("lossy compression");
        isCompressed = compression == lossless;
        constexpr std::size_t maxPadding = 4096;
        if (stride < rowBytes || stride > rowBytes + maxPadding)
            throw Error(ErrorKind::File, "its ND2 attributes are damaged: a row of {} bytes is stored in {}", rowBytes,
                        stride);
    }

    PixelFormat format;
    std::size_t rowBytes, stride;
    bool isCompressed = false;
};

/// The channels of a frame. A colour camera's channel has three components, stored as BGR.
struct Nd2Channels {
    std::vector<Channel> channels;
    std::vector<Optics> optics;
    std::vector<int> components; ///< The stored component of each
    bool isColour = false;
};

/// The peak of the dye's emission, or else the middle of the filter's band.
std::optional<double> nd2Wavelength(const Nd2Value& plane)
{
    const auto wavelengthOf = [](const Nd2Value& point) {
        return point["dWavelength"].number(point["uiWavelength"].number());
    };
    if (const auto& dye = plane["pFluorescentProbe"]["m_EmissionSpectrum"]["pPoint"].children; !dye.empty()) {
        return ifPositive(wavelengthOf(
            *std::ranges::max_element(dye, {}, [](const Nd2Value& point) { return point["dTValue"].number(); })));
    }
    for (const Nd2Value& filter : plane["pFilterPath"]["m_pFilter"].children) {
        if (const auto& band = filter["m_EmissionSpectrum"]["pPoint"].children; !band.empty() && band.size() <= 2)
            return ifPositive((wavelengthOf(band.front()) + wavelengthOf(band.back())) / 2);
    }
    return std::nullopt;
}

Channel nd2ChannelOf(const Nd2Value& plane)
{
    Channel channel{plane["sDescription"].text};
    if (const double stated = plane["uiColor"].number(); stated > 0 && stated <= UINT32_MAX) {
        const auto abgr = static_cast<std::uint32_t>(stated);
        channel.colour = (abgr & 0xFFU) << 16U | (abgr & 0xFF00U) | (abgr >> 16U & 0xFFU);
    }
    return channel;
}

Nd2Channels nd2ChannelsOf(const Nd2Value& picture, int components)
{
    constexpr unsigned confocalModalities = 0x1E00; // Laser scanning, spinning disk, and the two swept fields
    const Nd2Value& all = picture["sPicturePlanes"];
    const Nd2Value& planes = all["sPlaneNew"].children.empty() ? all["sPlane"] : all["sPlaneNew"];
    Nd2Channels found;
    for (std::size_t i = 0; i < planes.children.size() && std::ssize(found.components) < components; ++i) {
        const Nd2Value& named = planes[fmt::format("a{}", i)];
        const Nd2Value& plane = named.children.empty() ? planes.children[i] : named;
        const double mask = plane["uiModalityMask"].number();
        const auto modalities = static_cast<std::uint64_t>(mask > 0 && mask < 0x1p63 ? mask : 0);
        const Optics optics{ifPositive(picture["dObjectiveNA"].number()), nd2Wavelength(plane),
                            ifPositive(picture["dRefractIndex1"].number()), (modalities & confocalModalities) != 0};
        const auto first = static_cast<int>(found.components.size());
        const int count = plane["uiCompCount"].count() == 3 && first + 3 <= components ? 3 : 1;
        for (int part = 0; part < count; ++part) {
            found.channels.push_back(count == 3 ? componentOf(nd2ChannelOf(plane), part) : nd2ChannelOf(plane));
            found.optics.push_back(optics);
            found.components.push_back(first + count - 1 - part);
        }
        found.isColour = count == 3 && components == 3;
    }
    while (std::ssize(found.components) < components)
        found.components.push_back(static_cast<int>(found.components.size()));
    return found;
}

std::optional<PixelSize> nd2PixelSize(const Nd2Value& picture, const Nd2Experiment& experiment)
{
    constexpr int timeAxis = 2; // Of a kymograph
    const std::optional<double> size = ifPositive(picture["dCalibration"].number());
    if (!size || picture["bCalibrated"].number(1) == 0 || picture["ePictureXAxis"].count() == timeAxis ||
        picture["ePictureYAxis"].count() == timeAxis)
        return std::nullopt;
    return PixelSize{*size, *size, experiment.stepAlong(Nd2Loop::Axis::Slice)};
}

/// A page for each sequence number, and a blank one after the last.
class Nd2Pages : public FrameSource {
public:
    Nd2Pages(std::string path, std::map<int, std::uint64_t> frames, const Nd2Layout& layout,
             std::vector<int> components, const std::optional<PixelSize>& pixelSize)
        : path_(std::move(path)), frames_(std::move(frames)), layout_(layout), components_(std::move(components)),
          pixelSize_(pixelSize)
    {
    }

    int frameCount() const override { return frames_.rbegin()->first + 2; }

    Frame read(int index, const Allocator& allocate) override
    {
        Image image(layout_.format.shape, layout_.format.type, allocate);
        if (const auto frame = frames_.find(index); frame != frames_.end())
            readRows(frame->second, image.bytes());
        else
            std::ranges::fill(image.bytes(), std::byte());
        return {.image = std::ranges::is_sorted(components_) ? image : withChannels(image, components_, allocate),
                .pixelSize = pixelSize_};
    }

private:
    void readRows(std::uint64_t position, std::span<std::byte> into) const
    {
        const platform::InputFile file(path_);
        ByteRange data = nd2DataAt(file, position);
        requireBytes(sizeof(double), data.size);
        data = {data.offset + sizeof(double), data.size - sizeof(double)};
        if (!layout_.isCompressed && layout_.stride == layout_.rowBytes) {
            requireBytes(into.size(), data.size);
            file.read(data.offset, into);
            return;
        }
        const std::size_t height = layout_.format.shape.height;
        const std::size_t size = layout_.stride * height;
        const std::string rows = layout_.isCompressed ? decompress(Compression::Deflate, readRange(file, data), size)
                                                      : readRange(file, {data.offset, std::min(data.size, size)});
        // The size shows whether compressed rows have their padding.
        const std::size_t stride =
            layout_.isCompressed && rows.size() == into.size() ? layout_.rowBytes : layout_.stride;
        requireBytes(stride * (height - 1) + layout_.rowBytes, rows.size());
        for (std::size_t row = 0; row < height; ++row)
            std::memcpy(&into[row * layout_.rowBytes], &rows[row * stride], layout_.rowBytes);
    }

    std::string path_;
    std::map<int, std::uint64_t> frames_;
    Nd2Layout layout_;
    std::vector<int> components_;
    std::optional<PixelSize> pixelSize_;
};

/// `stamps` has each frame's time in milliseconds. A time point's is that of its first frame.
void setNd2Times(StoredSeries& series, const PlaneGrid& grid, std::string_view stamps, std::optional<double> period)
{
    std::vector<double> recorded;
    std::vector<double> planned;
    for (int time = 0; time < grid.planes.times; ++time) {
        const std::size_t frame =
            std::ranges::min(std::span(grid.planes.pages).subspan(grid.planes.indexOf(0, 0, time), grid.planes.slices));
        if (frame < stamps.size() / sizeof(double))
            recorded.push_back(doubleAt(stamps, frame * sizeof(double)) / 1000);
        planned.push_back(static_cast<double>(grid.times[time]) * period.value_or(0));
    }
    if (!series.setTimes(recorded))
        series.setTimes(planned);
}

} // namespace

OpenedFile openNd2(const std::string& path)
{
    const platform::InputFile file(path);
    Nd2ChunkMap chunks(file);
    const Nd2Value attributes = Nd2Value::parse(chunks.read(file, {"ImageAttributesLV", "ImageAttributes"}));
    if (const int count = attributes["uiSequenceCount"].count(); count > 0)
        chunks.frames.erase(chunks.frames.lower_bound(count), chunks.frames.end());
    if (chunks.frames.empty() || attributes.children.empty())
        throw Error(ErrorKind::File, "this ND2 file holds no image");
    const Nd2Layout layout(attributes);
    const Nd2Value picture = Nd2Value::parse(chunks.read(file, {"ImageMetadataSeqLV|0", "ImageMetadataSeq|0"}));
    const Nd2Experiment experiment(Nd2Value::parse(chunks.read(file, {"ImageMetadataLV", "ImageMetadata"})));
    const std::string stamps = chunks.read(file, {"CustomData|AcqTimesCache"});
    const Nd2Channels channels = nd2ChannelsOf(picture, layout.format.shape.channels);
    const std::optional<PixelSize> pixelSize = nd2PixelSize(picture, experiment);

    std::map<std::int64_t, std::vector<PlacedPage>> bySeries;
    for (const auto& [frame, position] : chunks.frames) {
        const Nd2Experiment::Position at = experiment.positionOf(frame);
        bySeries[at.series].push_back({0, at.slice, at.time, frame});
    }
    OpenedFile opened{
        .pages = std::make_shared<Nd2Pages>(path, std::move(chunks.frames), layout, channels.components, pixelSize),
        .isCalibrated = pixelSize.has_value(),
        .channelsPerPage = channels.isColour ? 1 : layout.format.shape.channels};
    PlaneCounter counter;
    for (const auto& [number, pages] : bySeries) {
        const PlaneGrid grid(pages, opened.pages->frameCount() - 1, counter);
        StoredSeries& series = opened.series.emplace_back(
            StoredSeries{.planes = grid.planes, .channels = channels.channels, .acquisition = {channels.optics}});
        if (const Nd2Point* point = experiment.positionOf(pages.front().page).point) {
            series.name = point->name;
            series.acquisition.stagePosition = point->position;
        } else if (picture["dXPos"].number() != 0 || picture["dYPos"].number() != 0) {
            series.acquisition.stagePosition = {picture["dXPos"].number(), picture["dYPos"].number()};
        }
        setNd2Times(series, grid, stamps, experiment.stepAlong(Nd2Loop::Axis::Time));
    }
    return opened;
}

} // namespace ocellus::io
