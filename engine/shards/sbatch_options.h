#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ocellus::shards::slurm {

/// Command-line options for sbatch, parsed as sbatch does: long, abbreviated, short or bundled. The last occurrence of
/// an option wins, and the SBATCH_* variables are the defaults.
class Options {
public:
    /// A value may follow "=" or a space, or be the next word. Throws for options that stop sbatch submitting our
    /// script.
    explicit Options(std::span<const std::string> words);

    /// Options that only configure GPUs, such as --gres-flags, do not count as a request.
    bool asksForGpu() const;
    Options withGpu() const;
    Options withoutGpu() const;

    /// Whether --wait was given. It is not passed on, since sbatch would block before the merge job is submitted.
    bool waits() const { return valueOf("wait").has_value(); }

    /// The N of --array=...%N: how many tasks may run at once. --array itself is not passed on.
    std::optional<int> maxRunningTasks() const;

    /// Throws if --array leaves out any of the indices from 0 to `count` - 1.
    void checkArrayCovers(int count) const;

    std::optional<std::string> clusters() const { return valueOf("clusters"); }
    Options onCluster(const std::string& cluster) const;

    /// The arguments to pass to sbatch.
    std::vector<std::string> words() const;

    /// The environment variables to unset for sbatch.
    std::vector<std::string> hiddenVariables() const;

private:
    struct Option {
        std::string name; ///< The full name for a known option; otherwise empty
        std::string value;
        std::vector<std::string> words;
        bool lacksValue = false;
    };

    void addLong(const std::string& word);
    void addShort(const std::string& word);
    void addValue(const std::string& word);
    void replace(const std::string& name, const std::string& value);
    std::optional<std::string> valueOf(std::string_view name) const;

    std::vector<Option> options_;
    bool hidesGpuVariables_ = false;
};

} // namespace ocellus::shards::slurm
