#include "tests/support/harness.h"

#include "engine/ops/common/channels.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/images.h"

#include <QCoreApplication>
#include <QStringList>
#include <QTest>

namespace ocellus::test {

runtime::Executor& executor()
{
    // Destroyed with the application, while the driver is still loaded.
    static std::unique_ptr<runtime::Executor> shared;
    if (!shared) {
        const QString spec = qEnvironmentVariable("OCELLUS_TEST_DEVICE", "auto");
        shared = std::make_unique<runtime::Executor>(opencl::chooseDevice(opencl::listDevices(), spec.toStdString()));
        qInfo("Device: %s", shared->device().name.c_str());
        qAddPostRoutine([] { shared.reset(); });
    }
    return *shared;
}

bool isSimulated()
{
    return executor().device().platform == "Oclgrind";
}

Step stepOf(const QString& text)
{
    std::vector<std::string> list;
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts))
        list.push_back(word.toStdString());
    return parseStep(ops::catalogue(), list);
}

Pipeline pipelineOf(const QString& steps)
{
    Pipeline pipeline;
    for (const QString& text : steps.split('|'))
        pipeline.push_back(stepOf(text));
    return pipeline;
}

RunOutput runOnFrames(const Pipeline& pipeline, std::vector<Image> frames, std::optional<PixelSize> pixelSize,
                      runtime::Executor& on)
{
    RunOutput run;
    const FrameRange all{0, static_cast<int>(frames.size())};
    on.run(
        {.source = std::make_shared<runtime::MemoryFrameSource>(std::move(frames), pixelSize),
         .frames = all,
         .pipeline = pipeline,
         .wantsPixels = true,
         .onProgress =
             [&](const runtime::Progress& progress) { run.tiles += progress.unit == runtime::Progress::Unit::Tiles; },
         .onFrame = [&](const FrameResult& result) { run.results.push_back(result); },
         .poisonsMemory = true});
    return run;
}

FrameResult runOnDevice(const Pipeline& pipeline, const Image& image)
{
    return runOnFrames(pipeline, {image}).results.at(0);
}

FrameResult runOnDevice(const Step& step, const Image& image)
{
    return runOnDevice(Pipeline{step}, image);
}

ops::ReferenceResult runReference(const Step& step, const Image& image)
{
    return ops::referenceOfStep(step, image);
}

void compareTiledWithWhole(const Step& step, const Image& image, std::size_t limit)
{
    const FrameResult whole = runOnDevice(step, image);
    const ScopedMemoryLimit limited(limit);
    const RunOutput tiled = runOnFrames({step}, {image});
    QCOMPARE_GE(tiled.tiles, 4);
    QCOMPARE(relativeError(tiled.results.at(0).image, whole.image), 0);
    QVERIFY(tiled.results[0].detections == whole.detections);
    for (const Table& table : whole.detections.tables) {
        QVERIFY(!table.empty());
    }
}

} // namespace ocellus::test
