#include "tests/support/harness.h"

#include "engine/run/still_frames.h"

#include <QCoreApplication>
#include <QStringList>

namespace ocellus::test {

Executor& executor()
{
    // Closed with the application, while the driver is still loaded.
    static std::unique_ptr<Executor> shared;
    if (!shared) {
        const QString spec = qEnvironmentVariable("OCELLUS_TEST_DEVICE", "auto");
        shared = std::make_unique<Executor>(chooseDevice(listDevices(), spec.toStdString()));
        qInfo("Device: %s", shared->device().name.c_str());
        qAddPostRoutine([] { shared.reset(); });
    }
    return *shared;
}

bool isSimulated()
{
    return executor().device().platform == "Oclgrind";
}

Step stepOf(const QString& words)
{
    std::vector<std::string> list;
    for (const QString& word : words.split(' ', Qt::SkipEmptyParts))
        list.push_back(word.toStdString());
    return parseStep(catalogue(), list);
}

FrameResult runOnDevice(const Pipeline& pipeline, const Image& picture)
{
    FrameResult kept;
    executor().run({.source = std::make_shared<StillFrames>(std::vector{picture}),
                    .frames = {0, 1},
                    .pipeline = pipeline,
                    .wantsPixels = true,
                    .onFrame = [&](const FrameResult& result) { kept = result; }});
    return kept;
}

FrameResult runOnDevice(const Step& step, const Image& picture)
{
    return runOnDevice(Pipeline{step}, picture);
}

Expectation runReference(const Step& step, const Image& picture)
{
    return operationOf(step).reference(step.settings, picture);
}

} // namespace ocellus::test
