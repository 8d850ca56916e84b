#include "engine/base/text.h"
#include "engine/diagnostics/lab/variant_comparison.h"
#include "engine/ops/operation.h"
#include "engine/ops/user/kernel.h"

namespace ocellus::lab {
namespace {

std::vector<std::string> valuesIn(std::string_view text)
{
    std::vector<std::string> values(1);
    int depth = 0;
    for (const char character : text) {
        depth += int{character == '('} - int{character == ')'};
        if (character == ',' && depth == 0)
            values.emplace_back();
        else
            values.back() += character;
    }
    for (std::string& value : values)
        value = std::string(trimmed(value));
    return values;
}

} // namespace

ParameterSweep ParameterSweep::parseDefine(std::string_view text)
{
    const std::size_t equals = text.find('=');
    const std::string_view name = trimmed(text.substr(0, equals));
    if (equals == std::string_view::npos || !isIdentifier(name))
        throw Error(ErrorKind::Usage, "A define sweep must be NAME=A,B,C, not \"{:.40}\"", text);
    return {std::string(Setting::definePrefix).append(name), valuesIn(text.substr(equals + 1))};
}

ParameterSweep ParameterSweep::parseGroupSizes(std::string_view text)
{
    return {std::string(ops::kernelGroup.name), valuesIn(text)};
}

std::vector<VariantSpec> expandSweeps(std::vector<VariantSpec> versions, std::span<const ParameterSweep> sweeps)
{
    for (const ParameterSweep& sweep : sweeps) {
        if (std::ranges::count(sweeps, sweep.setting, &ParameterSweep::setting) > 1)
            throw Error(ErrorKind::Usage, "{} is given twice", sweep.setting);
        if (versions.size() * sweep.values.size() > maxVariants)
            throw Error(ErrorKind::Usage, "At most {} variants can be compared at once", maxVariants);
        const Setting setting = ops::operationNamed("kernel").info.setting(sweep.setting);
        for (const VariantSpec& version : std::exchange(versions, {})) {
            for (const std::string& value : sweep.values) {
                VariantSpec& variant = versions.emplace_back(version);
                variant.settings.set(setting, setting.parse(value));
                variant.label += fmt::format("{}{}={}", version.label.empty() ? "" : " ",
                                             replaced(sweep.setting, Setting::definePrefix, ""), value);
            }
        }
    }
    return versions;
}

} // namespace ocellus::lab
