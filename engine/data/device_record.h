#pragma once

#include <string>

namespace ocellus::inline data {

/// A device's identity, as recorded in result files.
struct DeviceRecord {
    std::string name;
    int index = 0;
    std::string platform, driver;
    bool operator==(const DeviceRecord&) const = default;
};

} // namespace ocellus::inline data
