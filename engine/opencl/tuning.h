#pragma once

#include "engine/opencl/device_info.h"

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace ocellus::opencl {

/// Compile-time kernel parameters by name, such as GROUP or ROWS.
using TuningParameters = std::map<std::string, int, std::less<>>;

/// Parameters by section: a kernel file such as "filter/convolve.cl", or a variant such as "filter/dense.cl#large".
using TuningTable = std::map<std::string, TuningParameters, std::less<>>;

std::string toJson(const TuningTable& table);

/// The path of the auto-tuner's results for this device, driver and program version.
std::string tuningFileOf(const DeviceInfo& device);

/// The kernel tuning parameters of one device: resources/tuning/default.json, overlaid with the table for the device's
/// kind, and then with the auto-tuner's results.
class Tuning {
public:
    /// The environment variable OCELLUS_SHAPES, a table's name or a JSON file's path, replaces both overlays.
    explicit Tuning(const DeviceInfo& device);

    const std::string& tableName() const { return tableName_; }

    /// The section "all", overlaid with `section`.
    TuningParameters parametersFor(std::string_view section) const;

    /// How many multiply-adds the device does in about 20 ms.
    double workPerSlice() const;

    std::size_t constantMemory() const { return constantMemory_; }
    std::size_t localMemory() const { return localMemory_; }

private:
    void overlay(std::string_view json);

    std::string tableName_;
    std::size_t constantMemory_, localMemory_;
    double computeUnits_;
    TuningTable sections_;
};

} // namespace ocellus::opencl
