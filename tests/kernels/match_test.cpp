#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/match/object_search.h"
#include "engine/ops/match/template_matcher.h"
#include "engine/ops/match/warp.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

namespace ocellus::test {
namespace {

Step stepWithReference(const Image& reference, const QString& text = "match")
{
    Step step = stepOf(text);
    step.settings.set(*step.operation->imageSetting(), LoadedImage{.image = reference});
    return step;
}

double maxCornerError(const Polygon& object, const Homography& truth, Size size)
{
    const auto right = static_cast<float>(size.width - 1);
    const auto bottom = static_cast<float>(size.height - 1);
    const std::array<Point, 4> corners{{{0, 0}, {right, 0}, {right, bottom}, {0, bottom}}};
    double worst = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point expected = transformPoint(truth, corners.at(i));
        worst = std::max<double>(
            worst, std::hypot(object.vertices.at(i).x - expected.x, object.vertices.at(i).y - expected.y));
    }
    return worst;
}

/// Soft hooks, each 24 pixels wide and too smooth to have five keypoints, with their top left corners at those places.
Image drawHooks(Shape shape, SampleType type, std::initializer_list<Point> corners)
{
    return generateImage(shape, type, [&](int x, int y, int) {
        double value = 60;
        for (const Point corner : corners) {
            const double u = x - double{corner.x};
            const double v = y - double{corner.y};
            value += 120 * std::exp(-std::pow((u - 7) / 2.5, 2) - std::pow((v - 12) / 8, 4)) +
                     70 * std::exp(-std::pow((u - 14) / 6, 4) - std::pow((v - 17) / 2.5, 2));
        }
        return value;
    });
}

class MatchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesEqualTheReference()
    {
        const Image scene = samples::drawDeadLeaves(isSimulated() ? Shape{70, 66} : Shape{230, 190}, 3);
        const Step step = stepWithReference(scene.cropped({2, 4, scene.shape().width, scene.shape().height}),
                                            "match steep-views=false min-inliers=6 descriptor=rootsift");
        if (isSimulated()) {
            QCOMPARE(shapesIn<Polygon>(runOnDevice(step, scene).detections).size(), 1U);
            // Oclgrind takes long over the FFT in `align`, which the convolution suite checks with every table.
            if (opencl::Tuning(executor().device()).tableName() == "cpu")
                QVERIFY(runOnDevice(stepWithReference(scene, "align"), scene).warning.empty());
            return;
        }
        const Detections found = runOnDevice(step, scene).detections;
        const double expectedInliers = columnIn(runReference(step, scene).detections, "inliers").at(0);
        QCOMPARE_LE(std::abs(columnIn(found, "inliers").at(0) - expectedInliers), 0.02 * expectedInliers);
        QCOMPARE_LT(maxCornerError(shapesIn<Polygon>(found).at(0), {1, 0, 2, 0, 1, 4, 0, 0, 1}, {228, 186}), 0.2);
    }

    void objectIsFoundRotatedScaledAndTilted()
    {
        SKIP_IF_SIMULATED();
        const Image object = samples::drawDeadLeaves({320, 300}, 5);
        const Step step = stepWithReference(object);
        for (const samples::Viewpoint& viewpoint :
             {samples::Viewpoint{150, 160, 130, 0.6}, samples::Viewpoint{160, 150, 25, 1.1, 3}}) {
            const std::vector<Polygon> found =
                shapesIn<Polygon>(runOnDevice(step, samples::renderView(object, {400, 420}, viewpoint)).detections);
            QCOMPARE(found.size(), 1U);
            QCOMPARE_LT(maxCornerError(found[0], viewpoint.homography({400, 420}), {320, 300}), 1.5);
        }
        for (const Image& other :
             {samples::drawDeadLeaves({400, 420}, 6), randomImage({200, 200}, SampleType::UInt8),
              randomImage({1, 1}, SampleType::UInt8),
              generateImage({320, 300}, SampleType::UInt8, [&](int x, int y, int) { return object.at(319 - x, y); })})
            QVERIFY(shapesIn<Polygon>(runOnDevice(step, other).detections).empty());
    }

    void everyCopyIsFoundDeterministically()
    {
        SKIP_IF_SIMULATED();
        const Image object = samples::drawDeadLeaves({160, 160}, 5);
        const Image frame = generateImage({560, 200}, SampleType::UInt8, [&](int x, int y, int) {
            const int u = x % 180 - 20;
            const int v = y - 20;
            return x >= 540 || u < 0 || v < 0 || v >= 160 ? 90 : x / 180 == 1 ? object.at(v, 159 - u) : object.at(u, v);
        });
        const std::vector<FrameResult> results =
            runOnFrames({stepOf("crop x=6"), stepWithReference(object, "match steep-views=false")},
                        std::vector(20, frame))
                .results;
        std::vector<Polygon> found = shapesIn<Polygon>(results[0].detections);
        QCOMPARE(found.size(), 3U);
        Homography reported{};
        std::ranges::copy(results[0].detections.tables.at(0).find(Role::Transform)->numbers(2), reported.begin());
        QCOMPARE_LT(maxCornerError(found[2], reported, {160, 160}), 0.01);
        std::ranges::sort(found, {}, &Polygon::x);
        QCOMPARE_LT(maxCornerError(found[1], {0, -1, 359, 1, 0, 20, 0, 0, 1}, {160, 160}), 1);

        QCOMPARE_LT(std::abs(std::ranges::max(columnIn(results[0].detections, "angle")) - 90), 0.5);
        QCOMPARE_LT(std::abs(found[2].x - 459.5), 0.5);
        QVERIFY(std::ranges::all_of(
            results, [&](const FrameResult& result) { return result.detections == results[0].detections; }));
    }

    void implausibleHomographiesAreRejected()
    {
        QVERIFY(ops::isPlausible({0.8, 0.3, 9, -0.2, 1, 4, 0.002, 0, 1}, {100, 100}));
        for (const Homography& homography : {Homography{-1, 0, 0, 0, 1, 0, 0, 0, 1},
                                             {1, 0, 0, 0, 1, 0, -0.02, 0, 1},
                                             {1, 0, 0, 0, 0.05, 0, 0, 0, 1},
                                             {0.01, 0, 0, 0, 0.01, 0, 0, 0, 1}})
            QVERIFY(!ops::isPlausible(homography, {100, 100}));
    }

    void referenceMustBeGivenAndHaveDetail()
    {
        SKIP_IF_SIMULATED();
        const Image blank = generateImage({60, 60}, SampleType::UInt8, [](int, int, int) { return 5; });
        VERIFY_CONTAINS(errorOf([&] { runOnDevice(stepOf("match"), blank); }), "2: match: it needs a reference");
        VERIFY_CONTAINS(errorOf([&] { runOnDevice(stepWithReference(blank), blank); }), "too little detail");
    }

    void warpEqualsItsReference()
    {
        const Step step = ops::warpStep({0.9, 0.21, -2.3, -0.17, 1.05, 3.4, 0.001, 0, 1}, {21, 17});
        const Image image = randomImage({19, 23, 3}, SampleType::UInt16);
        QCOMPARE_LT(relativeError(runOnDevice(step, image).image, runReference(step, image).image), 1e-4);
    }

    void tinyReferenceIsFoundAndNothingElse()
    {
        SKIP_IF_SIMULATED();
        const Image scene = samples::drawDeadLeaves({360, 300}, 4);
        const samples::Viewpoint viewpoint{180, 150, 20, 1.1};
        const Image view = samples::renderView(scene, {340, 280}, viewpoint);
        for (const int left : {100, 160, 220}) {
            const Step step = stepWithReference(scene.cropped({left, 120, left + 56, 176}));
            const std::vector<Polygon> found = shapesIn<Polygon>(runOnDevice(step, view).detections);
            const Point centre =
                transformPoint(viewpoint.homography({340, 280}), {static_cast<float>(left) + 27.5F, 147.5});
            QCOMPARE(found.size(), 1U);
            QCOMPARE_LT(std::hypot(found[0].x - centre.x, found[0].y - centre.y), 1.5);
            QVERIFY(runOnDevice(step, samples::drawDeadLeaves({340, 280}, 9)).detections.tables.at(0).empty());
        }
    }

    void referenceWithTooFewKeypointsIsFoundAsTemplate()
    {
        const Step step =
            stepWithReference(drawHooks({24, 24}, SampleType::UInt8, {{0, 0}}), "match steep-views=false");
        const Image frame = drawHooks({45, 33}, SampleType::UInt8, {{13.4F, 5.7F}});
        const std::vector<Polygon> found = shapesIn<Polygon>(runOnDevice(step, frame).detections);
        QCOMPARE(found.size(), 1U);
        QCOMPARE_LT(maxCornerError(found[0], {1, 0, 13.4, 0, 1, 5.7, 0, 0, 1}, {24, 24}), 0.15);
        const Polygon expected = shapesIn<Polygon>(runReference(step, frame).detections).at(0);
        QCOMPARE_LT(std::hypot(found[0].x - expected.x, found[0].y - expected.y), 0.01);
    }

    void templateIsFoundInEveryCopyAndTileButNotAlongAnEdge()
    {
        SKIP_IF_SIMULATED();
        const Image hook = drawHooks({24, 24}, SampleType::UInt8, {{0, 0}});
        const Image frame = drawHooks({1501, 1203, 3}, SampleType::UInt16, {{30.5, 40}, {740, 590.25}, {1470, 1170}});
        const Detections whole = runOnDevice(stepWithReference(hook), frame).detections;
        std::vector<Polygon> found = shapesIn<Polygon>(whole);
        QCOMPARE(found.size(), 3U);
        std::ranges::sort(found, {}, &Polygon::x);
        QCOMPARE_LT(maxCornerError(found[1], {1, 0, 740, 0, 1, 590.25, 0, 0, 1}, {24, 24}), 0.15);
        {
            const ScopedMemoryLimit limited(64'000'000);
            std::vector<Polygon> tiled = shapesIn<Polygon>(runOnDevice(stepWithReference(hook), frame).detections);
            std::ranges::sort(tiled, {}, &Polygon::x);
            QVERIFY(std::ranges::equal(found, tiled, [](const Polygon& a, const Polygon& b) {
                return std::hypot(a.x - b.x, a.y - b.y) < 0.01;
            }));
        }

        const Image edge = generateImage({200, 160}, SampleType::UInt8, [](int x, int y, int) {
            return 120 + 80 * std::tanh((x - 0.3 * y - 70) / 2);
        });
        QVERIFY(shapesIn<Polygon>(runOnDevice(stepWithReference(edge.cropped({74, 60, 114, 100})), edge).detections)
                    .empty());
        QVERIFY(shapesIn<Polygon>(runOnDevice(stepWithReference(hook), edge).detections).empty());
    }

    void templateConfirmsAMotionUnlessItIsAStraightEdge()
    {
        const auto confirmsItself = [](const Image& image) {
            const ops::TemplateMatcher matcher = ops::TemplateMatcher::of(image, image.shape().size()).value();
            return matcher.confirms(matcher.respondOnHost(image).thumbnail, {1, 0, 0, 0, 1, 0, 0, 0, 1});
        };
        QVERIFY(confirmsItself(drawHooks({24, 24}, SampleType::UInt8, {{0, 0}})));
        QVERIFY(!confirmsItself(generateImage({24, 24}, SampleType::UInt8, [](int x, int y, int) {
            return 120 + 80 * std::tanh((x - 0.3 * y - 8) / 2);
        })));
    }

    void alignFollowsAnOutlineWhoseTextureChanges()
    {
        SKIP_IF_SIMULATED();
        // The larger frames are correlated at a third of their size.
        for (const Shape shape : {Shape{201, 167}, Shape{701, 560, 3}}) {
            const float middle = static_cast<float>(shape.height) / 2;
            const Image fixed = samples::drawSpottedSpecimen(shape, {middle, middle}, 1);
            const Image moved = samples::drawSpottedSpecimen(shape, {middle + 21.4F, middle - 8.7F}, 2);
            const FrameResult result = runOnFrames(pipelineOf("align"), {fixed, moved}).results.at(1);
            const Homography found = result.motion.value().matrix;
            QVERIFY(found[0] == 1 && found[1] == 0 && found[4] == 1);
            QCOMPARE_LT(std::hypot(found[2] - 21.4, found[5] + 8.7), 0.7);
            QCOMPARE_LT(
                relativeError(result.image.cropped({0, 20, 170, 160}),
                              runReference(stepWithReference(fixed, "align"), moved).image.cropped({0, 20, 170, 160})),
                1e-3);
        }
    }

    void alignDeformsOnlyWhatIsDeformed()
    {
        SKIP_IF_SIMULATED();
        const Image scene = samples::drawDeadLeaves({400, 400}, 2);
        const std::vector stack{samples::renderView(scene, {260, 240}, {200, 200}),
                                samples::renderView(scene, {260, 240}, {206.3, 191.5}),
                                samples::renderView(scene, {260, 240}, {203, 198, 0, 1.06})};
        const std::vector<FrameResult> results = runOnFrames(pipelineOf("align"), stack).results;
        const Homography drifted = results.at(1).motion.value().matrix;
        QCOMPARE(drifted[0] * drifted[4] - drifted[1] * drifted[3], 1.0);
        QCOMPARE_LT(std::hypot(drifted[2] + 6.3, drifted[5] - 8.5), 0.1);
        VERIFY_NEAR(results.at(2).motion.value().matrix[0], 1.06, 0.003);
    }

    void alignRemovesDriftFromStack()
    {
        SKIP_IF_SIMULATED();
        const Image scene = samples::drawDeadLeaves({400, 400}, 2);
        std::vector<Image> stack;
        for (const double drift : {0.0, 1.0, 2.0, 3.0})
            stack.push_back(
                samples::renderView(scene, {260, 240}, {200 + 3.3 * drift, 200 - 2.6 * drift, drift > 1 ? drift : 0}));
        const auto spreadAfter = [&](const QString& steps) {
            const Image spread =
                runOnFrames(pipelineOf(steps + "| crop x=30 y=30 width=180 height=160 | project method=std"), stack)
                    .results.at(0)
                    .image;
            return std::ranges::max(spread.samples<float>());
        };
        QVERIFY(spreadAfter("gaussian") > 40 && spreadAfter("gaussian | align") < 2);

        const Pipeline pipeline = pipelineOf("crop x=4 | align");
        stack.push_back(randomImage({260, 240}, SampleType::UInt8));
        const std::vector<FrameResult> whole = runOnFrames(pipeline, stack).results;
        QVERIFY(whole[3].warning.empty() && whole[4].warning.starts_with("align could not register frame 4"));
        const ScopedMemoryLimit limited(7'000'000);
        QCOMPARE(relativeError(runOnFrames(pipeline, stack).results.at(3).image, whole[3].image), 0);
    }
};

OCELLUS_SUITE(match, MatchTest);

} // namespace
} // namespace ocellus::test

#include "match_test.moc"
