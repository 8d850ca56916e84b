#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/ipc_message.h"

#include <set>
#include <stop_token>

// A device's kernels against their references, in a child process and on buffers that are filled with poison.

namespace ocellus {

struct FamilyResult {
    std::string family;
    std::string fault;    ///< Empty if it passed
    bool isFatal = false; ///< The driver crashed or hung

    /// An error such as a lack of memory stopped the test, and nothing was found wrong. This is not kept in records.
    bool isInconclusive = false;

    std::string describe() const { return family + ": " + (fault.empty() ? "passed" : fault); }
    static auto fields(auto& self) { return std::tie(self.family, self.fault, self.isFatal); }
};

std::size_t countFamilies();

/// The main kernels of every family. It takes a minute where they have to be compiled. The outcome is kept, unless it
/// is stopped.
std::optional<std::vector<FamilyResult>> runSelfTest(const DeviceInfo& device,
                                                     const std::function<void(const FamilyResult&)>& onResult = {},
                                                     const std::stop_token& stop = {});

/// Of the last whole test; empty if there was none.
std::vector<FamilyResult> lastSelfTestOf(const DeviceInfo& device);

/// A failure in the last whole test, or else in its first family, which is quick and is run unless it passed lately.
std::optional<FamilyResult> knownFailureOf(const DeviceInfo& device);

/// Runs those of the families that this device and driver have not passed before, and gives the first failure. A pass
/// is remembered. A failure is not, since its cause may go away.
std::optional<FamilyResult> testUntestedFamilies(const DeviceInfo& device, const std::set<std::size_t>& families,
                                                 const std::stop_token& stop,
                                                 const std::function<void(int done, int total)>& onProgress);

/// For a device that "auto" or "all" would have chosen.
std::string describeSkippedDevice(const DeviceInfo& device, const FamilyResult& failure);
Error noDevicePassed(std::span<const std::string> warnings);

/// A device that is asked for by name is still used, unless its driver crashed or hung: then this throws.
std::string warningForNamedDevice(const DeviceInfo& device, const FamilyResult& failure);

/// The child's side.
IpcMessage serveSelfTest(IpcMessage& request);

} // namespace ocellus
