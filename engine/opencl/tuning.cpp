#include "engine/opencl/tuning.h"

#include "engine/base/embedded.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>

namespace ocellus::opencl {
namespace {

constexpr std::size_t largestTable = 1 << 16;

const char* forcedTable()
{
    const char* forced = std::getenv("OCELLUS_SHAPES");
    return forced && *forced ? forced : nullptr;
}

std::string chooseTable(const DeviceInfo& device)
{
    if (forcedTable())
        return forcedTable();
    // That table gives each work-item long loops, which Mesa's llvmpipe silently ends after 65,535 iterations.
    if (device.type == DeviceType::Cpu && device.platform != "rusticl")
        return "cpu";
    // These are for the makers' own compilers. Mesa reports the same vendors for their cards, but crashes with
    // NVIDIA's.
    for (const auto& [platform, table] :
         {std::pair("NVIDIA CUDA", "nvidia"), {"AMD Accelerated", "amd"}, {"Intel(R) OpenCL", "intel"}}) {
        if (device.platform.starts_with(platform))
            return table;
    }
    return "default";
}

std::string textOfTable(const std::string& name)
{
    for (const EmbeddedFile& file : tuningFiles()) {
        if (file.name == "tuning/" + name + ".json")
            return std::string(file.text);
    }

    if (platform::extensionOf(name) == ".json")
        return platform::whileReading(name, [&] { return decodeText(platform::InputFile(name).all(largestTable)); });
    throw Error(ErrorKind::Usage, "OCELLUS_SHAPES must be amd, cpu, default, intel, nvidia or a .json file, not \"{}\"",
                name);
}

} // namespace

std::string toJson(const TuningTable& table)
{
    return nlohmann::json(table).dump(2) + "\n";
}

std::string tuningFileOf(const DeviceInfo& device)
{
    std::string name = fmt::format("{:.120} {:.60} {}", device.name, device.driver, version());
    std::ranges::replace_if(
        name, [](unsigned char letter) { return !std::isalnum(letter) && letter != '.'; }, '-');
    return platform::cacheFolder("tuning") + "/" + name + ".json";
}

Tuning::Tuning(const DeviceInfo& device)
    : tableName_(chooseTable(device)), constantMemory_(device.constantMemory), localMemory_(device.localMemory),
      computeUnits_(device.computeUnits)
{
    overlay(textOfTable("default"));
    overlay(textOfTable(tableName_));
    if (device.trialTuning)
        overlay(*device.trialTuning);
    if (device.trialTuning || forcedTable())
        return;
    const TuningTable shipped = sections_;
    try {
        overlay(platform::InputFile(tuningFileOf(device)).all(largestTable));
    } catch (const Error&) {
        sections_ = shipped; // It has not been tuned, or the file is damaged.
    }
}

void Tuning::overlay(std::string_view json)
{
    try {
        const auto table = nlohmann::json::parse(json);
        for (const auto& [section, parameters] : table.items()) {
            for (const auto& [name, size] : parameters.items()) {
                if (size.get<int>() < 1)
                    throw Error(ErrorKind::Usage, "OCELLUS_SHAPES: {} must be at least 1 in \"{}\"", name, tableName_);
                sections_[section][name] = size.get<int>();
            }
        }
    } catch (const nlohmann::json::exception& error) {
        throw Error(ErrorKind::Usage, "OCELLUS_SHAPES: \"{}\" is not a valid tuning table: {}", tableName_,
                    error.what());
    }
}

TuningParameters Tuning::parametersFor(std::string_view section) const
{
    const auto own = sections_.find(section);
    TuningParameters parameters = own == sections_.end() ? TuningParameters{} : own->second;
    const TuningParameters& shared = sections_.at("all");
    parameters.insert(shared.begin(), shared.end());
    return parameters;
}

double Tuning::workPerSlice() const
{
    return 1e6 * sections_.at("slices").at("MILLIONS_PER_UNIT") * computeUnits_;
}

} // namespace ocellus::opencl
