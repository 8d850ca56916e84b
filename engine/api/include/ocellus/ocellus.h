#pragma once

// The one header that a program needs to include. It runs pipelines as `ocellus-cli run` does, with the same results.

#include <ocellus/options.h>

#include <chrono>

namespace ocellus::api {

/// As in "0.1.0".
OCELLUS_EXPORT std::string version();

/// An OpenCL device.
struct Device {
    int index = 0;
    std::string name, type, platform, driver;
    std::size_t memory = 0; ///< In bytes
};

OCELLUS_EXPORT std::vector<Device> devices();

/// The results of a run that goes on in the background. The run pauses while they are not taken. Thread-safe.
class OCELLUS_EXPORT ResultStream {
public:
    struct State;

    explicit ResultStream(std::shared_ptr<State> state) : state_(std::move(state)) {}
    ResultStream(ResultStream&&) = default;
    ResultStream& operator=(ResultStream&&) = delete;

    /// Cancels the run, without waiting for it.
    ~ResultStream();

    /// Waits for the next result. Returns none at the end, or throws the error that ended the run.
    std::optional<Result> next();

    /// Waits at most that long, and returns whether next() would return at once.
    bool waitFor(std::chrono::milliseconds limit) const;

    /// Stops the run, which then writes no file. next() returns none as soon as it has stopped.
    void cancel();

private:
    std::shared_ptr<State> state_;
};

/// Keeps a device open, with its compiled kernels and buffers, from one run to the next. Thread-safe.
class OCELLUS_EXPORT Session {
public:
    /// The arguments are those of --device and --memory. The device is opened by the first run.
    explicit Session(const std::string& device = "auto", const std::string& memoryLimit = {});
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Runs the pipeline on all frames. Runs from several threads take turns on the device.
    Result run(Source source, const Pipeline& pipeline, Options options = {});

    /// The same in the background, so that it can be cancelled. The stream has one result.
    ResultStream start(Source source, const Pipeline& pipeline, Options options = {});

    /// Gives a result for each frame, in constant memory. Other runs can be made while the stream is open. Warnings
    /// that follow the last frame come in a result with no frame.
    ResultStream frames(Source source, const Pipeline& pipeline, Options options = {});

    /// Ends all runs with an error, waits for them, and frees the device. Results stay valid.
    void close();

private:
    class Runner;
    std::unique_ptr<Runner> runner_;
};

} // namespace ocellus::api
