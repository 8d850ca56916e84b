#include "engine/diagnostics/samples/cells.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

// The filters that make and change masks.

namespace ocellus::test {
namespace {

/// About that fraction of its pixels is set.
Image randomMask(Shape shape, double fraction)
{
    const Image noise = randomImage(shape, SampleType::UInt8);
    return generateImage(shape, SampleType::UInt8,
                         [&](int x, int y, int channel) { return noise.at(x, y, channel) < 256 * fraction ? 255 : 0; });
}

/// Rows of '#' and '.'.
Image maskFromText(const QStringList& rows)
{
    return generateImage({static_cast<int>(rows.front().size()), static_cast<int>(rows.size())}, SampleType::UInt8,
                         [&](int x, int y, int) { return rows[y][x] == '#' ? 255 : 0; });
}

double errorOfStep(const QString& step, const Image& image)
{
    return relativeError(runOnDevice(stepOf(step), image).image, runReference(stepOf(step), image).image);
}

class MasksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void morphologyEqualsTheReference()
    {
        for (const SampleType type : {SampleType::UInt8, SampleType::Float32})
            QCOMPARE(errorOfStep("top-hat radius=4.3", randomImage({19, 6}, type)), 0);
        SKIP_IF_SIMULATED();
        for (const char* step :
             {"erode", "dilate radius=2.5", "open radius=13", "close radius=41", "top-hat keep=dark"}) {
            for (const Shape shape : {Shape{1, 1}, Shape{2, 37}, Shape{67, 35, 3}})
                QCOMPARE(errorOfStep(step, randomImage(shape, SampleType::UInt16)), 0);
        }
    }

    void dilationOfAPointIsADisc()
    {
        const Image point = maskFromText({".....", ".....", "..#..", ".....", "....."});
        QCOMPARE(relativeError(runOnDevice(stepOf("dilate radius=2"), point).image,
                               maskFromText({"..#..", ".###.", "#####", ".###.", "..#.."})),
                 0);
    }

    void maskFiltersEqualTheReference_data()
    {
        QTest::addColumn<QString>("step");
        for (const char* step : {"label", "fill-holes", "distance"})
            QTest::newRow(step) << step;
    }

    void maskFiltersEqualTheReference()
    {
        QFETCH(const QString, step);
        const double tolerance = step == "distance" ? 1e-6 : 0;
        QCOMPARE_LE(errorOfStep(step, randomMask({35, 18}, 0.6)), tolerance);
        SKIP_IF_SIMULATED();
        for (const Shape shape : {Shape{1, 1}, Shape{1, 70}, Shape{32, 3}, Shape{65, 33, 2}, Shape{301, 530}}) {
            for (const double fraction : {0.0, 0.4, 0.6, 0.997, 1.0})
                QCOMPARE_LE(errorOfStep(step, randomMask(shape, fraction)), tolerance);
        }
    }

    void cornersConnectObjectsButNotTheBackground()
    {
        const Image mask = maskFromText({".#...#", "#.#...", ".#..##"});
        const Image labels = runOnDevice(stepOf("label"), mask).image;
        QCOMPARE(labels.type(), SampleType::UInt32);
        QCOMPARE(QList({labels.at(1, 0), labels.at(1, 2), labels.at(5, 0), labels.at(4, 2), labels.at(1, 1)}),
                 QList<float>({1, 1, 2, 3, 0}));
        QCOMPARE(
            relativeError(runOnDevice(stepOf("fill-holes"), mask).image, maskFromText({".#...#", "###...", ".#..##"})),
            0);
    }

    void worstCasesAreLabelled()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{701, 603};
        const Image spiral = generateImage(shape, SampleType::UInt8, [](int x, int y, int) {
            return std::sin(std::hypot(x - 350, y - 300) - std::atan2(y - 300, x - 350)) > 0 ? 255 : 0;
        });
        const Image checkerboard =
            generateImage(shape, SampleType::UInt8, [](int x, int y, int) { return (x + y) % 2; });
        for (const Image& mask : {spiral, checkerboard})
            QCOMPARE(errorOfStep("label", mask), 0);
        const Image dots =
            generateImage(shape, SampleType::UInt8, [](int x, int y, int) { return x % 2 + y % 2 == 0; });
        QCOMPARE(runOnDevice(stepOf("label"), dots).image.at(700, 602), 351 * 302);
    }

    void watershedCutsTheNeckAndNotALongObject()
    {
        const Image mask = generateImage({47, 33}, SampleType::UInt8, [](int x, int y, int) {
            return std::hypot(x - 12.2, y - 10.7) < 9.3 || std::hypot(x - 28.4, y - 11.9) < 8.8 ||
                           std::hypot((x - 23) / 5.0, y - 27) < 4
                       ? 255
                       : 0;
        });
        QCOMPARE(std::ranges::max(runOnDevice(pipelineOf("watershed | label"), mask).image.samples<std::uint32_t>()),
                 3U);
        QCOMPARE(errorOfStep("watershed", mask), 0);
    }

    void thresholdMethodsEqualTheReference()
    {
        const Shape shape = isSimulated() ? Shape{31, 23} : Shape{203, 157};
        const Image image = samples::drawCells(shape, samples::scatterCells(shape, 9, 1, isSimulated() ? 5 : 13), 1);
        for (const char* step :
             {"threshold method=li", "threshold method=triangle", "threshold method=local-mean radius=3"})
            QCOMPARE(errorOfStep(step, image), 0);
        SKIP_IF_SIMULATED();
        QCOMPARE(errorOfStep("threshold method=triangle keep=dark", rescaled(image, -1, 255, SampleType::UInt8)), 0);
    }

    void thresholdMethodsSeparateTwoValues()
    {
        SKIP_IF_SIMULATED();
        const Image mask = randomMask({64, 48}, 0.2);
        for (const char* step :
             {"threshold method=li", "threshold method=triangle", "threshold method=local-mean offset=1"}) {
            QCOMPARE(relativeError(runOnDevice(stepOf(step), rescaled(mask, 2, 100, SampleType::UInt16)).image, mask),
                     0);
            QCOMPARE(std::ranges::max(runOnDevice(stepOf(step), randomMask({9, 9}, 1)).image.samples<std::uint8_t>()),
                     0);
        }
    }

    void localMeanFollowsUnevenLight()
    {
        SKIP_IF_SIMULATED();
        const auto isDot = [](int x, int y) { return x % 30 > 12 && x % 30 < 17 && y % 30 > 12 && y % 30 < 17; };
        const Image image = generateImage({240, 60}, SampleType::UInt8,
                                          [&](int x, int y, int) { return 0.8 * x + (isDot(x, y) ? 30 : 0); });
        QCOMPARE(relativeError(runOnDevice(stepOf("threshold method=local-mean radius=10 offset=10"), image).image,
                               generateImage(image.shape(), SampleType::UInt8,
                                             [&](int x, int y, int) { return isDot(x, y) ? 255 : 0; })),
                 0);
    }

    void channelsCanBeDivided()
    {
        const Image image = generateImage({5, 3, 4}, SampleType::UInt8,
                                          [](int x, int, int channel) { return (x + 1) * (channel + 1); });
        QCOMPARE(relativeError(runOnDevice(stepOf("combine by=divide with-channel=3 channel=1"), image).image,
                               generateImage({5, 3}, SampleType::Float32, [](int, int, int) { return 2; })),
                 0);
    }

    void tilesGiveTheSamePixels()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{401, 903};
        const Image cells = samples::drawCells(shape, samples::scatterCells(shape, 120, 1), 1);
        const Image mask = runOnDevice(stepOf("threshold level=60"), cells).image.clone();
        for (const char* step : {"label", "distance"})
            compareTiledWithWhole(stepOf(step), mask, 1'200'000);
        compareTiledWithWhole(stepOf("watershed"), mask, 3'000'000);
        compareTiledWithWhole(stepOf("fill-holes"), mask, 700'000);
        for (const char* step : {"open radius=6", "threshold method=li"})
            compareTiledWithWhole(stepOf(step), cells, 600'000);
    }
};

OCELLUS_SUITE(masks, MasksTest);

} // namespace
} // namespace ocellus::test

#include "masks_test.moc"
