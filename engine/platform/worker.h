#pragma once

#include "engine/base/error.h"

#include <chrono>
#include <functional>
#include <map>
#include <memory>

namespace ocellus::platform {

class PipedProcess;

/// The worker crashed or timed out. The message says which, as in "crashed (Segmentation fault)".
class WorkerError : public Error {
public:
    using Error::Error;
};

/// The timeout and cancellation check for a call to a worker.
struct WaitOptions {
    std::chrono::duration<double> limit;
    /// After cancellation, the worker gets a short grace period, so that a responsive one need not be restarted.
    std::function<bool()> isCancelled;
};

/// A child process, `ocellus-worker`, for code that may crash or hang. It starts at the first call, and again after a
/// crash or timeout. Not thread-safe. See RemoteFunction for typed calls.
class Worker {
public:
    Worker() = default;
    ~Worker() { stop(); }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Sends a request to the named service, and waits for the reply. Rethrows the service's Error, or throws
    /// WorkerError.
    std::string call(std::string_view service, std::string request, const WaitOptions& waitOptions);

    bool isRunning() const { return process_ != nullptr; }
    void stop();

private:
    std::shared_ptr<PipedProcess> process_;
};

/// By name, the functions that turn a request's bytes into a reply's.
using Services = std::map<std::string_view, std::function<std::string(const std::string& request)>>;

/// The worker's main loop. It answers requests, and exits as soon as the parent is gone, even in mid-request.
[[noreturn]] void serve(const Services& services);

} // namespace ocellus::platform
