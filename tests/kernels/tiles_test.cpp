#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

class TilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void filtersGiveTheSamePixels_data()
    {
        QTest::addColumn<QString>("step");
        for (const char* step : {"gaussian sigma=0.6 border=wrap", "canny", "resize scale=1.3", "crop x=3 y=2"})
            QTest::newRow(step) << step;
    }

    void filtersGiveTheSamePixels()
    {
        QFETCH(const QString, step);
        if (isSimulated() && step != "canny")
            QSKIP("Their kernels are the same with tiles as without");
        compareTiledWithWhole(stepOf(step), samples::drawDeadLeaves({101, 83}, 1).as(SampleType::Float32),
                              step == "canny" ? 50'000 : 30'000);
    }

    void outliersAreThoseOfTheWholeImage()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{501, 403};
        Image image = rescaled(samples::drawDroplets(shape, samples::scatterCircles(shape, 20, 9, 15, 3), 1), 1, 100,
                               SampleType::Float32);
        for (int y = 0; y < shape.height; ++y) {
            image.samples<float>()[y * shape.width + 250] = 65535;
            image.samples<float>()[y * shape.width + y] = NAN;
        }
        compareTiledWithWhole(stepOf("threshold"), image, 600'000);
        compareTiledWithWhole(stepOf("circles max-radius=16"), image, 3'400'000);
        for (const char* step : {"features octaves=1", "background radius=8"})
            compareTiledWithWhole(stepOf(step), image, 1'600'000);
    }

    void flatFieldIsTiledLikeTheImage()
    {
        SKIP_IF_SIMULATED();
        const TempDir tempDir;
        Step step = stepOf("background");
        step.settings.set(step.operation->setting("flat"),
                          FileName{tempDir.write("flat.tif", randomImage({101, 83, 3}, SampleType::UInt16))});
        compareTiledWithWhole(step, randomImage({101, 83, 3}, SampleType::UInt8), 50'000);
    }

    void weakEdgeIsFollowedThroughManyTiles()
    {
        SKIP_IF_SIMULATED();
        // A faint spiral, which is strong only at its middle.
        const Image spiral = generateImage({301, 277}, SampleType::UInt8, [](int x, int y, int) {
            const double radius = std::hypot(x - 150, y - 140);
            return std::sin(radius / 3 - std::atan2(y - 140, x - 150)) > 0 ? 20 + 200 * std::exp(-radius / 15) : 0;
        });
        const Step step = stepOf("canny low=40 high=400");
        const Image edges = runOnDevice(step, spiral).image;
        QCOMPARE_GT(std::ranges::count(edges.samples<std::uint8_t>(), 255), 4000);
        compareTiledWithWhole(step, spiral, 60'000);
    }

    void circlesOfEverySizeCrossTheSeams()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{1401, 1203};
        const std::vector<Circle> truth = samples::scatterCircles(shape, 40, 9, 260, 3);
        QCOMPARE_GT(std::ranges::max(truth, {}, &Circle::radius).radius, 130);
        compareTiledWithWhole(stepOf("circles"), samples::drawDroplets(shape, truth, 1), 8'000'000);
        compareTiledWithWhole(stepOf("ellipses"),
                              samples::drawEllipses(shape, samples::scatterEllipses(shape, 20, 15, 200, 2, 3), 1),
                              14'000'000);
    }

    void linesAndSegmentsStayInOnePiece()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{701, 503, 3};
        for (const char* step : {"lines", "segments"})
            compareTiledWithWhole(stepOf(step), samples::drawFibres(shape, samples::scatterSegments(shape, 12, 2), 1),
                                  2'000'000);
    }

    void strongestKeypointsAreThoseOfTheWholeImage()
    {
        SKIP_IF_SIMULATED();
        const Image image = samples::drawDeadLeaves({901, 703}, 1);
        compareTiledWithWhole(stepOf("features octaves=2 max=900 export-descriptors=true"), image, 2'000'000);
        compareTiledWithWhole(stepOf("features"), image, 5'000'000);
    }
};

OCELLUS_SUITE(tiles, TilesTest);

} // namespace
} // namespace ocellus::test

#include "tiles_test.moc"
