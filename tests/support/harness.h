#pragma once

#include "engine/ops/operation.h"
#include "engine/run/executor.h"

#include <QString>

namespace ocellus::test {

/// One for the whole program, on the device that OCELLUS_TEST_DEVICE names, or else on the best one.
Executor& executor();

/// Whether the device is Oclgrind, which is too slow for all but small pictures.
bool isSimulated();

/// As in "gaussian sigma=2". Values cannot hold spaces.
Step stepOf(const QString& words);

FrameResult runOnDevice(const Pipeline& pipeline, const Image& picture);
FrameResult runOnDevice(const Step& step, const Image& picture);
Expectation runReference(const Step& step, const Image& picture);

} // namespace ocellus::test

#define SKIP_IF_SIMULATED()                                                                                            \
    if (isSimulated())                                                                                                 \
    QSKIP("Too large for the simulator")
