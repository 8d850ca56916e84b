#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/features/feature_finder.h"
#include "engine/ops/features/keypoint_table.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <numeric>

namespace ocellus::test {
namespace {

Detections featuresIn(const Image& image, const QString& settings = {})
{
    return runOnDevice(stepOf("features " + settings), image).detections;
}

/// Counts the keypoints of `expected` that match one in `actual` in position, response, angle and descriptor. Rounding
/// may move a wavelet by a pixel, so a few never match.
std::size_t countMatches(const Detections& actual, const Detections& expected)
{
    const std::vector<Keypoint> found = shapesIn<Keypoint>(actual);
    const std::vector<Keypoint> all = shapesIn<Keypoint>(expected);
    const ops::Descriptors foundDescriptors = ops::Descriptors::of(actual.tables.at(0));
    const auto [length, wantedValues] = ops::Descriptors::of(expected.tables.at(0));
    std::size_t matches = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Keypoint& wanted = all[i];
        const auto nearest =
            std::ranges::min_element(found, {}, [&](const Keypoint& keypoint) { return distance(keypoint, wanted); });
        const auto ours = std::span(foundDescriptors.values).subspan((nearest - found.begin()) * length, length);
        const auto theirs = std::span(wantedValues).subspan(i * length, length);
        matches += distance(*nearest, wanted) < 0.02 && std::abs(nearest->response / wanted.response - 1) < 1e-3 &&
                   std::abs(std::remainder(nearest->angle - wanted.angle, 360)) < 1 &&
                   (length == 0 || std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0.0) > 0.999);
    }
    return matches;
}

class FeaturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equalTheReference_data()
    {
        QTest::addColumn<QSize>("size");
        QTest::addColumn<int>("channels");
        QTest::addColumn<QString>("settings");
        QTest::newRow("small") << QSize(67, 65) << 1 << "max=6 threshold=0";
        if (isSimulated())
            return;
        QTest::newRow("four octaves") << QSize(517, 389) << 1 << "";
        QTest::newRow("colour, upright") << QSize(203, 151) << 3 << "descriptor=upright-rootsift octaves=2";
        for (const std::string_view kind : ops::descriptorSetting.options.subspan(1))
            QTest::newRow(kind.data()) << QSize(203, 151) << 1 << QString("descriptor=") + kind.data();
    }

    void equalTheReference()
    {
        QFETCH(const QSize, size);
        QFETCH(const int, channels);
        QFETCH(const QString, settings);
        const Image image = samples::drawDeadLeaves({size.width(), size.height(), channels}, 3);
        const Step step = stepOf("features export-descriptors=true " + settings);
        const Detections found = runOnDevice(step, image).detections;
        const Detections expected = runReference(step, image).detections;
        const std::size_t count = shapesIn<Keypoint>(expected).size();
        QCOMPARE_GE(count, 6U);
        QCOMPARE_LE(std::abs(std::ssize(shapesIn<Keypoint>(found)) - std::ssize(shapesIn<Keypoint>(expected))),
                    std::ssize(shapesIn<Keypoint>(expected)) / 200);
        QCOMPARE(ops::Descriptors::of(found.tables.at(0)).values.size(),
                 ops::Descriptors::of(expected.tables.at(0)).length * shapesIn<Keypoint>(found).size());
        QCOMPARE_GE(countMatches(found, expected), count - count / 50);
        QVERIFY(std::ranges::is_sorted(shapesIn<Keypoint>(found), std::greater{}, &Keypoint::response));
    }

    void tinyAndFlatImagesHaveNone()
    {
        QVERIFY(shapesIn<Keypoint>(featuresIn(randomImage({1, 1}, SampleType::UInt8))).empty());
        QVERIFY(shapesIn<Keypoint>(
                    featuresIn(generateImage({29, 31}, SampleType::Float32, [](int, int, int) { return -3; }),
                               "threshold=0"))
                    .empty());
    }

    void areIdenticalAcrossRunsAndBitDepths()
    {
        SKIP_IF_SIMULATED();
        const Image image = samples::drawDeadLeaves({640, 480}, 1);
        const Detections first = featuresIn(image, "export-descriptors=true");
        for (int run = 0; run < 3; ++run)
            QVERIFY(featuresIn(image, "export-descriptors=true") == first);
        QVERIFY(featuresIn(rescaled(image, 16, 77, SampleType::UInt16), "export-descriptors=true") == first);
        const std::vector<Keypoint> all = shapesIn<Keypoint>(first);
        QVERIFY(shapesIn<Keypoint>(featuresIn(image, "max=50")) == std::vector(all.begin(), all.begin() + 50));
    }

    void rotateWithTheImage()
    {
        SKIP_IF_SIMULATED();
        const Image image = samples::drawDeadLeaves({257, 257}, 1);
        const Image rotated =
            generateImage({257, 257}, SampleType::UInt8, [&](int x, int y, int) { return image.at(y, 256 - x); });
        Detections expected = featuresIn(image, "max=100 export-descriptors=true");
        Table& turned = expected.tables.at(0);
        for (std::size_t row = 0; const Keypoint& keypoint : turned.shapesAs<Keypoint>()) {
            turned.edit(fields::x)[row] = 256 - keypoint.y;
            turned.edit(fields::y)[row] = keypoint.x;
            turned.edit(turned.find(Role::Angle)->field)[row++] += 90;
        }
        QCOMPARE_GE(countMatches(featuresIn(rotated, "max=100 export-descriptors=true"), expected), 95U);
    }

    void areExactWhereIntegralImageOverflows()
    {
        SKIP_IF_SIMULATED();
        // The sums pass 2^32 some thirty times between the two spots.
        const Image image = generateImage({1536, 1536}, SampleType::UInt16, [](int x, int y, int) {
            const bool onDiagonal = x / 1024 == y / 1024;
            return onDiagonal && std::hypot(x % 1024 - 256.2, y % 1024 - 255.7) < 7 ? 9000 : 65000;
        });
        const std::vector<Keypoint> found = shapesIn<Keypoint>(featuresIn(image, "max=2"));
        QCOMPARE(found.size(), 2U);
        QCOMPARE(found[0].response, found[1].response);
        QCOMPARE_LT(std::hypot(found[0].x - 256.2, found[0].y - 255.7), 0.5);
        QCOMPARE_LT(std::hypot(found[1].x - 1280.2, found[1].y - 1279.7), 0.5);
    }

    void areAllKeptWhenTheyOverflowTheirList()
    {
        SKIP_IF_SIMULATED();
        const Image image = randomImage({300, 200}, SampleType::UInt8);
        const Step step = stepOf("features threshold=0 descriptor=none");
        const std::vector<Keypoint> found = shapesIn<Keypoint>(runOnDevice(step, image).detections);
        QCOMPARE_GT(found.size(), image.shape().pixels() / 80);
        QCOMPARE_LT(maxMatchError(found, shapesIn<Keypoint>(runReference(step, image).detections)), 0.05);
    }
};

OCELLUS_SUITE(features, FeaturesTest);

} // namespace
} // namespace ocellus::test

#include "features_test.moc"
