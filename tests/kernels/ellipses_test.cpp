#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

namespace ocellus::test {
namespace {

std::vector<Ellipse> ellipsesIn(const Image& image, const QString& settings = {})
{
    return shapesIn<Ellipse>(runOnDevice(stepOf("ellipses " + settings), image).detections);
}

class EllipsesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreeWithTheTruthAndTheReference()
    {
        const std::vector<Ellipse> truth{{24.3F, 19.6F, 17.2F, 8.1F, 28}};
        const Image image = samples::drawEllipses({51, 39}, truth, 1);
        const Step step = stepOf("ellipses min-radius=8 max-radius=14");
        const std::vector<Ellipse> found = shapesIn<Ellipse>(runOnDevice(step, image).detections);
        QCOMPARE_LT(maxMatchError(found, truth), 0.2);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Ellipse>(runReference(step, image).detections)), 0.05);
    }

    void areFoundAtEverySizeAndAngle()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{701, 523};
        const std::vector<Ellipse> truth = samples::scatterEllipses(shape, 30, 16, 80, 2.5, 3);
        const Image image = samples::drawEllipses(shape, truth, 1);
        const std::vector<Ellipse> found = ellipsesIn(image);
        QCOMPARE_LT(maxMatchError(found, truth), 0.25);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Ellipse>(runReference(stepOf("ellipses"), image).detections)), 0.1);
        QVERIFY(ellipsesIn(image) == found);
        QVERIFY(std::ranges::all_of(
            found, [](const Ellipse& any) { return any.a >= any.b && any.angle >= 0 && any.angle < 180; }));
    }

    void keepTheirShapeWhenTheBorderCutsThem()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Ellipse> truth{{3.2F, 30, 16, 8, 88}, {4, 90, 24, 12, 75}, {96.5, 60, 14, 7.5, 92}};
        QCOMPARE_LT(maxMatchError(ellipsesIn(samples::drawEllipses({101, 131}, truth, 1)), truth), 1);
    }

    void maxAspectDropsLongOnes()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Ellipse> truth{{40, 40, 24, 20, 100}, {120, 45, 36, 12, 150}};
        const Image image = samples::drawEllipses({171, 90}, truth, 1);
        QCOMPARE_LT(maxMatchError(ellipsesIn(image), truth), 0.25);
        QCOMPARE_LT(maxMatchError(ellipsesIn(image, "max-aspect=2"), {truth[0]}), 0.25);
    }

    void areAbsentFromNoiseAndRectangles()
    {
        QVERIFY(ellipsesIn(randomImage({2, 9}, SampleType::UInt8)).empty());
        SKIP_IF_SIMULATED();
        QVERIFY(ellipsesIn(randomImage({400, 300}, SampleType::UInt8)).empty());
        QVERIFY(ellipsesIn(generateImage({400, 300}, SampleType::UInt8, [](int x, int y, int) {
                    return x % 80 > 20 && y % 50 > 15 ? 200 : 30;
                })).empty());
    }
};

OCELLUS_SUITE(ellipses, EllipsesTest);

} // namespace
} // namespace ocellus::test

#include "ellipses_test.moc"
