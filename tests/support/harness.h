#pragma once

#include "engine/ops/operation.h"
#include "engine/runtime/executor.h"

#include <QString>

namespace ocellus::test {

/// The executor that all tests share, on the device that OCELLUS_TEST_DEVICE names, or else on the best one.
runtime::Executor& executor();

/// Whether the device is Oclgrind, which is too slow for all but small images.
bool isSimulated();

/// Parses a step, such as "gaussian sigma=2". Values cannot contain spaces.
Step stepOf(const QString& text);

/// Parses a pipeline, such as "gaussian | volume".
Pipeline pipelineOf(const QString& steps);

/// Caps the shared executor's memory for as long as it lives.
struct ScopedMemoryLimit {
    explicit ScopedMemoryLimit(std::size_t bytes) { executor().limitMemory(bytes); }
    ~ScopedMemoryLimit() { executor().limitMemory(std::nullopt); }
    ScopedMemoryLimit(const ScopedMemoryLimit&) = delete;
    ScopedMemoryLimit& operator=(const ScopedMemoryLimit&) = delete;
};

/// The result of runOnFrames().
struct RunOutput {
    std::vector<FrameResult> results;
    int tiles = 0; ///< Tiles executed in all passes of all steps. Counted only for a single frame.
};

RunOutput runOnFrames(const Pipeline& pipeline, std::vector<Image> frames, std::optional<PixelSize> pixelSize = {},
                      runtime::Executor& on = executor());

FrameResult runOnDevice(const Pipeline& pipeline, const Image& image);
FrameResult runOnDevice(const Step& step, const Image& image);
ops::ReferenceResult runReference(const Step& step, const Image& image);

/// Checks that the step needs several tiles under that memory limit, and gives exactly what it gives without one.
void compareTiledWithWhole(const Step& step, const Image& image, std::size_t limit);

} // namespace ocellus::test

#define SKIP_IF_SIMULATED()                                                                                            \
    if (isSimulated())                                                                                                 \
    QSKIP("Too large for the simulator")
