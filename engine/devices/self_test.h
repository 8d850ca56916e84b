#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/message.h"

#include <stop_token>

// A device's kernels against their references, in a child process and on buffers that are filled with poison.

namespace ocellus {

struct FamilyResult {
    std::string family;
    std::string fault;    ///< Empty if it passed
    bool isFatal = false; ///< The driver crashed or hung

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
std::optional<FamilyResult> knownFaultOf(const DeviceInfo& device);

/// The child's side.
Message serveSelfTest(Message& request);

} // namespace ocellus
