#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <opencv2/imgproc.hpp>

// A blemish must not change what automatic settings find elsewhere in the image.

namespace ocellus::test {
namespace {

constexpr int blemishSceneSide = 256;
constexpr int blemishedRows = 56; ///< Captions and bars lie above this row, and the content below

struct BitDepth {
    SampleType type;
    float background, foreground, noise, saturated;
};

constexpr std::array<BitDepth, 3> bitDepths{{{SampleType::UInt8, 40, 80, 2, 255},
                                             {SampleType::UInt16, 100, 400, 5, 65535},
                                             {SampleType::Float32, 1, 4, 0.05F, 4e9F}}};

std::vector<Circle> beadGrid()
{
    std::vector<Circle> beads;
    for (const float y : {110.0F, 165.0F, 220.0F}) {
        for (const float x : {50.0F, 105.0F, 160.0F, 215.0F})
            beads.push_back({x, y, 12 + x / 40});
    }
    return beads;
}

/// Beads, or three slanted strokes, as floats.
cv::Mat1f cleanScene(bool hasStrokes, const BitDepth& depth)
{
    cv::Mat1b cover(blemishSceneSide, blemishSceneSide, std::uint8_t{0});
    for (int i = 0; hasStrokes && i < 3; ++i)
        cv::line(cover, {30, 90 + 45 * i}, {240, 110 + 55 * i}, 255, 3, cv::LINE_AA);
    for (const Circle& bead : hasStrokes ? std::vector<Circle>() : beadGrid())
        cv::circle(cover, cv::Point(cvRound(bead.x), cvRound(bead.y)) * 16, cvRound(16 * bead.radius), 255, cv::FILLED,
                   cv::LINE_AA, 4);
    cv::Mat1f scene(cover.size());
    cv::RNG(1).fill(scene, cv::RNG::NORMAL, depth.background, depth.noise);
    return scene + cv::Mat1f(cover) * ((depth.foreground - depth.background) / 255);
}

cv::Mat1f withBlemish(const cv::Mat1f& clean, const QString& blemish, float saturated)
{
    cv::Mat1f scene = clean.clone();
    cv::RNG random(2);
    const auto anyPixel = [&]() -> float& { return scene(random.uniform(0, static_cast<int>(scene.total()))); };
    if (blemish == "hot column")
        scene.col(5) = saturated;
    for (int i = 0; blemish == "hot pixels" && i < 30; ++i)
        anyPixel() = saturated * random.uniform(0.5F, 1.0F);
    if (blemish == "caption")
        cv::putText(scene, "t = 12.5 s", {8, 30}, cv::FONT_HERSHEY_SIMPLEX, 1, saturated, 2);
    if (blemish == "scale bar") {
        scene.rowRange(0, 30) = 0;
        scene({100, 10, 120, 8}) = saturated;
    }
    if (blemish == "saturated area")
        scene({0, 0, 200, 40}) = saturated;
    for (int i = 0; blemish == "missing data" && i < 30; ++i)
        anyPixel() = NAN;
    if (blemish == "missing data")
        scene.rowRange(0, 40) = NAN;
    return scene;
}

/// How many pixels of a mask, or how many detections, lie below the captions and beside the hot column.
double countElsewhere(const FrameResult& result)
{
    const Detections& found = result.detections;
    const auto isElsewhere = [](const auto& detection) { return detection.x > 30 && detection.y > blemishedRows + 30; };
    if (found.find(ShapeKind::Circle))
        return static_cast<double>(std::ranges::count_if(shapesIn<Circle>(found), isElsewhere));
    if (found.find(ShapeKind::Keypoint))
        return static_cast<double>(std::ranges::count_if(shapesIn<Keypoint>(found), isElsewhere));
    if (found.find(ShapeKind::Line))
        return static_cast<double>(std::ranges::count_if(shapesIn<Line>(found), [](const Line& line) {
            return line.theta > 93 && line.theta < 105 && line.rho > 70;
        }));
    return cv::countNonZero(asMat(result.image)({blemishedRows, blemishSceneSide}, {12, blemishSceneSide}));
}

Image noiseImage(Shape shape, double mean, double deviation, SampleType type)
{
    cv::Mat1f values(shape.height, shape.width);
    cv::RNG(3).fill(values, cv::RNG::NORMAL, mean, deviation);
    return fromMat(values).as(type);
}

int maskArea(const QString& steps, const Image& image)
{
    return cv::countNonZero(asMat(runOnDevice(pipelineOf(steps), image).image));
}

class BlemishesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void resultsElsewhereStayTheSame_data()
    {
        QTest::addColumn<QString>("step");
        QTest::addColumn<double>("cleanCount");
        QTest::addColumn<double>("tolerance");
        // Hot and missing pixels inside the counted area make or hide a few edges and blobs of their own.
        QTest::newRow("circles") << "circles" << 12.0 << 0.0;
        QTest::newRow("lines") << "lines" << 3.0 << 0.0;
        QTest::newRow("features") << "features" << 50.0 << 0.15;
        QTest::newRow("canny") << "canny" << 1000.0 << 0.15;
        QTest::newRow("threshold") << "threshold" << 8000.0 << 0.01;
    }

    void resultsElsewhereStayTheSame()
    {
        SKIP_IF_SIMULATED();
        QFETCH(const QString, step);
        QFETCH(const double, cleanCount);
        QFETCH(const double, tolerance);
        for (const BitDepth& depth : bitDepths) {
            const cv::Mat1f clean = cleanScene(step == "lines", depth);
            const double expected = countElsewhere(runOnDevice(stepOf(step), fromMat(clean).as(depth.type)));
            QCOMPARE_GE(expected, cleanCount);
            for (const QString blemish :
                 {"hot column", "hot pixels", "caption", "scale bar", "saturated area", "missing data"}) {
                if (blemish == "missing data" && depth.type != SampleType::Float32)
                    continue;
                const Image image = fromMat(withBlemish(clean, blemish, depth.saturated)).as(depth.type);
                const double count = countElsewhere(runOnDevice(stepOf(step), image));
                const bool isScattered = blemish == "hot pixels" || blemish == "missing data";
                QVERIFY2(std::abs(count / expected - 1) <= (isScattered ? tolerance : std::min(tolerance, 0.03)),
                         qPrintable(QString("%1 with %2 at %3: %4, not %5")
                                        .arg(step, blemish)
                                        .arg(depth.saturated)
                                        .arg(count)
                                        .arg(expected)));
            }
        }
    }

    void defectsOnARimDoNotMoveItsCircle()
    {
        const Circle truth{24.3F, 26.6F, 14};
        cv::Mat1f scene = asMat(samples::drawDroplets({53, 55}, std::vector{truth}, 1).as(SampleType::Float32)).clone();
        scene(26, 38) = NAN;
        scene({20, 10, 4, 4}) = NAN;
        scene(40, 24) = 1e6;
        scene(26, 10) = INFINITY;
        scene.col(17) = 65535;
        const Step step = stepOf("circles max-radius=16");
        const std::vector<Circle> found = shapesIn<Circle>(runOnDevice(step, fromMat(scene)).detections);
        QCOMPARE_LT(maxMatchError(found, std::vector{truth}), 0.15);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Circle>(runReference(step, fromMat(scene)).detections)), 0.01);
    }

    void missingDataMakesNoEdge_data()
    {
        QTest::addColumn<QString>("step");
        for (const char* step : {"circles", "lines", "segments", "features", "canny"})
            QTest::newRow(step) << step;
    }

    void missingDataMakesNoEdge()
    {
        QFETCH(const QString, step);
        const int side = isSimulated() ? 40 : 200;
        const Image image = noiseImage({side, side}, 30000, 5, SampleType::Float32);
        asMat(image).colRange(0, side / 10) = NAN;
        cv::circle(asMat(image), {side / 2, side / 2}, side / 5, NAN, cv::FILLED);
        const FrameResult result = runOnDevice(stepOf(step), image);
        for (const Table& table : result.detections.tables) {
            QCOMPARE(table.size(), 0U);
        }
        QVERIFY(step != "canny" || cv::countNonZero(asMat(result.image)) == 0);
    }

    void blemishedImagesEqualTheReference()
    {
        SKIP_IF_SIMULATED();
        for (const QString blemish : {"hot pixels", "scale bar", "missing data"}) {
            const Image image = fromMat(withBlemish(cleanScene(false, bitDepths[2]), blemish, 1000));
            for (const char* text : {"canny", "threshold", "threshold keep=dark", "median", "background radius=8"}) {
                const Step step = stepOf(text);
                QCOMPARE_LT(relativeError(runOnDevice(step, image).image, runReference(step, image).image), 1e-5);
            }
            QCOMPARE_LT(maxMatchError(shapesIn<Keypoint>(runOnDevice(stepOf("features"), image).detections),
                                      shapesIn<Keypoint>(runReference(stepOf("features"), image).detections)),
                        0.01);
        }
    }

    void emptyImageHasNoForeground()
    {
        const Shape shape = isSimulated() ? Shape{60, 50} : Shape{300, 200};
        const Image gaussian = noiseImage(shape, 100, 5, SampleType::UInt16);
        QCOMPARE(maskArea("threshold", gaussian), 0);
        QCOMPARE(maskArea("threshold keep=dark", gaussian), 0);
        SKIP_IF_SIMULATED();
        QCOMPARE(maskArea("gaussian | threshold", gaussian), 0);
        QCOMPARE(maskArea("canny", gaussian), 0);
        QCOMPARE(maskArea("threshold", noiseImage(shape, 40, 0.4, SampleType::UInt8)), 0);
        QCOMPARE(maskArea("threshold keep=dark", noiseImage(shape, 7, 0, SampleType::UInt8)), 0);
        const Image photons =
            runOnDevice(stepOf("noise kind=poisson"), noiseImage(shape, 0.3, 0, SampleType::Float32)).image;
        QCOMPARE_LT(maskArea("threshold", photons.as(SampleType::UInt16)), 30);
    }

    void fewOrSaturatedObjectsAreStillForeground()
    {
        SKIP_IF_SIMULATED();
        // Too small for Otsu's method, which would rather split the noise.
        const Image small = noiseImage({300, 200}, 100, 5, SampleType::UInt8);
        asMat(small)({100, 100, 4, 4}) += 60;
        QCOMPARE(maskArea("threshold", small), 16);

        for (const int value : {0, 255}) {
            const Image clipped = noiseImage({300, 200}, 100, 5, SampleType::UInt8);
            asMat(clipped)({100, 50, 60, 50}) = value;
            QCOMPARE(maskArea("threshold", clipped), value == 0 ? 57'000 : 3000);
            QCOMPARE(maskArea("threshold keep=dark", clipped), value == 0 ? 3000 : 57'000);
        }
        const Image mask =
            generateImage({64, 64}, SampleType::UInt8, [](int x, int y, int) { return (x * y) % 7 == 3; });
        QCOMPARE(maskArea("threshold", mask), cv::countNonZero(asMat(mask)));
    }

    void otsuLevelEqualsOpenCvOnOrdinaryImage()
    {
        SKIP_IF_SIMULATED();
        const Image image = fromMat(cleanScene(false, {SampleType::UInt8, 80, 130, 12})).as(SampleType::UInt8);
        cv::Mat expected;
        cv::threshold(asMat(image), expected, 0, 255, cv::THRESH_OTSU);
        QCOMPARE(relativeError(runOnDevice(stepOf("threshold"), image).image, fromMat(expected)), 0);
    }
};

OCELLUS_SUITE(blemishes, BlemishesTest);

} // namespace
} // namespace ocellus::test

#include "blemishes_test.moc"
