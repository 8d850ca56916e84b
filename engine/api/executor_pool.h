#pragma once

#include "engine/diagnostics/devices/device_discovery.h"
#include "engine/runtime/executor.h"

#include <map>
#include <mutex>
#include <set>

namespace ocellus::api {

/// The process's devices. They are discovered once, since that must come before any other OpenCL call.
const ocellus::devices::DeviceDiscovery& discoveredDevices();

/// The open executors of a Session. Thread-safe.
class ExecutorPool {
public:
    /// An executor runs one job at a time, so a job that may pause needs one to itself.
    enum class Use { Shared, Exclusive };

    /// The executors are in use for as long as this exists.
    struct Lease {
        std::vector<std::shared_ptr<runtime::Executor>> executors; ///< Best first; empty if stopped
        std::vector<std::string> warnings;
    };

    ExecutorPool(std::string deviceSpec, std::optional<std::size_t> memoryLimit);

    /// Chooses devices that pass the self-test of the pipeline's kernels, and opens them if need be.
    Lease acquire(const pipeline::Pipeline& pipeline, Use use, const std::stop_token& stop);

    void clear();

private:
    struct Entry {
        std::shared_ptr<runtime::Executor> executor;
        Use use;
    };

    std::shared_ptr<runtime::Executor> executorFor(const opencl::DeviceInfo& device, Use use);

    std::string deviceSpec_;
    std::optional<std::size_t> memoryLimit_;
    std::mutex mutex_;
    std::map<std::set<std::size_t>, std::vector<opencl::DeviceInfo>> chosen_; ///< By the kernel families tested
    std::vector<Entry> entries_;
};

} // namespace ocellus::api
