#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

constexpr std::array allTypes{SampleType::UInt8, SampleType::UInt16, SampleType::Float32};

QList<float> resultOf(const QString& step, const QList<float>& row, SampleType type = SampleType::Float32)
{
    const Image image = generateImage({static_cast<int>(row.size()), 1}, type, [&](int x, int, int) { return row[x]; });
    const Image result = runOnDevice(stepOf(step), image).image.as(SampleType::Float32);
    return {result.samples<float>().begin(), result.samples<float>().end()};
}

class PreparationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equalsTheReference_data()
    {
        QTest::addColumn<QString>("step");
        QTest::addColumn<double>("tolerance");
        for (const char* step : {"median", "threshold level=0.25", "threshold level=100 keep=dark", "channel take=blue",
                                 "crop width=40 height=3", "resize scale=0.37 method=nearest"})
            QTest::newRow(step) << step << 0.0;
        for (const char* step : {"invert", "channel", "resize scale=0.37", "resize width=70 height=11"})
            QTest::newRow(step) << step << 1e-6;
    }

    void equalsTheReference()
    {
        QFETCH(const QString, step);
        QFETCH(const double, tolerance);
        for (const SampleType type : allTypes) {
            for (const Shape shape : {Shape{1, 1}, Shape{67, 5}, isSimulated() ? Shape{3, 9, 3} : Shape{131, 77, 3}}) {
                const Image image = randomImage(shape, type);
                QCOMPARE_LE(
                    relativeError(runOnDevice(stepOf(step), image).image, runReference(stepOf(step), image).image),
                    tolerance);
            }
        }
    }

    void medianRemovesSpecksAndKeepsSteps()
    {
        QCOMPARE(resultOf("median", {-1, -1, 90, -1, -1, 5, 5, NAN, 5}),
                 QList<float>({-1, -1, -1, -1, -1, 5, 5, 5, 5}));
        const QList<float> besideMissing = resultOf("median radius=2", {NAN, NAN, NAN, 1, 2, 3, 4});
        QVERIFY(std::isnan(besideMissing[2]));
        QCOMPARE(besideMissing.mid(3), QList<float>({2, 3, 3, 4}));
        const Image image = randomImage({5, 4}, SampleType::UInt8);
        const Step wide = stepOf("median radius=6");
        QCOMPARE(relativeError(runOnDevice(wide, image).image, runReference(wide, image).image), 0);
    }

    void medianIsExactAtEveryKindOfRadius()
    {
        for (const int radius : isSimulated() ? QList{2, 3} : QList{1, 2, 3, 15, 16, 25}) {
            for (const SampleType type : allTypes) {
                Image image = randomImage(isSimulated() ? Shape{61, 2} : Shape{83, 70, radius < 4 ? 2 : 1}, type);
                for (std::size_t i = 0; type == SampleType::Float32 && i < image.shape().samples(); ++i) {
                    float& sample = image.samples<float>()[i];
                    sample = i < image.shape().samples() / 3 && i % 5 < 3 ? NAN : sample - 0.5F;
                }
                const Step step = stepOf(QString("median radius=%1").arg(radius));
                const Image got = runOnDevice(step, image).image.as(SampleType::Float32);
                QVERIFY2(
                    std::ranges::equal(got.samples<float>(), runReference(step, image).image.samples<float>(),
                                       [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }),
                    qPrintable(QString::number(radius)));
            }
        }
    }

    void invertUsesTypeRangeOrImageRange()
    {
        QCOMPARE(resultOf("invert", {10, 200}, SampleType::UInt8), QList<float>({245, 55}));
        QCOMPARE(resultOf("invert", {10, 200}, SampleType::UInt16), QList<float>({65525, 65335}));
        QCOMPARE(resultOf("invert", {-2, 0, 10}), QList<float>({10, 8, -2}));
    }

    void invertCommutesWithBlur()
    {
        SKIP_IF_SIMULATED();
        for (const SampleType type : allTypes) {
            std::vector<Image> frames;
            for (const int level : {50, 100, 200})
                frames.push_back(
                    generateImage({20, 20}, type, [=](int x, int y, int) { return level + (x == y ? 20 : 0); }));
            for (const QString start : {"", "threshold level=110 | "}) {
                const RunOutput before = runOnFrames(pipelineOf(start + "invert | gaussian"), frames);
                const RunOutput after = runOnFrames(pipelineOf(start + "gaussian | invert"), frames);
                for (std::size_t i = 0; i < frames.size(); ++i)
                    VERIFY_NEAR(after.results.at(i).image.at(9, 10), before.results.at(i).image.at(9, 10), 0.05);
            }
        }
        const Image grey = generateImage({9, 9}, SampleType::UInt8, [](int, int, int) { return 50; });
        VERIFY_NEAR(runOnDevice(pipelineOf("gaussian | invert"), grey).image.at(4, 4), 205, 1e-3);
    }

    void hugeValueDoesNotRoundAwayAnInvertedImage()
    {
        const Image image =
            generateImage({30, 20}, SampleType::Float32, [](int x, int y, int) { return x + y == 0 ? 4e9 : x; });
        QCOMPARE(runOnDevice(stepOf("invert"), image).image.at(9, 5), 20);
    }

    void valueEqualToThresholdCountsAsDark()
    {
        QCOMPARE(resultOf("threshold level=-2", {-3, -2, -1, NAN}), QList<float>({0, 0, 255, 0}));
        QCOMPARE(resultOf("threshold level=-2 keep=dark", {-3, -2, -1, NAN}), QList<float>({255, 255, 0, 0}));
    }

    void resizingKeepsCentresAndMeans()
    {
        QCOMPARE(resultOf("resize scale=2", {0, 8}), QList<float>({0, 2, 6, 8, 0, 2, 6, 8}));
        QCOMPARE(resultOf("resize width=4", {0, 8, 0, 8, 0, 8, 0, 8}).mid(1, 2), QList<float>({4, 4}));
        QCOMPARE(resultOf("crop x=1 width=2", {5, 6, 7, 8}), QList<float>({6, 7}));
        VERIFY_CONTAINS(errorOf([] { resultOf("crop x=4", {5, 6, 7, 8}); }), "2: crop: x=4 and y=0 lie outside");
    }

    void detectionsStayInTheFramesCoordinates()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Circle> truth{{150.3F, 110.6F, 40}};
        const RunOutput run = runOnFrames(pipelineOf("crop x=37 y=21 | resize scale=0.5 | crop x=9 | circles"),
                                          {samples::drawDroplets({260, 200}, truth, 1)}, PixelSize{0.25, 0.25});
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(run.results.at(0).detections), truth), 0.15);
        QVERIFY(run.results[0].imagePixelSize() == PixelSize({0.5, 0.5}));

        const Image fibre = samples::drawFibres({260, 200}, std::vector<Segment>{{20, 30, 240, 170}}, 1);
        const Line whole = shapesIn<Line>(runOnDevice(stepOf("lines"), fibre).detections).at(0);
        const Line part =
            shapesIn<Line>(runOnDevice(pipelineOf("crop x=37 y=21 | resize scale=0.5 | lines"), fibre).detections)
                .at(0);
        QVERIFY(std::abs(part.rho - whole.rho) < 0.4 && std::abs(part.theta - whole.theta) < 0.2);
    }

    void backgroundEqualsTheReference()
    {
        for (const char* step : {"background radius=3", "background radius=20 objects=dark"}) {
            for (const Shape shape : {Shape{1, 1}, isSimulated() ? Shape{13, 4} : Shape{131, 77, 3}}) {
                const Image image = randomImage(shape, SampleType::UInt16);
                // Without the offset, the relative error of a result near zero would be meaningless.
                const auto withOffset = [](const Image& result) {
                    return rescaled(result, 1, 65535, SampleType::Float32);
                };
                QCOMPARE_LT(relativeError(withOffset(runOnDevice(stepOf(step), image).image),
                                          withOffset(runReference(stepOf(step), image).image)),
                            1e-5);
            }
        }
    }

    void backgroundRemovesRampAndKeepsObjects()
    {
        SKIP_IF_SIMULATED();
        const auto object = [](int x, int y, int) { return std::hypot(x - 90, y - 60) < 15 ? 100 : 0; };
        const Image image = generateImage({200, 120}, SampleType::Float32, [&](int x, int y, int) {
            return 500 + 0.1 * x + 0.05 * y + object(x, y, 0);
        });
        QCOMPARE_LT(relativeError(runOnDevice(stepOf("background radius=20"), image).image,
                                  generateImage(image.shape(), image.type(), object)),
                    0.03);
    }

    void flatFieldIsDividedOut()
    {
        const TempDir tempDir;
        Step step = stepOf("background");
        const Image flat = generateImage({4, 1}, SampleType::UInt8, [](int x, int, int) {
            return std::array{100, 200, 0, 100}.at(x);
        });
        step.settings.set(step.operation->setting("flat"), FileName{tempDir.write("flat.png", flat)});
        const Image image =
            generateImage({4, 1, 3}, SampleType::UInt16, [](int, int, int channel) { return 10 * channel; });
        const Image expected = generateImage({4, 1, 3}, SampleType::Float32, [](int x, int, int channel) {
            return channel * std::array{10, 5, 0, 10}.at(x);
        });
        QCOMPARE(relativeError(runOnDevice(step, image).image, expected), 0);
        VERIFY_CONTAINS(errorOf([&] {
                            runOnDevice(step, randomImage({3, 1}, SampleType::UInt8));
                        }),
                        "is 4×1, and the image 3×1");
    }

    void otsuSeparatesTwoClassesAtEveryBitDepth()
    {
        QCOMPARE(resultOf("threshold", {1, 2, 3, 2, 9, 11, NAN}), QList<float>({0, 0, 0, 0, 255, 255, 0}));
        QCOMPARE(resultOf("threshold", {7, 7, 7}), QList<float>({0, 0, 0}));
        const Image image = samples::drawDroplets({61, 47}, std::vector<Circle>{{30, 22, 15}}, 1);
        const Image expected = runReference(stepOf("threshold"), image).image;
        QVERIFY(expected.at(30, 22) == 255 && expected.at(3, 3) == 0);
        for (const Image& scaled :
             {image, rescaled(image, 16, 300, SampleType::UInt16), rescaled(image, 1e-3, -1, SampleType::Float32)})
            QCOMPARE(relativeError(runOnDevice(stepOf("threshold"), scaled).image, expected), 0);
    }
};

OCELLUS_SUITE(preparation, PreparationTest);

} // namespace
} // namespace ocellus::test

#include "preparation_test.moc"
