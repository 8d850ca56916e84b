#pragma once

#include "engine/core/message.h"
#include "engine/core/span.h"

namespace ocellus {

/// What a child process can be asked. It is the first value of a request.
enum class Service { ProbeDriver, TestDevice, GaugeDevice, BuildKernel, ReadKernelCode, RunKernel };

/// The child crashed or ran out of time. The message says which, as in "crashed (Segmentation fault)".
class ChildLost : public Error {
public:
    using Error::Error;
};

struct Patience {
    std::chrono::duration<double> limit;

    /// Once this is true, the child has only a moment left: enough to spare a sound one the restart.
    std::function<bool()> isAbandoned;
};

/// This program started once more, for work that may crash or hang. It starts at the first request, and again after it
/// was lost. For one thread at a time.
class ChildProcess {
public:
    ChildProcess() = default;
    ~ChildProcess() { stop(); }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Throws what the child threw, or ChildLost.
    Message ask(const Message& request, const Patience& patience);

    bool isRunning() const { return socket_ >= 0; }
    void stop();

private:
    void start();
    std::string buryAndSayWhy();

    int process_ = 0;
    int socket_ = -1;
};

/// Whether main() was called for a ChildProcess.
bool isChildProcess(int argc, char** argv);

/// Answers requests, and ends the process as soon as the parent has gone, whatever it is doing.
[[noreturn]] void serveParent(const std::function<Message(Service, Message& request)>& answer);

} // namespace ocellus
