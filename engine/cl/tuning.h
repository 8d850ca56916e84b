#pragma once

#include "engine/cl/device_info.h"

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace ocellus {

/// Compile-time sizes by name, such as GROUP or ROWS.
using Shapes = std::map<std::string, int, std::less<>>;

/// The kernel shapes that suit one device: resources/tuning/default.json, overlaid with the table for its kind.
class Tuning {
public:
    /// The environment's OCELLUS_SHAPES overrides the choice of table, with a table's name or a JSON file's path.
    explicit Tuning(const DeviceInfo& device);

    const std::string& tableName() const { return tableName_; }

    /// For a kernel file such as "filter/convolve.cl": the section "all", overlaid with that file's own.
    Shapes shapesFor(std::string_view kernelFile) const;

    /// How many multiply-adds the device does in about 20 ms.
    double workPerSlice() const;

    std::size_t constantMemory() const { return constantMemory_; }

private:
    void overlay(std::string_view json);

    std::string tableName_;
    std::size_t constantMemory_;
    double computeUnits_;
    std::map<std::string, Shapes, std::less<>> sections_;
};

} // namespace ocellus
