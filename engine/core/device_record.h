#pragma once

#include <string>

namespace ocellus {

/// A device, as results name it.
struct DeviceRecord {
    std::string name;
    int index = 0;
    std::string platform, driver;
    bool operator==(const DeviceRecord&) const = default;
};

} // namespace ocellus
