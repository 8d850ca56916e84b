#include "engine/base/text.h"
#include "engine/data/opencv_view.h"
#include "engine/io/compression.h"
#include "engine/io/image_writer.h"
#include "engine/io/stated_values.h"
#include "engine/io/written_axes.h"
#include "engine/io/zarr/zarr_json.h"
#include "engine/io/zarr/zarr_reader.h"

#include <opencv2/imgproc.hpp>

#include <bit>
#include <filesystem>
#include <fstream>

namespace ocellus::io {
namespace {

constexpr int zarrChunkSide = 1024;

/// Replacing a folder deletes all that is in it, so only a Zarr may be replaced.
std::unique_ptr<platform::StagedFile> stageZarr(const std::string& path)
{
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored) && !isZarr(path) && !std::filesystem::is_empty(path, ignored))
        throw Error(ErrorKind::File, "Cannot write \"{}\": it is a folder, and not a Zarr", path);
    return std::make_unique<platform::StagedFile>(path, platform::StagedFile::Kind::Folder);
}

/// The means of 2×2 blocks. An odd last row or column is repeated.
Image halved(const Image& plane)
{
    const bool needsDoubles = plane.type() == SampleType::Int32 || plane.type() == SampleType::UInt32;
    const Image source = needsDoubles ? plane.as(SampleType::Float64) : plane;
    const auto [width, height, channels] = plane.shape();
    cv::Mat even;
    cv::copyMakeBorder(asMat(source), even, 0, height % 2, 0, width % 2, cv::BORDER_REPLICATE);
    const Image half({even.cols / 2, even.rows / 2}, source.type());
    cv::resize(even, asMat(half), even.size() / 2, 0, 0, cv::INTER_AREA);
    return half.as(plane.type());
}

/// NumPy's code, as in "<u2".
std::string zarrTypeCode(SampleType type)
{
    const char order = std::endian::native == std::endian::little ? '<' : '>';
    return fmt::format("{}{}{}", bytesPerSample(type) == 1 ? '|' : order, nameOf(type).front(), bytesPerSample(type));
}

/// Writes OME-Zarr 0.4, which is on Zarr version 2, with the axes t, c, z, y and x. Each further resolution is half as
/// large, until a plane fits in one chunk.
class ZarrWriter : public Writer {
public:
    explicit ZarrWriter(const std::string& path) : Writer(stageZarr(path)), root_(file().stagingPath()) {}

    void write(const FrameResult& result) override
    {
        if (axes_.frames() == 0)
            start(result);
        if (result.image.format() != format_)
            throw needsSeveralFiles(file().path(), "frames of different sizes or types");
        if (result.imagePixelSize() != pixelSize_)
            throw needsSeveralFiles(file().path(), "frames with different pixel sizes");
        for (int channel = 0; channel < format_.shape.channels; ++channel) {
            Image plane = result.image.channel(channel);
            widenRange(plane, ranges_[channel]);
            for (std::size_t level = 0; level < sizes_.size(); ++level) {
                plane = level > 0 ? halved(plane) : plane;
                writeChunks(plane, pendingFolder(level, axes_.frames(), channel));
            }
        }
        axes_.add(result.frame);
    }

private:
    using Range = std::pair<double, double>;

    void start(const FrameResult& first)
    {
        format_ = first.image.format();
        pixelSize_ = first.imagePixelSize();
        rate_ = first.frame.rate;
        const int count = format_.shape.channels;
        if (count == 3 && (first.frame.image.empty() || first.frame.isColour()))
            channels_ = {componentOf({}, 0), componentOf({}, 1), componentOf({}, 2)};
        else if (first.frame.series && std::ssize(first.frame.series->channels) == count)
            channels_ = first.frame.series->channels;
        channels_.resize(count);
        ranges_.assign(count, {INFINITY, -INFINITY});
        sizes_ = {format_.shape.size()};
        while (std::max(sizes_.back().width, sizes_.back().height) > zarrChunkSide)
            sizes_.push_back({ceilDiv(sizes_.back().width, 2), ceilDiv(sizes_.back().height, 2)});
    }

    static void widenRange(const Image& plane, Range& range)
    {
        plane.visit([&](auto values) {
            for (const double value : values) {
                if (std::isfinite(value))
                    range = {std::min(range.first, value), std::max(range.second, value)};
            }
        });
    }

    /// Where a plane's chunks lie until finish() knows its slice and time point.
    std::filesystem::path pendingFolder(std::size_t level, int frame, int channel) const
    {
        return root_ / fmt::format("pending/{}-{}-{}", level, frame, channel);
    }

    void writeChunks(const Image& plane, const std::filesystem::path& folder) const
    {
        const auto [width, height, channels] = plane.shape();
        Image chunk({std::min(width, zarrChunkSide), std::min(height, zarrChunkSide)}, plane.type());
        for (int top = 0; top < height; top += zarrChunkSide) {
            for (int left = 0; left < width; left += zarrChunkSide) {
                const cv::Rect area = cv::Rect(left, top, zarrChunkSide, zarrChunkSide) & cv::Rect(0, 0, width, height);
                std::ranges::fill(chunk.bytes(), std::byte());
                asMat(plane)(area).copyTo(asMat(chunk)(area - area.tl()));
                save(folder / fmt::format("{}/{}", top / zarrChunkSide, left / zarrChunkSide),
                     compressWithBlosc({reinterpret_cast<const char*>(chunk.bytes().data()), chunk.bytes().size()},
                                       bytesPerSample(plane.type())));
            }
        }
    }

    void check(const std::error_code& error) const
    {
        if (error)
            throw file().failure(error.message());
    }

    void makeFolderFor(const std::filesystem::path& path) const
    {
        std::error_code error;
        std::filesystem::create_directories(path.parent_path(), error);
        check(error);
    }

    void save(const std::filesystem::path& path, std::string_view bytes) const
    {
        makeFolderFor(path);
        std::ofstream stream(path, std::ios::binary);
        stream << bytes;
        stream.close();
        if (!stream)
            throw file().failure(errnoMessage());
    }

    void saveJson(const std::filesystem::path& path, const ZarrJson& json) const
    {
        save(path, json.dump(2, ' ', false, ZarrJson::error_handler_t::replace) + '\n');
    }

    void finish() override
    {
        const int slices = axes_.slices();
        std::error_code error;
        for (std::size_t level = 0; level < sizes_.size(); ++level) {
            for (int plane = 0; plane < axes_.frames() * format_.shape.channels; ++plane) {
                const auto [frame, channel] = std::div(plane, format_.shape.channels);
                const auto folder = root_ / fmt::format("{}/{}/{}/{}", level, frame / slices, channel, frame % slices);
                makeFolderFor(folder);
                std::filesystem::rename(pendingFolder(level, frame, channel), folder, error);
                check(error);
            }
            saveJson(root_ / std::to_string(level) / ".zarray", describeArray(sizes_[level], slices));
        }
        std::filesystem::remove(root_ / "pending", error);
        saveJson(root_ / ".zgroup", {{"zarr_format", 2}});
        saveJson(root_ / ".zattrs",
                 {{"multiscales", ZarrJson::array({describeScales()})}, {"omero", describeChannels()}});
    }

    ZarrJson describeArray(Size size, int slices) const
    {
        return {{"zarr_format", 2},
                {"shape", {axes_.frames() / slices, format_.shape.channels, slices, size.height, size.width}},
                {"chunks", {1, 1, 1, std::min(size.height, zarrChunkSide), std::min(size.width, zarrChunkSide)}},
                {"dtype", zarrTypeCode(format_.type)},
                {"compressor", {{"id", "blosc"}, {"cname", "lz4"}, {"clevel", 5}, {"shuffle", 1}, {"blocksize", 0}}},
                {"fill_value", 0},
                {"order", "C"},
                {"filters", nullptr},
                {"dimension_separator", "/"}};
    }

    ZarrJson describeScales() const
    {
        const auto axis = [](const char* name, const char* type, const char* unit, bool isKnown) {
            ZarrJson json{{"name", name}, {"type", type}};
            if (isKnown)
                json["unit"] = unit;
            return json;
        };
        // Slices that could not be told from time points are not a frame interval apart.
        const bool isTimed = rate_ && (!axes_.series() || axes_.series()->slices == axes_.slices());
        const PixelSize size = pixelSize_.value_or(PixelSize());
        ZarrJson datasets;
        for (std::size_t level = 0; level < sizes_.size(); ++level) {
            const double factor = 1U << level;
            ZarrJson steps = ZarrJson::array(
                {{{"type", "scale"},
                  {"scale", {isTimed ? 1 / *rate_ : 1, 1.0, size.z.value_or(1), size.y * factor, size.x * factor}}}});
            // Coordinates are those of the pixels' centres.
            if (const double shift = (factor - 1) / 2; level > 0)
                steps.push_back({{"type", "translation"}, {"translation", {0, 0, 0, size.y * shift, size.x * shift}}});
            datasets.push_back({{"path", std::to_string(level)}, {"coordinateTransformations", steps}});
        }
        return {{"version", "0.4"},
                {"name", axes_.series() ? axes_.series()->name : ""},
                {"type", "mean"},
                {"axes",
                 {axis("t", "time", "second", isTimed), axis("c", "channel", "", false),
                  axis("z", "space", "micrometer", size.z.has_value()),
                  axis("y", "space", "micrometer", pixelSize_.has_value()),
                  axis("x", "space", "micrometer", pixelSize_.has_value())}},
                {"datasets", datasets}};
    }

    ZarrJson describeChannels() const
    {
        constexpr std::array usualColours{0x00FF00U, 0xFF00FFU, 0x00FFFFU, 0xFFFF00U, 0xFF0000U, 0x0000FFU};
        ZarrJson list = ZarrJson::array();
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            const std::uint32_t unstated = channels_.size() == 1 ? 0xFFFFFF : usualColours.at(i % usualColours.size());
            const auto [min, max] = ranges_[i].first <= ranges_[i].second ? ranges_[i] : Range(0, 1);
            list.push_back({{"label", channels_[i].name},
                            {"color", fmt::format("{:06X}", channels_[i].colour.value_or(unstated))},
                            {"active", true},
                            {"window", {{"min", min}, {"max", max}, {"start", min}, {"end", max}}}});
        }
        return {{"version", "0.4"}, {"channels", list}};
    }

    std::filesystem::path root_;
    WrittenAxes axes_;
    PixelFormat format_;
    std::optional<PixelSize> pixelSize_;
    std::optional<double> rate_;
    std::vector<Channel> channels_;
    std::vector<Range> ranges_; ///< Of each channel's finite values
    std::vector<Size> sizes_;   ///< Of each resolution
};

} // namespace

std::unique_ptr<Writer> openZarrWriter(const std::string& path)
{
    return std::make_unique<ZarrWriter>(path);
}

} // namespace ocellus::io
