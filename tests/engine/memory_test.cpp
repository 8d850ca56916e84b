#include "engine/diagnostics/samples/scenes.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/property.h"
#include "tests/support/suite.h"

#include <future>

namespace ocellus::test {
namespace {

bool areSame(const RunOutput& a, const RunOutput& b)
{
    return std::ranges::equal(a.results, b.results, [](const FrameResult& one, const FrameResult& other) {
        return relativeError(one.image, other.image) == 0 && one.detections == other.detections &&
               one.mapping == other.mapping;
    });
}

QString anyStep()
{
    const QString border = *rc::gen::element<const char*>("nearest", "reflect", "mirror", "wrap", "zero");
    const int number = *rc::gen::inRange(1, 9);
    return *rc::gen::element<QString>(
        QString("gaussian sigma=%1 border=%2").arg(number / 2.0).arg(border),
        QString("convolve weights=1,-2;3,%1 border=%2").arg(number).arg(border),
        QString("convolve preset=motion size=%1 angle=30 border=%2").arg(2 * number).arg(border), "gradient", "canny",
        "median", "threshold", "invert", "channel", "combine by=add", QString("crop x=%1 y=1").arg(number),
        QString("resize scale=%1").arg(0.4 + number / 9.0), QString("background radius=%1").arg(2 * number),
        "circles max-radius=16", "ellipses max-radius=16", "circles show=votes", "lines show=edges", "lines",
        "segments min-length=16", "features octaves=1 export-descriptors=true");
}

/// Runs under a memory limit, which is doubled until it suffices.
RunOutput runWithin(std::size_t limit, const Pipeline& pipeline, const std::vector<Image>& frames)
{
    for (;; limit *= 2) {
        const ScopedMemoryLimit limited(limit);
        try {
            RunOutput run = runOnFrames(pipeline, frames);
            RC_ASSERT(executor().heldBytes() <= limit);
            return run;
        } catch (const Error& error) {
            RC_ASSERT(QString(error.what()).contains("even in tiles, this needs"));
        }
    }
}

class MemoryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tiledEqualsWhole()
    {
        int tiles = 0;
        QVERIFY(checkProperty([&] {
            const Shape shape{*rc::gen::inRange(150, 420), *rc::gen::inRange(150, 330), *rc::gen::element(1, 1, 3)};
            const std::vector frames{samples::drawDeadLeaves(shape, *rc::gen::inRange(1, 99)).as(SampleType::Float32)};
            const Pipeline pipeline = pipelineOf(anyStep() + "|" + anyStep());
            const RunOutput tiled = runWithin(*rc::gen::inRange(20'000, 600'000), pipeline, frames);
            tiles += tiled.tiles;
            RC_ASSERT(areSame(tiled, runOnFrames(pipeline, frames)));
        }));
        QCOMPARE_GT(tiles, 1000);
    }

    void volumeResultIsIndependentOfMemoryLimit()
    {
        QVERIFY(checkProperty([] {
            const std::vector<Image> stack =
                randomStack({*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 50), *rc::gen::element(1, 3)},
                            SampleType::Float32, *rc::gen::inRange(1, 30));
            const Pipeline pipeline = pipelineOf(*rc::gen::element<const char*>(
                "volume", "gaussian | volume", "gaussian-3d border=reflect", "gaussian-3d sigma-z=0.5 | project axis=y",
                "project method=std | gradient", "resize | project axis=x method=sum"));
            RC_ASSERT(
                areSame(runWithin(*rc::gen::inRange(5'000, 400'000), pipeline, stack), runOnFrames(pipeline, stack)));
        }));
    }

    void twoJobsStayWithinMemoryLimit()
    {
        constexpr std::size_t limit = 1'500'000;
        runtime::Executor own(executor().device());
        own.limitMemory(limit);
        const auto ended = std::make_shared<std::promise<runtime::JobEnd>>();
        own.preview(
            {.source = std::make_shared<runtime::MemoryFrameSource>(randomStack({100, 100}, SampleType::Float32, 60)),
             .frames = {0, 60},
             .pipeline = pipelineOf("gaussian-3d"),
             .reuse = runtime::Reuse::Steps,
             .onEnd = [ended](const runtime::JobEnd& end) { ended->set_value(end); }});
        const std::vector<Image> frames = randomStack({600, 400}, SampleType::Float32, 3);
        const Pipeline pipeline = pipelineOf("gaussian sigma=30 | canny");
        QVERIFY(areSame(runOnFrames(pipeline, frames, {}, own), runOnFrames(pipeline, frames)));
        QVERIFY(!ended->get_future().get().error);
        QVERIFY(own.peakBytes() > limit / 2 && own.peakBytes() <= limit);
    }

    void failedAllocationLeadsToSmallerTiles()
    {
        constexpr int side = 8200;
        opencl::DeviceInfo overstated = executor().device();
        if (overstated.maxAllocation >= sizeof(float) * side * side)
            QSKIP("Needs a small device, as CTest arranges");
        overstated.maxAllocation = overstated.memory;
        runtime::Executor own(overstated);
        Image image({side, side}, SampleType::UInt8);
        std::ranges::fill(image.samples<std::uint8_t>(), 3);
        const RunOutput run = runOnFrames(pipelineOf("convolve weights=2"), {image}, {}, own);
        QCOMPARE_GT(run.tiles, 1);
        QCOMPARE(std::ranges::count(run.results.at(0).image.samples<float>(), 6), side * side);
    }

    void estimateComesFirstAndErrorGivesNeededSize()
    {
        std::vector<plan::MemoryEstimate> estimates;
        runtime::Job job{
            .source = std::make_shared<runtime::MemoryFrameSource>(randomStack({200, 100}, SampleType::UInt8, 10)),
            .frames = {0, 10},
            .pipeline = pipelineOf("convolve weights=2 | volume")};
        job.onEstimate = [&](const plan::MemoryEstimate& estimate) { estimates.push_back(estimate); };
        job.onFrame = [&](const FrameResult&) { QCOMPARE(estimates.size(), 1U); };
        const ScopedMemoryLimit limited(500'000);
        QVERIFY(executor().run(job));
        QVERIFY(estimates.at(0).describe() ==
                "needs 900 KB and may take 500 KB, so part of the volume stays off the device");
        VERIFY_CONTAINS(errorOf([] {
                            runOnDevice(stepOf("gaussian sigma=100"), randomImage({400, 400}, SampleType::UInt8));
                        }),
                        "2: gaussian: even in tiles, this needs 1.4 MB");
    }
};

OCELLUS_SUITE(memory, MemoryTest);

} // namespace
} // namespace ocellus::test

#include "memory_test.moc"
