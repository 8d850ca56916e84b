#pragma once

#include "engine/base/span.h"
#include "engine/platform/ipc_message.h"

namespace ocellus::platform {

/// The type of a request to a child process, sent as the message's first value.
enum class ChildRequest { ProbeDriver, TestDevice, MeasureDeviceSpeed, BuildKernel, ReadKernelCode, RunKernel };

/// The child crashed or timed out. The message says which, as in "crashed (Segmentation fault)".
class ChildProcessError : public Error {
public:
    using Error::Error;
};

/// The timeout and cancellation check for a call to a child process.
struct WaitOptions {
    std::chrono::duration<double> limit;

    /// After cancellation, the child gets a short grace period, so that a responsive one need not be restarted.
    std::function<bool()> isCancelled;
};

/// Runs work that may crash or hang in a second instance of this program. The process starts at the first request, and
/// restarts after a crash or timeout. Not thread-safe.
class ChildProcess {
public:
    ChildProcess() = default;
    ~ChildProcess() { stop(); }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Sends a request and waits for the reply. Rethrows the child's error, or throws ChildProcessError.
    IpcMessage call(const IpcMessage& request, const WaitOptions& waitOptions);

    bool isRunning() const { return socket_ >= 0; }
    void stop();

private:
    void start();
    std::string reapAndDescribeExit();

    int process_ = 0;
    int socket_ = -1;
};

/// Whether this process was started by a ChildProcess.
bool isChildProcess(int argc, char** argv);

/// The child's main loop. It answers requests, and exits as soon as the parent is gone, even in mid-request.
[[noreturn]] void runChildLoop(const std::function<IpcMessage(ChildRequest, IpcMessage& request)>& answer);

} // namespace ocellus::platform
