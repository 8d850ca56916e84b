#pragma once

#include "engine/base/error.h"
#include "engine/opencl/device_info.h"

#include <functional>
#include <set>
#include <stop_token>

// The self-test compares a device's kernels with their CPU references, in a worker process and on NaN-filled buffers.

namespace ocellus::devices {

/// The self-test result of one kernel family.
struct FamilyResult {
    std::string family;
    std::string fault;    ///< Empty if it passed
    bool isFatal = false; ///< The driver crashed or hung

    /// An error, such as running out of memory, stopped the test before it found a mismatch.
    bool isInconclusive = false;

    std::string describe() const { return family + ": " + (fault.empty() ? "passed" : fault); }
    void serialize(auto& archive) { archive(family, fault, isFatal, isInconclusive); }
};

std::size_t countFamilies();

/// Tests the main kernels of every family, which takes a minute if they must be compiled. Caches the results unless
/// stopped.
std::optional<std::vector<FamilyResult>> runSelfTest(const opencl::DeviceInfo& device,
                                                     const std::function<void(const FamilyResult&)>& onResult = {},
                                                     const std::stop_token& stop = {});

/// The results of the last full self-test; empty if there was none.
std::vector<FamilyResult> lastSelfTestOf(const opencl::DeviceInfo& device);

/// A failure from the last full self-test. If there is none, tests the quick first family, unless it passed recently.
std::optional<FamilyResult> knownFailureOf(const opencl::DeviceInfo& device);

/// Tests the families that this device and driver have not passed before, and returns the first failure. Passes are
/// cached. Failures are not, since their cause may go away.
std::optional<FamilyResult> testUntestedFamilies(const opencl::DeviceInfo& device,
                                                 const std::set<std::size_t>& families, const std::stop_token& stop,
                                                 const std::function<void(int done, int total)>& onProgress);

/// The warning for a failed device that "auto" or "all" would have chosen.
std::string describeSkippedDevice(const opencl::DeviceInfo& device, const FamilyResult& failure);
Error noDevicePassed(std::span<const std::string> warnings);

/// The warning for a failed device that was requested by name and is used anyway. Throws if its driver crashed or hung.
std::string warningForNamedDevice(const opencl::DeviceInfo& device, const FamilyResult& failure);

} // namespace ocellus::devices
