#include "engine/shards/sbatch_options.h"

#include "engine/base/regex.h"
#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace ocellus::shards::slurm {
namespace {

enum class OptionKind {
    GpuCount,  ///< Asks for GPUs
    GpuDetail, ///< Says how to use them
    Resources, ///< A list that may name GPUs
    Withheld,  ///< Is not passed on
    NoJob,     ///< With it, sbatch does not submit our script
    Plain,
};

struct KnownOption {
    std::string_view name;
    std::string_view shortest; ///< Its shortest abbreviation that is not ambiguous
    OptionKind kind = OptionKind::Plain;
    char letter = 0;
    const char* variable = nullptr;
};

// From sbatch(1). If two rows have the same name, the first row's variable wins.
constexpr auto knownOptions = std::to_array<KnownOption>({
    {"gpus", "gpus", OptionKind::GpuCount, 'G', "SBATCH_GPUS"},
    {"gpus-per-node", "gpus-per-n", OptionKind::GpuCount, 0, "SBATCH_GPUS_PER_NODE"},
    {"gpus-per-socket", "gpus-per-s", OptionKind::GpuCount, 0, "SBATCH_GPUS_PER_SOCKET"},
    {"gpus-per-task", "gpus-per-t", OptionKind::GpuCount, 0, "SBATCH_GPUS_PER_TASK"},
    {"gres", "gres", OptionKind::Resources, 0, "SBATCH_GRES"},
    {"tres-per-task", "tres-p", OptionKind::Resources, 0, "SBATCH_TRES_PER_TASK"},
    {"gres-flags", "gres-", OptionKind::GpuDetail, 0, "SBATCH_GRES_FLAGS"},
    {"gpu-bind", "gpu-b", OptionKind::GpuDetail, 0, "SBATCH_GPU_BIND"},
    {"gpu-freq", "gpu-f", OptionKind::GpuDetail, 0, "SBATCH_GPU_FREQ"},
    {"tres-bind", "tres-b", OptionKind::GpuDetail, 0, "SBATCH_TRES_BIND"},
    {"cpus-per-gpu", "cpus-per-g", OptionKind::GpuDetail, 0, "SBATCH_CPUS_PER_GPU"},
    {"mem-per-gpu", "mem-per-g", OptionKind::GpuDetail, 0, "SBATCH_MEM_PER_GPU"},
    {"ntasks-per-gpu", "ntasks-per-g", OptionKind::GpuDetail},
    {"ntasks-per-tres", "ntasks-per-t", OptionKind::GpuDetail},
    {"array", "ar", OptionKind::Withheld, 'a', "SBATCH_ARRAY_INX"},
    {"wait", "wait", OptionKind::Withheld, 'W', "SBATCH_WAIT"},
    {"quiet", "qu", OptionKind::Withheld, 'Q'}, // sbatch would not print the job's number
    {"wrap", "wr", OptionKind::NoJob},
    {"test-only", "te", OptionKind::NoJob},
    {"help", "hel", OptionKind::NoJob, 'h'},
    {"usage", "usa", OptionKind::NoJob},
    {"version", "vers", OptionKind::NoJob, 'V'},
    {"clusters", "clusters", OptionKind::Plain, 'M', "SLURM_CLUSTERS"},
    {"clusters", "clusters", OptionKind::Plain, 'M', "SBATCH_CLUSTERS"},
});

OptionKind kindOfOption(std::string_view name)
{
    const auto* known = std::ranges::find(knownOptions, name, &KnownOption::name);
    return known == knownOptions.end() ? OptionKind::Plain : known->kind;
}

bool isAboutGpus(OptionKind kind)
{
    return kind == OptionKind::GpuCount || kind == OptionKind::GpuDetail || kind == OptionKind::Resources;
}

/// As in "0" and "gpu:a100:0".
bool hasZeroCount(std::string_view resource)
{
    return resource.substr(resource.find_last_of(":=") + 1) == "0";
}

/// "gpu" for "gpu:a100:2", "gres:gpu:1" and "gres/gpu=1".
std::string resourceName(std::string_view resource)
{
    if (resource.starts_with("gres/") || resource.starts_with("gres:"))
        resource.remove_prefix(5);
    return toLower(resource.substr(0, resource.find_first_of(":=")));
}

bool isGpuResource(std::string_view resource)
{
    const std::string name = resourceName(resource);
    return name == "gpu" || name == "shard" || name == "mps";
}

/// Also drops site-defined GPU resources, such as "gpumem".
std::string withoutGpuResources(std::string_view list)
{
    std::vector<std::string_view> resources = split(list, ',');
    std::erase_if(resources, [](std::string_view resource) {
        return isGpuResource(resource) || resourceName(resource).find("gpu") != std::string::npos;
    });
    return joined(resources, ",");
}

} // namespace

Options::Options(std::span<const std::string> words)
{
    for (const std::string& given : words) {
        const std::string word(trimmed(given));
        if (word.size() < 2 || !word.starts_with('-')) {
            addValue(word);
            continue;
        }
        const std::size_t gap = word.find(' ') < word.find('=') ? word.find(' ') : std::string::npos;
        if (word.starts_with("--"))
            addLong(word.substr(0, gap));
        else
            addShort(word.substr(0, gap));
        if (gap != std::string::npos)
            addValue(std::string(trimmed(word.substr(gap))));
    }
    for (const Option& option : options_) {
        if (kindOfOption(option.name) == OptionKind::NoJob)
            throw Error(ErrorKind::Usage, "With --{}, sbatch would not run the shards. To see the jobs, use --dry-run.",
                        option.name);
    }
}

void Options::addLong(const std::string& word)
{
    const std::size_t equals = word.find('=');
    std::string name = word.substr(0, equals).substr(2);
    if (name == "cluster")
        name = "clusters";
    const auto* known = std::ranges::find_if(knownOptions, [&](const KnownOption& option) {
        return option.name.starts_with(name) && name.starts_with(option.shortest);
    });
    const bool lacksValue = equals == std::string::npos;
    options_.push_back({std::string(known == knownOptions.end() ? "" : known->name),
                        lacksValue ? "" : word.substr(equals + 1),
                        {word},
                        lacksValue});
}

void Options::addShort(const std::string& word)
{
    // Letters that take no value may be bundled in front of another, as in "-HG1".
    constexpr std::string_view flags = "hHOQsvVW";
    for (std::size_t i = 1; i < word.size(); ++i) {
        const bool isFlag = flags.find(word[i]) != std::string_view::npos;
        const std::string value = isFlag ? "" : word.substr(i + 1);
        const auto* known = std::ranges::find(knownOptions, word[i], &KnownOption::letter);
        options_.push_back({std::string(known == knownOptions.end() ? "" : known->name),
                            value,
                            {fmt::format("-{}{}", word[i], value)},
                            !isFlag && value.empty()});
        if (!isFlag)
            break;
    }
}

void Options::addValue(const std::string& word)
{
    if (options_.empty() || !options_.back().lacksValue)
        throw Error(ErrorKind::Usage, "--sbatch takes an option of sbatch, such as --time=30, and not \"{:.40}\"",
                    word);
    Option& option = options_.back();
    option.value = word;
    option.words.push_back(word);
    option.lacksValue = false;
}

void Options::replace(const std::string& name, const std::string& value)
{
    std::erase_if(options_, [&](const Option& option) { return option.name == name; });
    if (!value.empty())
        options_.push_back({name, value, {fmt::format("--{}={}", name, value)}});
}

std::optional<std::string> Options::valueOf(std::string_view name) const
{
    const auto last =
        std::find_if(options_.rbegin(), options_.rend(), [&](const Option& option) { return option.name == name; });
    if (last != options_.rend())
        return last->value;
    for (const KnownOption& known : knownOptions) {
        const bool applies = known.name == name && known.variable && !(hidesGpuVariables_ && isAboutGpus(known.kind));
        if (const char* value = applies ? std::getenv(known.variable) : nullptr)
            return value;
    }
    return std::nullopt;
}

bool Options::asksForGpu() const
{
    return std::ranges::any_of(knownOptions, [&](const KnownOption& known) {
        const std::string list = valueOf(known.name).value_or("");
        return std::ranges::any_of(split(list, ','), [&](std::string_view resource) {
            const bool isGpu =
                known.kind == OptionKind::Resources ? isGpuResource(resource) : known.kind == OptionKind::GpuCount;
            return isGpu && !resource.empty() && !hasZeroCount(resource);
        });
    });
}

Options Options::withGpu() const
{
    // sbatch takes only the last --gres, so the GPU must join that list.
    const std::string list = valueOf("gres").value_or("none");
    std::vector<std::string_view> resources = split(list, ',');
    std::erase_if(resources, [](std::string_view resource) {
        return resource.empty() || toLower(resource) == "none" || isGpuResource(resource);
    });
    resources.emplace_back("gpu:1");
    Options more = *this;
    more.replace("gres", joined(resources, ","));
    return more;
}

Options Options::withoutGpu() const
{
    Options rest = *this;
    rest.hidesGpuVariables_ = true;
    for (const KnownOption& known : knownOptions) {
        if (isAboutGpus(known.kind))
            rest.replace(std::string(known.name), known.kind == OptionKind::Resources
                                                      ? withoutGpuResources(valueOf(known.name).value_or(""))
                                                      : "");
    }
    return rest;
}

std::optional<int> Options::maxRunningTasks() const
{
    const std::string array = valueOf("array").value_or("");
    const std::optional<Regex::Match> match = Regex(R"(%(\d{1,9})$)").find(array);
    const int limit = match ? std::stoi(std::string(match->at(1))) : 0;
    return limit > 0 ? std::optional(limit) : std::nullopt;
}

void Options::checkArrayCovers(int count) const
{
    const std::string array = valueOf("array").value_or("");
    const std::vector<std::string_view> parts = split(array, '%');
    const auto malformed = [&] {
        return Error(ErrorKind::Usage, "sbatch's --array takes indices and a limit, such as 0-7%2, and not \"{:.40}\"",
                     array);
    };
    if (parts.size() > 2 || (parts.size() == 2 && !Regex(R"(^\d{1,9}$)").find(parts[1])))
        throw malformed();
    if (parts[0].empty())
        return;

    std::vector<bool> isCovered(count);
    const Regex rangePattern(R"(^\[?(\d{1,9})(?:-(\d{1,9})(?::([1-9]\d{0,8}))?)?\]?$)");
    for (const std::string_view text : split(parts[0], ',')) {
        const std::optional<Regex::Match> range = rangePattern.find(text);
        if (!range)
            throw malformed();
        const auto number = [&](int group, int omitted) {
            return static_cast<int>(parseNumber(range->at(group)).value_or(omitted));
        };
        const int first = number(1, 0);
        for (int index = first; index <= number(2, first) && index < count; index += number(3, 1))
            isCovered[index] = true;
    }
    if (const auto gap = std::find(isCovered.begin(), isCovered.end(), false); gap != isCovered.end())
        throw Error(ErrorKind::Usage,
                    "sbatch's --array={:.40} (or SBATCH_ARRAY_INX) leaves out shard {} of the shards 0 to {}. "
                    "--shards sets the tasks; to limit how many run at once, give only --sbatch=--array=%N.",
                    array, gap - isCovered.begin(), count - 1);
}

Options Options::onCluster(const std::string& cluster) const
{
    Options pinned = *this;
    pinned.replace("clusters", cluster);
    return pinned;
}

std::vector<std::string> Options::words() const
{
    std::vector<std::string> all;
    for (const Option& option : options_) {
        if (kindOfOption(option.name) != OptionKind::Withheld)
            all.insert(all.end(), option.words.begin(), option.words.end());
    }
    return all;
}

std::vector<std::string> Options::hiddenVariables() const
{
    std::vector<std::string> names;
    for (const KnownOption& known : knownOptions) {
        const bool isHidden = known.kind == OptionKind::Withheld || (hidesGpuVariables_ && isAboutGpus(known.kind));
        if (isHidden && known.variable && std::getenv(known.variable))
            names.emplace_back(known.variable);
    }
    return names;
}

} // namespace ocellus::shards::slurm
