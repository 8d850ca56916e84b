#pragma once

#include "engine/core/ipc_message.h"
#include "engine/core/span.h"

namespace ocellus {

/// What a child process can be asked. It is the first value of a request.
enum class ChildRequest { ProbeDriver, TestDevice, MeasureDeviceSpeed, BuildKernel, ReadKernelCode, RunKernel };

/// The child crashed or ran out of time. The message says which, as in "crashed (Segmentation fault)".
class ChildProcessError : public Error {
public:
    using Error::Error;
};

struct WaitOptions {
    std::chrono::duration<double> limit;

    /// Once this is true, the child has only a moment left: enough to spare a sound one the restart.
    std::function<bool()> isCancelled;
};

/// This program started once more, for work that may crash or hang. It starts at the first request, and again after it
/// was lost. For one thread at a time.
class ChildProcess {
public:
    ChildProcess() = default;
    ~ChildProcess() { stop(); }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Throws what the child threw, or ChildProcessError.
    IpcMessage call(const IpcMessage& request, const WaitOptions& waitOptions);

    bool isRunning() const { return socket_ >= 0; }
    void stop();

private:
    void start();
    std::string reapAndDescribeExit();

    int process_ = 0;
    int socket_ = -1;
};

/// Whether main() was called for a ChildProcess.
bool isChildProcess(int argc, char** argv);

/// Answers requests, and ends the process as soon as the parent has gone, whatever it is doing.
[[noreturn]] void runChildLoop(const std::function<IpcMessage(ChildRequest, IpcMessage& request)>& answer);

} // namespace ocellus
