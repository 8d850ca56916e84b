#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

// Properties that every detector must have.

namespace ocellus::test {
namespace {

constexpr Shape sceneShape{417, 353};

Image sceneFor(const QString& detector)
{
    if (detector == "circles")
        return samples::drawDroplets(sceneShape, samples::scatterCircles(sceneShape, 12, 12, 50, 2), 1);
    return detector == "features"
               ? samples::drawDeadLeaves(sceneShape, 1)
               : samples::drawFibres(
                     sceneShape, std::vector<Segment>{{30, 40, 380, 110}, {90, 320, 250, 30}, {40, 250, 390, 310}}, 1);
}

/// The largest distance between matching detections, after `move` is applied to `before`.
double maxErrorAfter(const Detections& before, const Detections& after, const std::function<Point(float, float)>& move)
{
    if (before.find(ShapeKind::Circle)) {
        return maxMatchError(shapesIn<Circle>(after), shapesIn<Circle>(before),
                             [&](const Circle& found, const Circle& old) {
                                 return distance(found, {move(old.x, old.y).x, move(old.x, old.y).y, old.radius});
                             });
    }
    return maxMatchError(
        shapesIn<Segment>(after), shapesIn<Segment>(before), [&](const Segment& found, const Segment& old) {
            const Point a = move(old.x1, old.y1);
            const Point b = move(old.x2, old.y2);
            return std::min(distance(found, {a.x, a.y, b.x, b.y}), distance(found, {b.x, b.y, a.x, a.y}));
        });
}

class DetectorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("detector");
        for (const char* detector : {"circles", "lines", "segments", "features"})
            QTest::newRow(detector) << detector;
    }

    void blankAndNoisyImagesGiveNothing()
    {
        SKIP_IF_SIMULATED();
        QFETCH_GLOBAL(const QString, detector);
        for (const Image& image :
             {generateImage(sceneShape, SampleType::UInt16, [](int, int, int) { return 900; }),
              randomImage(sceneShape, SampleType::UInt8), randomImage({300, 200, 3}, SampleType::Float32)})
            QCOMPARE(runOnDevice(stepOf(detector), image).detections.tables.at(0).size(), 0U);
    }

    void resultsAreIdenticalAcrossRunsAndBitDepths()
    {
        SKIP_IF_SIMULATED();
        QFETCH_GLOBAL(const QString, detector);
        std::vector<Image> frames(20, sceneFor(detector));
        frames.push_back(rescaled(frames[0], 16, 0, SampleType::UInt16));
        frames.push_back(rescaled(frames[0], 1.0 / 256, 0, SampleType::Float32));
        const std::vector<FrameResult> results = runOnFrames({stepOf(detector)}, frames).results;
        for (const Table& table : results[0].detections.tables) {
            QVERIFY(!table.empty());
        }
        for (const FrameResult& result : results)
            QVERIFY(result.detections == results[0].detections);
    }

    void detectionsRotateAndShiftWithTheImage()
    {
        SKIP_IF_SIMULATED();
        QFETCH_GLOBAL(const QString, detector);
        if (detector == "lines" || detector == "features")
            QSKIP("Their own suites try every angle");
        const Image image = sceneFor(detector);
        const Detections before = runOnDevice(stepOf(detector), image).detections;
        const Image moved =
            generateImage({sceneShape.height + 5, sceneShape.width + 3}, SampleType::Float32, [&](int x, int y, int) {
                return 7 - 0.3 * image.at(std::max(y - 3, 0), sceneShape.height - 1 - std::max(x - 5, 0));
            });
        QCOMPARE_LT(maxErrorAfter(before, runOnDevice(stepOf(detector), moved).detections,
                                  [](float x, float y) {
                                      return Point{sceneShape.height + 4 - y, x + 3};
                                  }),
                    before.find(ShapeKind::Circle) ? 0.05 : 1.5);
    }

    void debugViewPeaksAtDetection()
    {
        QFETCH_GLOBAL(const QString, detector);
        const bool isRound = detector == "circles" || detector == "features";
        const Image image =
            isRound ? samples::drawDroplets({47, 45},
                                            std::vector<Circle>{{24, 22, detector == "circles" ? 12.0F : 4.0F}}, 1)
                    : samples::drawFibres({57, 19}, std::vector<Segment>{{2, 9, 55, 9}}, 1);
        const FrameResult plain = runOnDevice(stepOf(detector), image);
        const FrameResult shown =
            runOnDevice(stepOf(detector + (detector == "features" ? " show=response" : " show=votes")), image);
        const std::span<const float> values = shown.image.samples<float>();
        const auto [y, x] =
            std::div(static_cast<int>(std::ranges::max_element(values) - values.begin()), image.shape().width);
        QCOMPARE_LE(isRound ? std::hypot(x - 24, y - 22) : std::abs(y - 9), 1.5);
        QVERIFY(shown.detections.tables == plain.detections.tables);
        if (detector != "features") {
            const Image edges = runOnDevice(stepOf(detector + " show=edges"), image).image;
            QVERIFY(edges.at(36, isRound ? 22 : 9) == 255 && edges.at(24, isRound ? 22 : 3) < 255);
        }
    }

    void detectionJustBelowThresholdIsNearMiss()
    {
        SKIP_IF_SIMULATED();
        QFETCH_GLOBAL(const QString, detector);
        const Image image =
            detector == "circles"
                ? generateImage({99, 99}, SampleType::UInt8,
                                [](int x, int y, int) { return x < 75 && std::hypot(x - 50, y - 50) < 30 ? 200 : 0; })
                : sceneFor(detector);
        const QMap<QString, QString> strict{{"circles", "min-score=0.9"},
                                            {"lines", "min-score=0.7"},
                                            {"segments", "min-length=400"},
                                            {"features", "threshold=0.2 show=response"}};
        const Detections detections = runOnDevice(stepOf(detector + " " + strict[detector]), image).detections;
        QCOMPARE_LT(detections.tables.at(0).size(), detections.nearMisses.at(0).size());
    }
};

OCELLUS_SUITE(detectors, DetectorsTest);

} // namespace
} // namespace ocellus::test

#include "detectors_test.moc"
