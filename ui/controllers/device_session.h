#pragma once

#include "engine/runtime/executor.h"
#include "ui/controllers/engine_bridge.h"

namespace ocellus::controllers {

/// An open device and its executor. The destructor joins threads, so the UI thread must not be the last owner.
struct EngineBridge::DeviceSession {
    DeviceSession(const opencl::DeviceInfo& device, EngineBridge& bridge);

    PreviewBuilder previews; ///< Declared before the executor, whose jobs use it
    runtime::Executor executor;
};

/// A `locate` function for EngineBridge::spanSink(), for a job on a single source.
inline auto frameLocatorFor(int sourceId)
{
    return [sourceId](int frame) { return io::FrameAddress{sourceId, frame}; };
}

} // namespace ocellus::controllers
