#include "engine/data/mosaic.h"
#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/features/keypoint_table.h"
#include "engine/ops/stitch/stitch.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

constexpr Size tileSize{260, 220};

/// Six tiles in no order, which overlap by about a twelfth.
constexpr std::array<Point, 6> corners{
    {{239.4F, 203.2F}, {0, 2.5F}, {479.7F, 0}, {3.3F, 201.6F}, {237.8F, 4.1F}, {476.5F, 202.9F}}};

std::vector<Image> tilesOf(const Image& scene)
{
    std::vector<Image> tiles;
    tiles.reserve(corners.size());
    for (const Point corner : corners)
        tiles.push_back(samples::tileOf(scene, tileSize, corner, static_cast<int>(tiles.size()) + 1));
    return tiles;
}

/// Infinite if one of the six is not placed.
double worstErrorOf(const FrameResult& result)
{
    double worst = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto [x, y] = result.frame.mosaic->layout.tiles.at(i).corner.value_or(std::array<double, 2>{INFINITY, 0});
        worst = std::max(worst, std::hypot(x - corners.at(i).x, y - corners.at(i).y));
    }
    return worst;
}

double meanIn(const Image& image, int left, int top)
{
    double sum = 0;
    for (int i = 0; i < 1600; ++i)
        sum += image.at(left + i % 40, top + i / 40);
    return sum / 1600;
}

/// Tiles whose files state where the stage was. Its y axis runs against the image's, and it errs by a few pixels.
class TilesOnStage : public runtime::MemoryFrameSource {
public:
    explicit TilesOnStage(std::vector<Image> tiles) : MemoryFrameSource(std::move(tiles), PixelSize{0.5, 0.5}) {}

    Frame read(int index, const Allocator& allocate) override
    {
        Frame frame = MemoryFrameSource::read(index, allocate);
        const std::array position{1000 + 0.5 * corners.at(index).x + index % 2, -0.5 * corners.at(index).y};
        frame.series = std::make_shared<SeriesInfo>(SeriesInfo{.acquisition = {.stagePosition = position}});
        return frame;
    }
};

class StitchingTest : public QObject {
    Q_OBJECT

    const Image scene_ = isSimulated() ? Image() : samples::drawDeadLeaves({745, 430}, 2).as(SampleType::UInt16);

private Q_SLOTS:
    void thumbnailAndPointsEqualTheReference()
    {
        const Image tile = randomImage(isSimulated() ? Shape{25, 17} : Shape{651, 75, 2}, SampleType::UInt16);
        const FrameResult got = runOnDevice(ops::tileFeaturesStep(), tile);
        const ops::ReferenceResult expected = runReference(ops::tileFeaturesStep(), tile);
        QCOMPARE_LT(relativeError(got.image, expected.image), 1e-6);
        const Table& points = got.detections.tables.at(0);
        QVERIFY(!points.empty() &&
                points.shapesAs<Keypoint>() == expected.detections.tables.at(0).shapesAs<Keypoint>());
        QVERIFY(std::ranges::equal(ops::Descriptors::of(points).values,
                                   ops::Descriptors::of(expected.detections.tables[0]).values,
                                   [](float a, float b) { return std::abs(a - b) < 1e-3; }));
    }

    void shadingExposureAndCaptionAreOvercome()
    {
        SKIP_IF_SIMULATED();
        std::vector<Image> tiles = tilesOf(scene_);
        tiles[4] = rescaled(tiles[4], 1.4, 0, SampleType::UInt16);
        for (Image& tile : tiles) {
            for (int i = 0; i < 600; ++i)
                tile.samples<std::uint16_t>()[(205 + i / 60) * tileSize.width + 100 + i % 60] = i % 7 < 3 ? 400 : 0;
        }
        const FrameResult mosaic = runOnFrames(pipelineOf("stitch"), tiles, PixelSize{2, 2}).results.at(0);
        QCOMPARE_LT(worstErrorOf(mosaic), 0.4);
        QCOMPARE(mosaic.imagePixelSize()->x, 2);
        // A tile's centre, its corner, the brighter tile, and a caption that the tile below replaces
        for (const auto& [left, top] : {std::pair(110, 90), {225, 190}, {350, 90}, {110, 195}})
            VERIFY_NEAR(meanIn(mosaic.image, left, top) / meanIn(scene_, left, top), 1, 0.05);
    }

    void emptyAndRepetitiveTilesAreNotGuessed()
    {
        SKIP_IF_SIMULATED();
        std::vector<Image> tiles = tilesOf(scene_);
        const Image grid = generateImage({600, 300}, SampleType::UInt16,
                                         [](int x, int y, int) { return x % 16 < 5 || y % 16 < 5 ? 200 : 40; });
        tiles.insert(tiles.end(),
                     {samples::tileOf(rescaled(grid, 0, 90, SampleType::UInt16), tileSize, {0, 0}, 7),
                      samples::tileOf(grid, tileSize, {0, 0}, 8), samples::tileOf(grid, tileSize, {231, 3}, 9)});
        const FrameResult mosaic = runOnFrames(pipelineOf("stitch"), tiles).results.at(0);
        QCOMPARE_LT(worstErrorOf(mosaic), 0.4);
        VERIFY_CONTAINS(QString::fromStdString(mosaic.warning), "could not place 3 of 9");
        QVERIFY(std::ranges::none_of(mosaic.frame.mosaic->layout.links,
                                     [](const MosaicLayout::Link& link) { return link.second >= 6; }));
    }

    void stagePlacesEmptyTile()
    {
        SKIP_IF_SIMULATED();
        std::vector<Image> tiles = tilesOf(scene_);
        tiles[5] = rescaled(tiles[5], 0, 90, SampleType::UInt16);
        FrameResult mosaic;
        executor().run({.source = std::make_shared<TilesOnStage>(tiles),
                        .frames = {0, 6},
                        .pipeline = pipelineOf("stitch"),
                        .onFrame = [&](const FrameResult& result) { mosaic = result; }});
        QVERIFY(mosaic.warning.empty());
        QCOMPARE_LT(worstErrorOf(mosaic), 3);
    }

    void objectsOnSeamsAreCountedOnce()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Circle> circles = samples::scatterCircles({725, 410}, 420, 7, 11, 1);
        const std::vector<Image> tiles = tilesOf(samples::drawDroplets({745, 430}, circles, 1));
        const RunOutput run = runOnFrames(pipelineOf("invert | stitch | circles"), tiles);
        QCOMPARE(run.results.size(), 1U);
        QCOMPARE(run.results[0].detections.tables.at(0).size(), circles.size());
    }
};

OCELLUS_SUITE(stitching, StitchingTest);

} // namespace
} // namespace ocellus::test

#include "stitching_test.moc"
