#include "engine/diagnostics/verify/verify.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

namespace ocellus::test {
namespace {

/// Each channel has a disc of its own, at x = 24 + 36 × channel.
Image discInEachChannel(int channels)
{
    return generateImage({12 + 36 * channels, 48, channels}, SampleType::UInt16, [](int x, int y, int channel) {
        return 100 + 900 * std::clamp(12.5 - std::hypot(x - 24 - 36 * channel, y - 24), 0.0, 1.0);
    });
}

class ChannelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void filtersTreatEachChannelAsAnImage_data()
    {
        QTest::addColumn<QString>("step");
        for (const char* step :
             {"gaussian sigma=1", "median", "gradient", "threshold", "canny", "resize scale=0.5", "crop x=3"})
            QTest::newRow(step) << step;
    }

    void filtersTreatEachChannelAsAnImage()
    {
        QFETCH(const QString, step);
        for (const int channels : isSimulated() ? QList{2} : QList{2, 5}) {
            const Image image = randomImage({19, 13, channels}, SampleType::UInt16);
            const Image together = runOnDevice(stepOf(step), image).image;
            QCOMPARE(together.shape().channels, channels);
            QCOMPARE_LT(relativeError(together, runReference(stepOf(step), image).image), 1e-5);
            QCOMPARE(relativeError(together.channel(1), runOnDevice(stepOf(step), image.channel(1)).image), 0.0);
        }
    }

    void detectorSearchesAllChannelsOrOne()
    {
        SKIP_IF_SIMULATED();
        const Image image = discInEachChannel(10);
        QCOMPARE(shapesIn<Circle>(runOnDevice(stepOf("circles"), image).detections).size(), 10U);
        const FrameResult ninth = runOnDevice(stepOf("circles channel=9"), image);
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(ninth.detections), {{348, 24, 12}}), 0.1);
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(runReference(stepOf("circles channel=9"), image).detections),
                                  {{348, 24, 12}}),
                    0.1);
        QCOMPARE(relativeError(ninth.image, image), 0.0);
        VERIFY_CONTAINS(errorOf([&] { runOnDevice(stepOf("circles channel=10"), image); }), "there is no channel 10");
    }

    void channelStepTakesOneOrTheMean()
    {
        const Image image = randomImage({19, 13, 4}, SampleType::UInt8);
        QCOMPARE(relativeError(runOnDevice(stepOf("channel channel=3"), image).image, image.channel(3)), 0.0);
        QCOMPARE(runOnDevice(stepOf("channel"), image).image.at(5, 7),
                 (image.at(5, 7, 0) + image.at(5, 7, 1) + image.at(5, 7, 2) + image.at(5, 7, 3)) / 4);
    }

    void combineReadsAnEarlierStep()
    {
        const Image image = randomImage({isSimulated() ? 19 : 301, isSimulated() ? 13 : 203, 2}, SampleType::UInt8);
        const Image fine = runOnDevice(stepOf("gaussian sigma=1"), image).image;
        const Image coarse = runOnDevice(stepOf("gaussian sigma=2"), fine).image;
        const Image expected = generateImage(image.shape(), SampleType::Float32, [&](int x, int y, int c) {
            return image.at(x, y, c) * (fine.at(x, y, c) - coarse.at(x, y, c));
        });
        const Pipeline pipeline =
            pipelineOf("gaussian sigma=1 | gaussian sigma=2 | combine with=1 | combine with=0 by=multiply");
        QCOMPARE_LT(relativeError(runOnDevice(pipeline, image).image, expected), 1e-6);
        SKIP_IF_SIMULATED();
        const auto verdicts = verify::verify(
            executor(), {std::make_shared<runtime::MemoryFrameSource>(std::vector{image}), {0, 1}, pipeline});
        QCOMPARE(
            std::ranges::count(verdicts.value(), verify::StepVerdict::Outcome::Agrees, &verify::StepVerdict::outcome),
            4);

        const ScopedMemoryLimit limit(400'000);
        const RunOutput tiled = runOnFrames(pipeline, {image});
        QCOMPARE_GT(tiled.tiles, 4);
        QCOMPARE_LT(relativeError(tiled.results.at(0).image, expected), 1e-6);
    }

    void combineRefusesWhatDoesNotFit()
    {
        const Image image = randomImage({19, 13}, SampleType::UInt8);
        VERIFY_CONTAINS(errorOf([&] { runOnDevice(pipelineOf("median | combine with=2"), image); }),
                        "only the output of an earlier step");
        VERIFY_CONTAINS(errorOf([&] { runOnDevice(pipelineOf("crop x=1 | combine"), image); }),
                        "18×13, and the other image 19×13");
    }
};

OCELLUS_SUITE(channels, ChannelsTest);

} // namespace

} // namespace ocellus::test

#include "channels_test.moc"
