#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <QtMath>

namespace ocellus::test {
namespace {

std::vector<Line> linesIn(const Image& image, const QString& settings = {})
{
    return shapesIn<Line>(runOnDevice(stepOf("lines " + settings), image).detections);
}

std::vector<Segment> segmentsIn(const Image& image, const QString& settings = {})
{
    return shapesIn<Segment>(runOnDevice(stepOf("segments " + settings), image).detections);
}

double distanceOfEnds(const Line& line, const Segment& stroke)
{
    const double theta = qDegreesToRadians(line.theta);
    const auto distanceTo = [&](double x, double y) {
        return std::abs(x * std::cos(theta) + y * std::sin(theta) - line.rho);
    };
    return std::max(distanceTo(stroke.x1, stroke.y1), distanceTo(stroke.x2, stroke.y2));
}

class LinesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void linesAndTheirReferenceFindEachStrokeOnce()
    {
        const std::vector<Segment> truth{{4, 8.3F, 70, 19.6F}, {20.4F, 22, 24.9F, 62}};
        const Image image = samples::drawFibres({75, 65}, truth, 1);
        const Step step = stepOf("lines min-score=0.25");
        const std::vector<Line> found = shapesIn<Line>(runOnDevice(step, image).detections);
        const std::vector<Line> expected = shapesIn<Line>(runReference(step, image).detections);
        QCOMPARE_LT(maxMatchError(found, truth, distanceOfEnds), 0.3);
        QCOMPARE(found.size(), expected.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            QCOMPARE_LT(std::abs(found[i].rho - expected[i].rho), 0.15);
            QCOMPARE_LT(std::abs(found[i].theta - expected[i].theta), 0.15);
            QCOMPARE_LT(std::abs(found[i].score - expected[i].score), 0.03);
        }
    }

    void segmentsAgreeWithTheTruthAndTheReference()
    {
        const std::vector<Segment> truth{{5, 7, 40, 14}, {60, 18, 95, 25}};
        const Image image = samples::drawFibres({101, 33}, truth, 1);
        const Step step = stepOf("segments min-length=20 max-gap=8");
        const std::vector<Segment> found = shapesIn<Segment>(runOnDevice(step, image).detections);
        QCOMPARE_LT(maxMatchError(found, truth), 3);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Segment>(runReference(step, image).detections)), 1.5);
    }

    void tinyImagesGiveNoLines()
    {
        QVERIFY(linesIn(randomImage({1, 1}, SampleType::UInt8)).empty());
        QVERIFY(segmentsIn(randomImage({3, 2, 3}, SampleType::UInt8)).empty());
    }

    void everyAngleGivesOneLine()
    {
        SKIP_IF_SIMULATED();
        for (const float degrees : {0.0F, 0.2F, 30.5F, 44.9F, 45.0F, 89.7F, 90.0F, 90.3F, 135.0F, 179.6F}) {
            const float x = 140 * std::cos(qDegreesToRadians(degrees));
            const float y = 140 * std::sin(qDegreesToRadians(degrees));
            const std::vector<Segment> truth{{150.3F - x, 150.6F - y, 150.3F + x, 150.6F + y}};
            const std::vector<Line> found = linesIn(samples::drawFibres({301, 303}, truth, 1));
            QCOMPARE_LT(maxMatchError(found, truth, distanceOfEnds), 0.2);
            QVERIFY(found[0].theta >= 0 && found[0].theta < 180);
            QCOMPARE_LT(std::abs(found[0].score - 280 / std::hypot(301, 303)), 0.06);
        }
    }

    void stepEdgeIsALine()
    {
        SKIP_IF_SIMULATED();
        const Image image =
            generateImage({200, 90}, SampleType::UInt16, [](int, int y, int) { return y > 40 ? 900 : 100; });
        QCOMPARE_LT(maxMatchError(linesIn(image), std::vector<Segment>{{0, 40.5, 199, 40.5}}, distanceOfEnds), 0.05);
    }

    void crossingStrokesGiveNoFalseLines()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Segment> truth = samples::scatterSegments({903, 701}, 14, 2);
        const Image image = samples::drawFibres({903, 701, 3}, truth, 1);
        const std::vector<Line> found = linesIn(image);
        QCOMPARE_LT(maxMatchError(found, truth, distanceOfEnds), 0.5);
        QCOMPARE_LT(
            maxMatchError(shapesIn<Line>(runReference(stepOf("lines"), image).detections), truth, distanceOfEnds), 0.5);
        QVERIFY(std::ranges::is_sorted(found, std::greater{}, &Line::score));
        QVERIFY(linesIn(image, "max=3") == std::vector(found.begin(), found.begin() + 3));
        for (int run = 0; run < 5; ++run)
            QVERIFY(linesIn(image) == found);
    }

    void segmentsContinueThroughCrossings()
    {
        SKIP_IF_SIMULATED();
        // The horizontal one is crossed at 10°, 30° and 90°.
        const std::vector<Segment> truth{
            {10, 100, 790, 100}, {20, 75, 304, 125}, {400, 50, 573, 150}, {700, 20, 700, 180}};
        const Image image = samples::drawFibres({800, 200}, truth, 1);
        QCOMPARE_LT(maxMatchError(segmentsIn(image), truth), 3);
        QCOMPARE_LT(maxMatchError(shapesIn<Segment>(runReference(stepOf("segments"), image).detections), truth), 3);
    }

    void closeStrokesStaySeparateAndEndsPassCrossings()
    {
        SKIP_IF_SIMULATED();
        // Two strokes five pixels apart, whose dark gap is not a line, and one that ends just past another.
        const std::vector<Segment> truth{{10, 20, 290, 40}, {10, 25, 290, 45}, {20, 80, 212, 90}, {190, 60, 215, 125}};
        QCOMPARE_LT(maxMatchError(segmentsIn(samples::drawFibres({300, 130}, truth, 1)), truth), 2.5);
    }

    void gapsAreBridgedUpToTheSetting()
    {
        SKIP_IF_SIMULATED();
        const Image image =
            samples::drawFibres({300, 60}, std::vector<Segment>{{10, 20, 130, 26}, {160, 27.5, 290, 34}}, 1);
        QCOMPARE(segmentsIn(image, "max-gap=20").size(), 2U);
        QCOMPARE(segmentsIn(image, "max-gap=20 min-length=127").size(), 1U);
        const std::vector<Segment> bridged = segmentsIn(image, "max-gap=50");
        QCOMPARE_LT(maxMatchError(bridged, {{10, 20, 290, 34}}), 3);
        QCOMPARE_LT(std::abs(bridged[0].score - 250.0 / 280), 0.03);
    }

    void shortSeparateStrokesAreAllFound()
    {
        SKIP_IF_SIMULATED();
        std::vector<Segment> truth;
        for (const Ellipse& place : samples::scatterEllipses({700, 500}, 55, 16, 40, 2, 1)) {
            const float x = 0.8F * place.a * std::cos(qDegreesToRadians(place.angle));
            const float y = 0.8F * place.a * std::sin(qDegreesToRadians(place.angle));
            truth.push_back({place.x - x, place.y - y, place.x + x, place.y + y});
        }
        QCOMPARE(truth.size(), 55U);
        QCOMPARE_LT(maxMatchError(segmentsIn(samples::drawFibres({700, 500}, truth, 1)), truth), 3);
    }

    void angleRangeSelectsByDirectionAndMayWrap()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Segment> truth{{20, 30, 280, 20}, {40, 60, 45, 230}, {100, 80, 250, 220}};
        const Image image = samples::drawFibres({300, 250}, truth, 1);
        for (const auto& [range, index] : {std::pair("min-angle=-10 max-angle=10", 0),
                                           {"min-angle=80 max-angle=100", 1},
                                           {"min-angle=30 max-angle=60", 2}}) {
            QCOMPARE_LT(maxMatchError(segmentsIn(image, range), {truth[index]}), 3);
            QCOMPARE_LT(maxMatchError(linesIn(image, range), std::vector{truth[index]}, distanceOfEnds), 0.5);
        }
    }

    void noiseGivesNoLines()
    {
        SKIP_IF_SIMULATED();
        QVERIFY(linesIn(randomImage({400, 300}, SampleType::UInt8)).empty());
        QVERIFY(segmentsIn(randomImage({400, 300}, SampleType::UInt8)).empty());
    }
};

OCELLUS_SUITE(lines, LinesTest);

} // namespace
} // namespace ocellus::test

#include "lines_test.moc"
