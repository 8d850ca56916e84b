#pragma once

#include "engine/run/executor.h"
#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// An open device. The last owner waits for its threads, so that is never the UI thread.
struct EngineBridge::DeviceSession {
    DeviceSession(const DeviceInfo& device, EngineBridge& bridge);

    PreviewBuilder previews; ///< Before the executor, whose jobs use it
    Executor executor;
};

inline auto frameLocatorFor(int sourceId)
{
    return [sourceId](int frame) { return FrameAddress{sourceId, frame}; };
}

} // namespace ocellus
