#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <QtMath>

namespace ocellus::test {
namespace {

std::vector<Circle> circlesIn(const Image& image, const QString& settings = {})
{
    return shapesIn<Circle>(runOnDevice(stepOf("circles " + settings), image).detections);
}

double coverageOf(const Circle& circle, int x, int y)
{
    return std::clamp(circle.radius + 0.5 - std::hypot(x - double{circle.x}, y - double{circle.y}), 0.0, 1.0);
}

class CirclesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreeWithTheTruthAndTheReference()
    {
        // One for each level of the pyramid, and one cut by the border.
        const std::vector<Circle> truth{{14.3F, 15.6F, 8.4F}, {53.5F, 26.5F, 20.2F}, {16.2F, 50.1F, 12}};
        const Image image = samples::drawDroplets({81, 57}, truth, 1);
        const Step step = stepOf("circles min-radius=6 max-radius=24");
        const std::vector<Circle> found = shapesIn<Circle>(runOnDevice(step, image).detections);
        QCOMPARE_LT(maxMatchError(found, truth), 0.2);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Circle>(runReference(step, image).detections)), 0.03);
    }

    void areFoundBetweenColoursOfEqualBrightness()
    {
        const Circle disc{16, 15.5, 10};
        const Image image = generateImage({33, 31, 3}, SampleType::UInt8, [&](int x, int y, int channel) {
            return std::array{200 * coverageOf(disc, x, y), 200 - 200 * coverageOf(disc, x, y), 0.0}.at(channel);
        });
        QCOMPARE_LT(maxMatchError(circlesIn(image), {disc}), 0.1);
    }

    void areAbsentFromTinyAndBlankImages()
    {
        for (const Shape shape : {Shape{1, 1}, Shape{2, 9}})
            QVERIFY(circlesIn(randomImage(shape, SampleType::UInt8)).empty());
        QVERIFY(circlesIn(generateImage({20, 17}, SampleType::Float32, [](int x, int, int) {
                    return x < 9 ? 7 : NAN;
                })).empty());
    }

    void areFoundAmongManyAtEveryBitDepth()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Circle> truth = samples::scatterCircles({801, 603}, 70, 9, 75, 4);
        const Image image = samples::drawDroplets({801, 603}, truth, 2);
        const std::vector<Circle> found = circlesIn(image);
        QCOMPARE_LT(maxMatchError(found, truth), 0.2);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Circle>(runReference(stepOf("circles"), image).detections)), 0.05);
        QVERIFY(std::ranges::is_sorted(found, std::greater{}, &Circle::score));
        QCOMPARE_LT(maxMatchError(circlesIn(rescaled(image, 16, 500, SampleType::UInt16)), found), 0.01);
        QCOMPARE_LT(maxMatchError(circlesIn(rescaled(image, -1e-3, 0, SampleType::Float32)), found), 0.01);
        for (int run = 0; run < 5; ++run)
            QVERIFY(circlesIn(image) == found);
    }

    void scoreIsVisibleFractionOfRim()
    {
        SKIP_IF_SIMULATED();
        for (const double fraction : {1.0, 0.8, 0.6}) {
            const Image image = generateImage({121, 121}, SampleType::UInt8, [=](int x, int y, int) {
                return std::abs(std::atan2(y - 60, x - 60)) <= fraction * M_PI ? 200 * coverageOf({60, 60, 45}, x, y)
                                                                               : 0;
            });
            const std::vector<Circle> found = circlesIn(image);
            QCOMPARE(found.size(), 1U);
            QCOMPARE_LT(std::abs(found[0].score - fraction), 0.06);
            QCOMPARE(circlesIn(image, "min-score=0.7").size(), fraction > 0.7 ? 1U : 0U);
        }
    }

    void annulusIsOneObjectAndSettingsSelectItsRim()
    {
        SKIP_IF_SIMULATED();
        const Circle outer{50.5, 49, 40};
        const Circle inner{50.5, 49, 22};
        const Image image = generateImage({101, 99}, SampleType::UInt8, [&](int x, int y, int) {
            return 40 + 150 * (coverageOf(outer, x, y) - coverageOf(inner, x, y));
        });
        QCOMPARE_LT(maxMatchError(circlesIn(image), {outer}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "rims=inner"), {inner}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "rims=middle"), {{50.5, 49, 31}}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "rims=all"), {outer, inner}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "polarity=bright"), {outer}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "polarity=dark"), {inner}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "max-radius=22"), {inner}), 0.1);
        QCOMPARE_LT(maxMatchError(circlesIn(image, "min-radius=40 max-radius=40"), {outer}), 0.1);
    }

    void bubblesCountOnceWhateverTheirCore()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{420, 330};
        const std::vector<Circle> truth = samples::scatterCircles(shape, 20, 12, 45, 5);
        for (const float core : {0.3F, 0.55F, 0.75F})
            QCOMPARE_LT(maxMatchError(circlesIn(samples::drawBubbles(shape, truth, core, 1)), truth), 0.3);
    }

    void objectOffCentreInsideAnotherIsFound()
    {
        SKIP_IF_SIMULATED();
        const Circle droplet{70, 68, 55};
        const Circle cell{92, 56, 11};
        const Image image = generateImage({141, 137}, SampleType::UInt8, [&](int x, int y, int) {
            return 30 + 100 * (coverageOf(droplet, x, y) + coverageOf(cell, x, y));
        });
        QCOMPARE_LT(maxMatchError(circlesIn(image), {droplet, cell}), 0.1);
    }

    void arcAroundDropletsIsNoCircleButWholeDishIs()
    {
        SKIP_IF_SIMULATED();
        const Circle wall{130, 125, 110};
        std::vector<Circle> truth{{70, 90, 24}, {128, 52, 24}, {186, 88, 24}, {120, 130, 24}};
        const auto sceneWithWallAbove = [&](int end) {
            return generateImage({261, 251}, SampleType::UInt8, [&](int x, int y, int) {
                double value = y < end && std::abs(std::hypot(x - 130, y - 125) - wall.radius) < 1 ? 60 : 160;
                for (const Circle& droplet : std::span(truth).first(4))
                    value -= 100 * coverageOf(droplet, x, y);
                return value;
            });
        };
        QCOMPARE_LT(maxMatchError(circlesIn(sceneWithWallAbove(150)), truth), 0.1);
        truth.push_back(wall);
        QCOMPARE_LT(maxMatchError(circlesIn(sceneWithWallAbove(251)), truth), 1);
    }

    void packedDropletsGiveNoCirclesAcrossOrBetweenThem()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{460, 380};
        const std::vector<Circle> truth = samples::packCircles(shape, 19, 38, 1);
        // Where rims merge, the outer edge is seen less exactly than the core, which is 4.75 pixels smaller.
        QCOMPARE_LT(maxMatchError(circlesIn(samples::drawBubbles(shape, truth, 0.75F, 1)), truth), 3);
    }

    void smallBeadsNeedNoSettingAndTheRangeIsReported()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Circle> truth = samples::scatterCircles({300, 240}, 90, 3.5, 6, 2);
        const Detections found = runOnDevice(stepOf("circles"), samples::drawDroplets({300, 240}, truth, 1)).detections;
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(found), truth), 0.5);
        QVERIFY(found.automatic == std::vector<AutomaticValue>({{"min-radius", 3}, {"max-radius", 120}}));
    }

    void lowerMinRadiusOnlyAddsSmallerCircles()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{400, 300};
        const Image image = samples::withNoise(
            samples::drawBubbles(shape, samples::scatterCircles(shape, 60, 4, 40, 2), 0.4F, 1), 8, 1.5, 1);

        const std::vector<Circle> large = circlesIn(image, "min-radius=10");
        std::vector<Circle> all = circlesIn(image, "min-radius=3");
        QCOMPARE_GT(large.size(), 5U);
        QCOMPARE_GT(std::erase_if(all, [](const Circle& circle) { return circle.radius < 9.75; }), 0U);
        QVERIFY(all == large);
    }

    void mirroringTransposingAndBlurringChangeNothing()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{333, 270};
        const Image image = samples::drawBubbles(shape, samples::scatterCircles(shape, 25, 8, 40, 3), 0.6F, 1);
        const std::vector<Circle> found = circlesIn(image);
        std::vector<Circle> turned =
            circlesIn(generateImage({shape.height, shape.width}, SampleType::UInt8,
                                    [&](int x, int y, int) { return image.at(shape.width - 1 - y, x); }));
        for (Circle& circle : turned)
            circle = {static_cast<float>(shape.width - 1) - circle.y, circle.x, circle.radius};
        std::vector<Circle> mirrored = circlesIn(generateImage(
            shape, SampleType::UInt8, [&](int x, int y, int) { return image.at(shape.width - 1 - x, y); }));
        for (Circle& circle : mirrored)
            circle.x = static_cast<float>(shape.width - 1) - circle.x;
        QCOMPARE(found.size(), 25U);
        QCOMPARE_LT(maxMatchError(turned, found), 0.05);
        QCOMPARE_LT(maxMatchError(mirrored, found), 0.05);
        QCOMPARE_LT(
            maxMatchError(shapesIn<Circle>(runOnDevice(pipelineOf("gaussian sigma=1.2 | circles"), image).detections),
                          found),
            0.75);
    }

    void areRoundInTheSceneWhenPixelsAreNotSquare()
    {
        SKIP_IF_SIMULATED();
        const Circle truth{60.3F, 70.6F, 30};
        const Image image = samples::drawEllipses({121, 141}, std::array{Ellipse::of(truth, 1.6)}, 1);
        const RunOutput run = runOnFrames(pipelineOf("circles"), {image}, PixelSize{1.6, 1});
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(run.results.at(0).detections), {truth}), 0.1);
    }

    void softGlowIsRejectedButSmallestDiscIsFound()
    {
        SKIP_IF_SIMULATED();
        const Circle speck{20.3F, 19.6F, 3};
        const Image image = generateImage({160, 140}, SampleType::Float32, [&](int x, int y, int) {
            return coverageOf(speck, x, y) + std::exp(-std::pow(std::hypot(x - 90, y - 75) / 20, 2));
        });
        QCOMPARE_LT(maxMatchError(circlesIn(image, "min-radius=2"), {speck}), 0.3);
    }

    void thinRingIsOneCircle()
    {
        const Circle ring{18.3F, 17.6F, 12};
        const Image image = generateImage({37, 36}, SampleType::UInt8, [&](int x, int y, int) {
            return 200 - 150 * (coverageOf({ring.x, ring.y, 13}, x, y) - coverageOf({ring.x, ring.y, 11}, x, y));
        });
        QCOMPARE_LT(maxMatchError(circlesIn(image, "rims=middle"), {ring}), 0.1);
        QCOMPARE_LT(
            maxMatchError(shapesIn<Circle>(runReference(stepOf("circles rims=middle"), image).detections), {ring}),
            0.1);
    }

    void areFoundDottedNoisyAndOnTexture()
    {
        SKIP_IF_SIMULATED();
        const Shape shape{500, 400};
        const std::vector<Circle> truth = samples::scatterCircles(shape, 12, 20, 55, 7);
        const Image discs = samples::drawDroplets(shape, truth, 1);
        for (const Image& image : {samples::drawDottedCircles(shape, truth, 1), samples::withNoise(discs, 80, 0, 1),
                                   samples::withNoise(discs, 20, 2.5, 1)})
            QCOMPARE_LT(maxMatchError(circlesIn(image), truth), 1);
        QVERIFY(circlesIn(samples::withNoise(samples::drawDroplets(shape, {}, 1), 25, 2.5, 2)).empty());
    }

    void overlapIsRelativeToSmallerCircle()
    {
        SKIP_IF_SIMULATED();
        // Equal circles, a radius apart, share 39%.
        const Image image = generateImage({130, 90}, SampleType::UInt8, [](int x, int y, int) {
            return 90 * (coverageOf({45, 45, 30}, x, y) + coverageOf({75, 45, 30}, x, y));
        });
        QCOMPARE(circlesIn(image, "max-overlap=0.41").size(), 2U);
        QCOMPARE(circlesIn(image, "max-overlap=0.37").size(), 1U);
    }

    void areAbsentFromNoiseAndSquares()
    {
        SKIP_IF_SIMULATED();
        QVERIFY(circlesIn(randomImage({400, 300}, SampleType::UInt8)).empty());
        QVERIFY(circlesIn(generateImage({400, 300}, SampleType::UInt8, [](int x, int y, int) {
                    return x % 50 > 15 && y % 50 > 15 ? 200 : 30;
                })).empty());
    }

    void areAllKeptWhenTheyOverflowTheirLists()
    {
        SKIP_IF_SIMULATED();
        const Image image = generateImage({1200, 1200}, SampleType::UInt8, [](int x, int y, int) {
            return 200 * coverageOf({9.7F, 10.2F, 6}, x % 20, y % 20);
        });
        QCOMPARE(circlesIn(image, "min-radius=5 max-radius=7 polarity=bright").size(), 60U * 60U);
    }
};

OCELLUS_SUITE(circles, CirclesTest);

} // namespace
} // namespace ocellus::test

#include "circles_test.moc"
