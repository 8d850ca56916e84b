#pragma once

#include "engine/runtime/executor.h"
#include "ui/controllers/engine_bridge.h"

namespace ocellus {

/// An open device and its executor. The destructor joins threads, so the UI thread must not be the last owner.
struct EngineBridge::DeviceSession {
    DeviceSession(const DeviceInfo& device, EngineBridge& bridge);

    PreviewBuilder previews; ///< Declared before the executor, whose jobs use it
    Executor executor;
};

/// A `locate` function for EngineBridge::spanSink(), for a job on a single source.
inline auto frameLocatorFor(int sourceId)
{
    return [sourceId](int frame) { return FrameAddress{sourceId, frame}; };
}

} // namespace ocellus
