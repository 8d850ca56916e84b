#include "engine/cl/tuning.h"

#include "engine/core/embedded.h"
#include "engine/core/files.h"
#include "engine/core/text.h"

#include <nlohmann/json.hpp>

#include <cstdlib>

namespace ocellus {
namespace {

std::string chooseTable(const DeviceInfo& device)
{
    if (const char* forced = std::getenv("OCELLUS_SHAPES"); forced && *forced)
        return forced;
    if (device.type == DeviceType::Cpu)
        return "cpu";
    return lowered(device.vendor).starts_with("nvidia") ? "nvidia" : "default";
}

std::string textOfTable(const std::string& name)
{
    for (const EmbeddedFile& file : tuningFiles()) {
        if (file.name == "tuning/" + name + ".json")
            return std::string(file.text);
    }
    constexpr std::size_t largestTable = 1 << 16;
    if (extensionOf(name) == ".json")
        return whileReading(name, [&] { return decodeText(InputFile(name).all(largestTable)); });
    throw Error(Fault::Usage, "OCELLUS_SHAPES must be cpu, default, nvidia or a .json file, not \"{}\"", name);
}

} // namespace

Tuning::Tuning(const DeviceInfo& device)
    : tableName_(chooseTable(device)), constantMemory_(device.constantMemory), computeUnits_(device.computeUnits)
{
    overlay(textOfTable("default"));
    overlay(textOfTable(tableName_));
}

void Tuning::overlay(std::string_view json)
{
    try {
        const auto table = nlohmann::json::parse(json);
        for (const auto& [section, shapes] : table.items()) {
            for (const auto& [name, size] : shapes.items()) {
                if (size.get<int>() < 1)
                    throw Error(Fault::Usage, "OCELLUS_SHAPES: {} must be at least 1 in \"{}\"", name, tableName_);
                sections_[section][name] = size.get<int>();
            }
        }
    } catch (const nlohmann::json::exception& error) {
        throw Error(Fault::Usage, "OCELLUS_SHAPES: \"{}\" is not a table of shapes: {}", tableName_, error.what());
    }
}

Shapes Tuning::shapesFor(std::string_view kernelFile) const
{
    const auto own = sections_.find(kernelFile);
    Shapes shapes = own == sections_.end() ? Shapes{} : own->second;
    const Shapes& shared = sections_.at("all");
    shapes.insert(shared.begin(), shared.end());
    return shapes;
}

double Tuning::workPerSlice() const
{
    return 1e6 * sections_.at("slices").at("MILLIONS_PER_UNIT") * computeUnits_;
}

} // namespace ocellus
