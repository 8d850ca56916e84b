#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/device_choice.h"
#include "app/cli/json.h"
#include "engine/diagnostics/lab/variant_comparison.h"
#include "engine/ops/operation.h"

namespace ocellus::cli {
namespace {

std::vector<lab::VariantSpec> variantsFor(const TuneOptions& options)
{
    std::vector<lab::ParameterSweep> sweeps(options.defines.size());
    std::ranges::transform(options.defines, sweeps.begin(), lab::ParameterSweep::parseDefine);
    if (!options.groups.empty())
        sweeps.push_back(lab::ParameterSweep::parseGroupSizes(options.groups));
    const auto versionOf = [&](const std::string& file) -> lab::VariantSpec {
        std::vector<std::string> words{"kernel", "file=" + file};
        words.insert(words.end(), options.settings.begin(), options.settings.end());
        return {options.otherFile.empty() && !sweeps.empty() ? "" : file, parseStep(ops::catalogue(), words).settings};
    };
    std::vector versions{versionOf(options.file)};
    if (!options.otherFile.empty())
        versions.push_back(versionOf(options.otherFile));
    return lab::expandSweeps(versions, sweeps);
}

Json toJson(const lab::VariantComparison& comparison, const opencl::DeviceInfo& device)
{
    Json variants = Json::array();
    for (const lab::VariantResult& result : comparison.results) {
        Json& json = variants.emplace_back(Json{{"name", result.label}, {"verdict", nameOf(result.verdict)}});
        if (result.verdict == lab::SpeedVerdict::Failed) {
            json["failure"] = result.failure;
            continue;
        }
        json.update(
            {{"median-ms", result.median},
             {"quartiles-ms", {result.lowerQuartile, result.upperQuartile}},
             {"ratio", result.ratio},
             {"agrees", result.outputMismatch.empty()},
             {"difference", result.outputMismatch},
             {"same-binary-as", result.sameCodeAs ? Json(comparison.results[*result.sameCodeAs].label) : Json()},
             {"gb-per-s", result.bytesPerSecond() / 1e9},
             {"share-of-bandwidth", result.bytesPerSecond() / comparison.deviceBytesPerSecond},
             {"private-memory", result.limits.privateBytes},
             {"local-memory", result.limits.localBytes},
             {"largest-group", result.limits.maxGroupSize},
             {"group-multiple", result.limits.groupMultiple},
             {"assembly", result.assembly.empty() ? Json() : Json(result.assembly)}});
    }
    return {{"device", device.name},
            {"bandwidth-gb-per-s", comparison.deviceBytesPerSecond / 1e9},
            {"rounds", comparison.rounds},
            {"variants", variants},
            {"conclusion", comparison.conclusion()}};
}

std::string toText(const lab::VariantComparison& comparison)
{
    constexpr int longestBar = 20;
    const std::vector<lab::VariantResult>& results = comparison.results;
    const double slowest = std::ranges::max(results, {}, &lab::VariantResult::median).median;
    std::size_t width = std::string_view("variant").size();
    for (const lab::VariantResult& result : results)
        width = std::max(width, result.label.size());
    std::string text = fmt::format("{:<{}}  {:>9}  {:<19}  {:>9}  {:<{}}  verdict\n", "variant", width, "median ms",
                                   "middle half", "bandwidth", "", longestBar);
    for (const lab::VariantResult& result : results) {
        if (result.verdict == lab::SpeedVerdict::Failed) {
            text += fmt::format("{:<{}}  failed: {}\n", result.label, width, result.failure);
            continue;
        }
        text += fmt::format("{:<{}}  {:>9.4g}  {:<19}  {:>8.1f}%  {:<{}}  {}", result.label, width, result.median,
                            fmt::format("{:.4g} to {:.4g}", result.lowerQuartile, result.upperQuartile),
                            100 * result.bytesPerSecond() / comparison.deviceBytesPerSecond,
                            std::string(std::max(1L, std::lround(longestBar * result.median / slowest)), '#'),
                            longestBar, nameOf(result.verdict));
        if (result.verdict == lab::SpeedVerdict::Faster || result.verdict == lab::SpeedVerdict::Slower)
            text += fmt::format(", {:.2f} of the time", result.ratio);
        if (result.sameCodeAs)
            text += "; the same binary as " + results[*result.sameCodeAs].label;
        text += result.outputMismatch.empty() ? "\n"
                                              : fmt::format("\n    Its output differs: {}.\n", result.outputMismatch);
    }
    return text + fmt::format("\n{}\n", comparison.conclusion());
}

} // namespace

void tuneKernel(const TuneOptions& options, const std::stop_token& stop)
{
    const std::vector<lab::VariantSpec> variants = variantsFor(options);
    io::Inputs inputs(std::vector<Input>{{options.input, options.planes}}, io::OpenErrorPolicy::Throw);
    if (options.frame < 0 || options.frame >= inputs.frameCount())
        throw Error(ErrorKind::Usage, "--frame must be from 0 to {}", inputs.frameCount() - 1);
    const Image image = inputs.read(options.frame, allocateOnHeap).image;
    const opencl::DeviceInfo device = chooseOneDevice(options.device);
    Console console;
    console.info(fmt::format("Device: {} ({})", device.label, nameOf(device.type)));
    const std::optional<lab::VariantComparison> comparison = lab::compareKernels(
        device, variants, image, [&](int done, int total) { console.showProgress("Comparing", done, total); }, stop);
    if (comparison && options.asJson)
        printJson(toJson(*comparison, device));
    else if (comparison)
        print(toText(*comparison));
}

} // namespace ocellus::cli
