#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/diagnostics/verify/detection_tolerance.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <random>

namespace ocellus::test {
namespace {

constexpr const char* plainParts = "particles level=100 split=false fill-holes=false min-area=1";

Table tableFrom(const QString& steps, const Image& image)
{
    return runOnDevice(pipelineOf(steps), image).detections.tables.at(0);
}

double valueIn(const Table& table, std::string_view column, std::size_t row = 0)
{
    return table.find(column)->number(row).value_or(NAN);
}

Image withGaussianNoise(const Image& image, double sigma, unsigned seed = 1)
{
    std::mt19937 random(seed); // NOLINT(cert-msc51-cpp): tests are repeatable.
    std::normal_distribution<double> noise(0, sigma);
    return generateImage(image.shape(), SampleType::Float32,
                         [&](int x, int y, int channel) { return image.at(x, y, channel) + noise(random); });
}

/// Every column, to within float precision. Angles are left out, since a round object has none.
void compareColumns(const Table& found, const Table& expected)
{
    QCOMPARE(found.size(), expected.size());
    QVERIFY(std::ranges::equal(found.masks(), expected.masks()));
    for (const Column& column : expected.columns()) {
        for (std::size_t row = 0; row < expected.size() && !column.field.isList() && column.field.role != Role::Angle;
             ++row) {
            const double wanted = column.number(row).value();
            const double error = std::abs(valueIn(found, column.field.name, row) - wanted);
            QVERIFY2(error <= 0.01 + 2e-4 * std::abs(wanted),
                     qPrintable(QString("%1 of row %2 is off by %3")
                                    .arg(std::string(column.field.name).c_str())
                                    .arg(row)
                                    .arg(error)));
        }
    }
}

/// Balls of radius 8 in slices that are 2 pixels apart. The first two touch.
std::vector<Image> stackOfBalls()
{
    constexpr std::array<std::array<double, 3>, 3> centres{{{14, 15, 6}, {14.5, 15, 13.5}, {36.3, 24.6, 9.4}}};
    std::vector<Image> slices(21);
    for (int z = 0; z < std::ssize(slices); ++z)
        slices[z] =
            withGaussianNoise(generateImage({51, 39}, SampleType::UInt8,
                                            [&](int x, int y, int) {
                                                return std::ranges::any_of(centres,
                                                                           [&](const auto& at) {
                                                                               return std::hypot(x - at[0], y - at[1],
                                                                                                 2 * (z - at[2])) <= 8;
                                                                           })
                                                           ? 200
                                                           : 20;
                                            }),
                              3, z);
    return slices;
}

constexpr PixelSize tallVoxel{1, 1, 2};

Table referenceInVolume(const QString& text, std::span<const Image> slices)
{
    Step step = stepOf(text);
    step.settings.scene.sliceSpacing = tallVoxel.sliceSpacing();
    return ops::operationOf(step).referenceInVolume(step.settings, slices).tables.at(0);
}

class ParticlesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void measuresEqualTheReference()
    {
        for (const Shape shape : {Shape{35, 9, 2}, Shape{1, 1}, Shape{1, 40}, Shape{203, 157}}) {
            const Image image = randomImage(shape, SampleType::UInt8);
            const QString step = "particles level=150 split=false fill-holes=false min-area=1 channel=0";
            compareColumns(tableFrom(step, image), runReference(stepOf(step), image).detections.tables.at(0));
            SKIP_IF_SIMULATED();
        }
    }

    void measuresOfKnownShapesAreRight()
    {
        SKIP_IF_SIMULATED();
        const Ellipse ellipse{150.3F, 60.6F, 50, 20, 30};
        const Table table =
            tableFrom(plainParts, generateImage({221, 121}, SampleType::UInt8, [&](int x, int y, int) {
                          const bool isInRectangle = x >= 5 && x < 45 && y >= 3 && y < 33;
                          return isInRectangle
                                     ? 150 + 20 * (x % 2)
                                     : 200 * int{ellipse.contains({static_cast<float>(x), static_cast<float>(y)})};
                      }));
        QCOMPARE(table.size(), 2U);
        for (const auto& [column, expected] : std::map<std::string, double>{{"x", 24.5},
                                                                            {"y", 17.5},
                                                                            {"area", 1200},
                                                                            {"feret_max", 50},
                                                                            {"feret_min", 30},
                                                                            {"solidity", 1},
                                                                            {"box_x", 5},
                                                                            {"box_width", 40},
                                                                            {"mean", 160},
                                                                            {"sd", 10.004},
                                                                            {"min", 150},
                                                                            {"max", 170},
                                                                            {"sum", 192000}})
            VERIFY_NEAR(valueIn(table, column), expected, 1e-3);
        for (const auto& [column, expected] : std::map<std::string, double>{{"area", 3141.6},
                                                                            {"major", 100},
                                                                            {"minor", 40},
                                                                            {"angle", 30},
                                                                            {"perimeter", 230.1},
                                                                            {"circularity", 0.7455}})
            VERIFY_NEAR(valueIn(table, column, 1), expected, 0.01 * expected);
    }

    void segmentationEqualsTheReference()
    {
        const Shape shape = isSimulated() ? Shape{41, 27} : Shape{403, 297};
        const Image image = samples::drawCells(
            shape, samples::scatterCells(shape, isSimulated() ? 3 : 50, 2, isSimulated() ? 5 : 13), 1);
        for (const char* settings : {"", "split=false", "level=60 fill-holes=false", "polarity=dark min-area=30"}) {
            const Step step = stepOf(QString("particles ") + settings);
            const Detections expected = runReference(step, image).detections;
            const verify::DetectionDifference difference =
                verify::DetectionTolerance(expected, shape.size()).compare(runOnDevice(step, image).detections);
            QVERIFY2(difference.agrees(), difference.description.c_str());
            SKIP_IF_SIMULATED();
        }
    }

    void touchingCellsAreFoundWhateverTheirSizePolarityAndType()
    {
        SKIP_IF_SIMULATED();
        for (const float radius : {7.0F, 15.0F, 32.0F}) {
            const Shape shape{static_cast<int>(36 * radius) + 1, static_cast<int>(26 * radius) + 1};
            const std::vector<Ellipse> truth = samples::scatterCells(shape, 45, 3, radius);
            const Image image = samples::drawCells(shape, truth, 1);
            for (const Image& variant : {image, rescaled(image, -200, 60000, SampleType::UInt16),
                                         rescaled(image, 1e-4, -3, SampleType::Float32)}) {
                const auto distanceOf = [](Point found, const Ellipse& cell) {
                    return std::hypot(found.x - cell.x, found.y - cell.y);
                };
                QCOMPARE_LT(maxMatchError(tableFrom("particles", variant).centres(), truth, distanceOf), 0.2 * radius);
            }
        }
    }

    void sharpObjectsKeepTheirArea()
    {
        SKIP_IF_SIMULATED();
        const Image mask = generateImage({120, 90}, SampleType::UInt8,
                                         [](int x, int y, int) { return std::hypot(x - 50, y - 40) <= 12 ? 200 : 20; });
        QCOMPARE(valueIn(tableFrom("particles", mask), "area"), 441);
    }

    void noiseAndFlatImagesHaveNone()
    {
        SKIP_IF_SIMULATED();
        const Image flat = generateImage({601, 403}, SampleType::UInt8, [](int, int, int) { return 100; });
        const Image missing = generateImage({33, 21}, SampleType::Float32, [](int, int, int) { return NAN; });
        for (const char* step : {"particles", "spots"}) {
            for (const Image& image :
                 {flat, missing, withGaussianNoise(flat, 5), withGaussianNoise(flat, 0.4).as(SampleType::UInt8),
                  randomImage({1, 1}, SampleType::UInt16)})
                QCOMPARE(tableFrom(step, image).size(), 0U);
        }
    }

    void theUnfilteredFrameIsMeasuredInEveryChannel()
    {
        SKIP_IF_SIMULATED();
        const Image image = generateImage({90, 70, 2}, SampleType::UInt16, [](int x, int y, int channel) {
            return channel == 0 ? 7 + x : 1000 * int{std::hypot(x - 50, y - 30) <= 12};
        });
        for (const char* steps : {"particles channel=1", "invert | particles channel=1",
                                  "crop x=20 y=5 | channel channel=1 | threshold | particles"}) {
            const Table table = tableFrom(steps, image);
            QCOMPARE(table.size(), 1U);
            VERIFY_NEAR(valueIn(table, "x"), 50, 1e-3);
            VERIFY_NEAR(valueIn(table, "mean_c0"), 57, 1e-3);
            QCOMPARE(valueIn(table, "max_c1"), 1000);
            QVERIFY(table.masks()[0].contains({50, 41}) && !table.masks()[0].contains({50, 44}));
        }
    }

    void listsGrowForAMillionParticles()
    {
        SKIP_IF_SIMULATED();
        const Table table = tableFrom(plainParts, generateImage({2001, 2001}, SampleType::UInt8, [](int x, int y, int) {
                                          return x % 2 + y % 2 == 0 ? 200 : 0;
                                      }));
        QCOMPARE(table.size(), 1001U * 1001);
        QCOMPARE(table.centres().back(), (Point{2000, 2000}));
    }

    void tilesGiveTheSameTables()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{301, 1103, 3};
        const Image image = samples::drawCells(shape, samples::scatterCells(shape, 120, 1), 1);
        compareTiledWithWhole(stepOf("particles"), image, 7'000'000);
        compareTiledWithWhole(stepOf("spots channel=1"), image, 2'500'000);
    }

    void volumeMeasuresEqualTheReference()
    {
        const std::vector<Image> slices = randomStack({13, 5, 2}, SampleType::UInt8, 4);
        const QString step = "particles level=215 split=false min-area=1 channel=1";
        compareColumns(
            runOnFrames(pipelineOf("volume | " + step), slices, tallVoxel).results.at(0).detections.tables.at(0),
            referenceInVolume(step, slices));
    }

    void ballsThatTouchAcrossSlicesAreSplit()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Image> slices = stackOfBalls();
        const std::vector<FrameResult> results =
            runOnFrames(pipelineOf("volume | particles"), slices, tallVoxel).results;
        const Table& table = results.at(0).detections.tables.at(0);
        QCOMPARE(table.size(), 3U);
        QVERIFY(results.at(1).detections.tables.at(0).empty());
        for (const auto& [column, expected] : std::map<std::string, double>{
                 {"x", 36.3}, {"z", 9.4}, {"volume", 2144.7}, {"surface", 804.2}, {"major", 16}, {"minor", 16}})
            VERIFY_NEAR(valueIn(table, column, 1), expected, 0.04 * expected);
        compareColumns(table, referenceInVolume("particles", slices));

        const Table smoothed = runOnFrames(pipelineOf("gaussian-3d sigma=1 | invert | particles"), slices, tallVoxel)
                                   .results.at(0)
                                   .detections.tables.at(0);
        QCOMPARE(smoothed.size(), 3U);
        QCOMPARE_GT(valueIn(smoothed, "max"), 204);
    }

    void volumesGiveTheSameTablesInTiles()
    {
        SKIP_IF_SIMULATED();
        std::vector<Image> slices;
        for (int i = 0; i < 8; ++i)
            std::ranges::copy(stackOfBalls(), std::back_inserter(slices));
        const Pipeline pipeline = pipelineOf("volume | particles | spots diameter=14");
        const Detections whole = runOnFrames(pipeline, slices, tallVoxel).results.at(0).detections;
        const ScopedMemoryLimit limited(11'000'000);
        const RunOutput tiled = runOnFrames(pipeline, slices, tallVoxel);
        QCOMPARE(whole.tables.at(0).size(), 24U);
        QCOMPARE_GT(tiled.tiles, 12);
        QVERIFY(tiled.results.at(0).detections == whole);
    }

    void spotsAreFoundToAFractionOfAPixel()
    {
        const Shape shape = isSimulated() ? Shape{33, 25} : Shape{403, 297};
        std::vector<Circle> truth = samples::scatterCircles(shape, isSimulated() ? 1 : 90, 6, 6.1F, 1);
        for (Circle& spot : truth)
            spot.radius = 2.5;
        const Image image = samples::drawSpots(shape, truth, 1);
        const Detections found = runOnDevice(stepOf("spots"), image).detections;
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(found), truth), 0.25);
        QCOMPARE_LT(
            maxMatchError(shapesIn<Circle>(found), shapesIn<Circle>(runReference(stepOf("spots"), image).detections)),
            1e-3);
        SKIP_IF_SIMULATED();
        QCOMPARE_LT(
            maxMatchError(tableFrom("spots", rescaled(image, -9, 4000, SampleType::UInt16)).shapesAs<Circle>(), truth),
            0.25);
    }

    void spotsAreMeasuredWhateverDiameterIsExpected_data()
    {
        QTest::addColumn<int>("expected");
        QTest::addColumn<double>("radius");
        for (const int expected : {4, 5, 12, 40}) {
            for (const double factor : {0.6, 1.0, 1.6})
                QTest::addRow("%d, %g", expected, factor) << expected << factor * expected / 2;
        }
    }

    void spotsAreMeasuredWhateverDiameterIsExpected()
    {
        SKIP_IF_SIMULATED();
        QFETCH(const int, expected);
        QFETCH(const double, radius);
        // A Gaussian, and a disc with a soft edge, on a slope
        for (const bool isDisc : {false, true}) {
            const Image image = generateImage({203, 171}, SampleType::Float32, [&](int x, int y, int) {
                const double r = std::hypot(x - 100.4, y - 84.7);
                return 4000 + 0.2 * x -
                       900 * (isDisc ? std::clamp(radius + 0.5 - r, 0.0, 1.0) : std::exp(-std::pow(r / radius, 2)));
            });
            const Table table =
                tableFrom(QString("spots diameter=%1 min-contrast=200 polarity=dark").arg(expected), image);
            QCOMPARE(table.size(), 1U);
            VERIFY_NEAR(valueIn(table, "radius"), radius, std::max(0.04 * radius, 0.2));
        }
    }

    void closeSpotsStayApart()
    {
        SKIP_IF_SIMULATED();
        for (const double apart : {4.5, 5.0, 6.0, 8.0}) {
            const Image pair = generateImage({60, 40}, SampleType::Float32, [apart](int x, int y, int) {
                const auto spotAt = [&](double left) {
                    return std::exp(-std::pow(std::hypot(x - left, y - 20.2) / 2.5, 2));
                };
                return 100 * (spotAt(25.1) + spotAt(25.1 + apart));
            });
            QCOMPARE(tableFrom("spots min-contrast=20", pair).size(), 2U);
        }
    }

    void edgesAndHotPixelsAreNoSpots()
    {
        SKIP_IF_SIMULATED();
        const Table table = tableFrom(
            "spots", withGaussianNoise(
                         generateImage({200, 100}, SampleType::Float32,
                                       [](int x, int y, int) {
                                           return 100 + 80 * int{x > 150} + 900 * int{x == 90 && y == 70} +
                                                  120 * std::exp(-(std::pow(x - 40, 2) + std::pow(y - 50, 2)) / 6.25);
                                       }),
                         2));
        QCOMPARE(table.size(), 1U);
        VERIFY_NEAR(valueIn(table, "contrast"), 120, 4);
    }

    void fociAreFoundButNotTheRimsOfTheirNuclei()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{500, 400, 3};
        const std::vector<Ellipse> cells = samples::scatterCells(shape, 30, 4, 19);
        const Table spots = tableFrom("spots channel=1", samples::drawCells(shape, cells, 1));
        const auto brightFoci = std::ranges::count_if(std::get<std::vector<float>>(spots.find("contrast")->values),
                                                      [](float contrast) { return contrast > 80; });
        QCOMPARE_GT(brightFoci, 40);
        QCOMPARE_LE(std::ssize(spots) - brightFoci, brightFoci / 10); // The texture has a few true maxima.
    }

    void spotsInAVolumeHaveADepth()
    {
        SKIP_IF_SIMULATED();
        std::vector<Image> slices(15);
        for (int z = 0; z < std::ssize(slices); ++z)
            slices[z] = withGaussianNoise(
                generateImage(
                    {41, 33}, SampleType::Float32,
                    [z](int x, int y, int) {
                        return 50 + 100 * std::exp(-std::pow(std::hypot(x - 20.3, y - 11.6, 2 * (z - 6.7)), 2) / 10);
                    }),
                2, z);
        const Table table = runOnFrames(pipelineOf("volume | spots diameter=8"), slices, tallVoxel)
                                .results.at(0)
                                .detections.tables.at(0);
        QCOMPARE(table.size(), 1U);
        for (const auto& [column, expected] :
             std::map<std::string, double>{{"x", 20.3}, {"y", 11.6}, {"z", 6.7}, {"radius", std::sqrt(10)}}) {
            VERIFY_NEAR(valueIn(table, column), expected, 0.1);
            VERIFY_NEAR(valueIn(table, column), valueIn(referenceInVolume("spots diameter=8", slices), column), 1e-3);
        }
    }
};

OCELLUS_SUITE(particles, ParticlesTest);

} // namespace
} // namespace ocellus::test

#include "particles_test.moc"
