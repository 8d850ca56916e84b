#include "engine/io/czi/czi_reader.h"

#include "engine/data/opencv_view.h"
#include "engine/io/czi/czi_metadata.h"
#include "engine/io/czi/czi_tile.h"
#include "engine/io/decoder_pool.h"
#include "engine/io/plane_grid.h"
#include "engine/io/stated_values.h"

#include <algorithm>
#include <set>

namespace ocellus::io {
namespace {

using CziTiles = std::vector<CziTile>;

/// The rectangle around some tiles, in stored pixels.
struct CziBounds {
    explicit CziBounds(std::span<const CziTile> tiles)
    {
        cv::Rect2d all;
        for (const CziTile& tile : tiles)
            all |= cv::Rect2d(cornerOf(tile), cv::Size2d(tile.x.stored, tile.y.stored));
        corner = all.tl();
        size = all.size();
    }

    static cv::Point2d cornerOf(const CziTile& tile)
    {
        return {std::round(tile.x.start * tile.x.zoom()), std::round(tile.y.start * tile.y.zoom())};
    }

    bool fitsInFrame() const { return std::max(size.width, size.height) <= maxSide && size.area() <= maxPixels; }

    cv::Point2d corner;
    cv::Size2d size;
};

/// One channel of one slice and time point.
struct CziPage {
    PixelFormat format;
    cv::Point2d corner;
    std::optional<PixelSize> pixelSize;
    std::optional<int> component; ///< Set if it takes only red, green or blue from its tiles
    CziTiles tiles;               ///< In drawing order
};

class CziPages : public FrameSource {
public:
    explicit CziPages(std::string path) : path_(std::move(path)) {}

    int add(CziPage page)
    {
        pages_.push_back(std::move(page));
        return frameCount() - 1;
    }

    int frameCount() const override { return static_cast<int>(pages_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        const CziPage& page = pages_.at(index);
        const platform::InputFile file(path_);
        const Image image = Image::zeros(page.format, allocate);
        for (const CziTile& tile : page.tiles) {
            Image part = readCziTile(file, tile, *decoders_);
            part = (page.component ? part.channel(*page.component) : part).as(page.format.type);
            const cv::Rect area(CziBounds::cornerOf(tile) - page.corner, asMat(part).size());
            asMat(part).copyTo(asMat(image)(area));
        }
        return {.image = image, .pixelSize = page.pixelSize};
    }

private:
    std::string path_;
    std::vector<CziPage> pages_;
    std::shared_ptr<DecoderPool> decoders_ = DecoderPool::shared();
};

/// Groups the tiles by series, without the pyramid. A channel that is stored only at another resolution, as in
/// super-resolution or fast Airyscan data, gets a series of its own.
std::vector<CziTiles> groupCziTiles(const CziTiles& tiles)
{
    const auto isReduced = [](const CziTile& tile) { return tile.x.zoom() < 1 || tile.y.zoom() < 1; };
    std::set<std::int64_t> fullChannels;
    for (const CziTile& tile : tiles) {
        if (!isReduced(tile))
            fullChannels.insert(tile.channel);
    }
    std::map<std::tuple<decltype(CziTile::series), double, double>, CziTiles> bySeries;
    for (const CziTile& tile : tiles) {
        if (!isReduced(tile) || !fullChannels.contains(tile.channel))
            bySeries[{tile.series, -tile.x.zoom(), -tile.y.zoom()}].push_back(tile);
    }
    std::vector<CziTiles> groups;
    groups.reserve(bySeries.size());
    for (auto& [key, group] : bySeries)
        groups.push_back(std::move(group));
    return groups;
}

/// The format that holds every channel's values. It is RGB only if the tiles are of one colour channel.
PixelFormat commonCziFormat(const CziTiles& tiles, const CziBounds& bounds)
{
    std::set<SampleType> types;
    bool isColour = true;
    for (const CziTile& tile : tiles) {
        const PixelFormat format = cziFormatOf(tile);
        types.insert(format.type);
        isColour &= format.shape.channels == 3 && tile.channel == tiles.front().channel;
    }
    const bool mixesWideIntegers = types.size() > 1 && types.contains(SampleType::Int32);
    return {checkedShape(static_cast<std::uint64_t>(bounds.size.width), static_cast<std::uint64_t>(bounds.size.height),
                         isColour ? 3 : 1),
            mixesWideIntegers ? SampleType::Float64 : *types.rbegin()};
}

/// Turns groups of tiles into series.
class CziSeriesBuilder {
public:
    CziSeriesBuilder(const std::string& path, const CziContents& contents)
        : metadata_(CziMetadata::parse(contents.xml)), pages_(std::make_shared<CziPages>(path))
    {
        const auto [earliest, latest] = std::ranges::minmax(contents.tiles, {}, &CziTile::time);
        firstTime_ = earliest.time;
        const std::int64_t times = latest.time - earliest.time + 1;
        if (std::ssize(contents.timeStamps) == times && std::ssize(metadata_.timeOffsets) != times)
            metadata_.timeOffsets = contents.timeStamps;
    }

    /// A scene that is too large for one frame gives a series for each tile.
    void addScene(const CziTiles& tiles)
    {
        if (CziBounds(tiles).fitsInFrame()) {
            addSeries(tiles);
            return;
        }
        std::map<std::tuple<std::int64_t, std::int64_t, std::int64_t>, CziTiles> byPosition;
        for (const CziTile& tile : tiles)
            byPosition[{tile.mosaicIndex, tile.y.start, tile.x.start}].push_back(tile);
        for (const auto& [key, stack] : byPosition) {
            StoredSeries& series = addSeries(stack);
            const PixelSize size = metadata_.pixelSize.value_or(PixelSize());
            series.acquisition.stagePosition = {stack.front().x.start * size.x, stack.front().y.start * size.y};
        }
    }

    OpenedFile finish() { return {pages_, std::move(series_), metadata_.pixelSize.has_value()}; }

private:
    /// A channel's number in a PlaneGrid is its own times this, plus 1 to 3 for a colour's component.
    static constexpr int keysPerChannel = 4;

    StoredSeries& addSeries(const CziTiles& tiles)
    {
        const CziBounds bounds(tiles);
        const CziPage blank{commonCziFormat(tiles, bounds), bounds.corner, pixelSizeOf(tiles.front())};
        std::map<std::array<std::int64_t, 3>, CziPage> byPlane;
        for (const CziTile& tile : tiles) {
            const int components = cziFormatOf(tile).shape.channels / blank.format.shape.channels;
            for (int component = 0; component < components; ++component) {
                const std::int64_t key = tile.channel * keysPerChannel + (components > 1 ? component + 1 : 0);
                CziPage& page = byPlane.try_emplace({key, tile.slice, tile.time}, blank).first->second;
                page.component = components > 1 ? std::optional(component) : std::nullopt;
                page.tiles.push_back(tile);
            }
        }
        std::vector<PlacedPage> placed;
        for (auto& [at, page] : byPlane) {
            // As in ZEN, the tile with the higher index is on top.
            std::ranges::stable_sort(page.tiles, {}, &CziTile::mosaicIndex);
            placed.push_back({at[0], at[1], at[2], pages_->add(std::move(page))});
        }
        const PlaneGrid grid(placed, pages_->add(blank), counter_);

        StoredSeries& series = series_.emplace_back(StoredSeries{grid.planes});
        if (const auto scene = metadata_.scenes.find(tiles.front().series.front()); scene != metadata_.scenes.end()) {
            series.name = scene->second.name;
            series.acquisition.stagePosition = scene->second.stagePosition;
        }
        describeChannels(grid, series);
        describeTimes(grid, series);
        return series;
    }

    std::optional<PixelSize> pixelSizeOf(const CziTile& tile) const
    {
        // For an enlarged image, the file does not say which of the two resolutions its scaling refers to.
        if (!metadata_.pixelSize || tile.x.zoom() > 1 || tile.y.zoom() > 1)
            return std::nullopt;
        const auto& [x, y, z] = *metadata_.pixelSize;
        return PixelSize{x / tile.x.zoom(), y / tile.y.zoom(), z};
    }

    void describeChannels(const PlaneGrid& grid, StoredSeries& series) const
    {
        for (const std::int64_t key : grid.channels) {
            const std::int64_t number = key / keysPerChannel;
            const bool isStated = key >= 0 && number < std::ssize(metadata_.channels);
            const Channel channel = isStated ? metadata_.channels[number] : Channel();
            const auto part = static_cast<int>(key % keysPerChannel);
            series.channels.push_back(part > 0 ? componentOf(channel, part - 1) : channel);
            series.acquisition.optics.push_back(isStated ? metadata_.optics[number] : Optics());
        }
    }

    void describeTimes(const PlaneGrid& grid, StoredSeries& series) const
    {
        std::vector<double> planned;
        std::vector<double> recorded;
        for (const std::int64_t time : grid.times) {
            planned.push_back(static_cast<double>(time) * metadata_.frameInterval.value_or(0));
            if (time - firstTime_ < std::ssize(metadata_.timeOffsets))
                recorded.push_back(metadata_.timeOffsets[time - firstTime_]);
        }
        if (!series.setTimes(recorded))
            series.setTimes(planned);
    }

    CziMetadata metadata_;
    std::shared_ptr<CziPages> pages_;
    std::vector<StoredSeries> series_;
    PlaneCounter counter_;
    std::int64_t firstTime_ = 0;
};

} // namespace

OpenedFile openCzi(const std::string& path)
{
    const CziContents contents = readCziContents(platform::InputFile(path));
    CziSeriesBuilder builder(path, contents);
    for (const CziTiles& scene : groupCziTiles(contents.tiles))
        builder.addScene(scene);
    return builder.finish();
}

} // namespace ocellus::io
