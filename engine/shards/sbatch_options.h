#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ocellus::slurm {

/// Options for sbatch, read as sbatch reads them: long, abbreviated, short or bundled, the last of a kind winning, and
/// with the SBATCH_* variables as defaults.
class Options {
public:
    /// A value may follow "=", a space, or be the next word. Throws for options with which sbatch would submit no job
    /// of ours.
    explicit Options(std::span<const std::string> words);

    /// Options that only say how to use GPUs, such as --gres-flags, ask for none.
    bool asksForGpu() const;
    Options withGpu() const;
    Options withoutGpu() const;

    /// Whether --wait was given. It is not passed on, since sbatch would then hold back the merge job.
    bool waits() const { return valueOf("wait").has_value(); }

    /// The N of --array=...%N: how many tasks may run at once. --array itself is not passed on.
    std::optional<int> maxRunningTasks() const;

    /// Throws if --array leaves out any of the indices from 0 to `count` - 1.
    void checkArrayCovers(int count) const;

    std::optional<std::string> clusters() const { return valueOf("clusters"); }
    Options onCluster(const std::string& cluster) const;

    /// What to pass to sbatch.
    std::vector<std::string> words() const;

    /// The variables that are set, and that sbatch must not see.
    std::vector<std::string> hiddenVariables() const;

private:
    struct Option {
        std::string name; ///< In full, if it is one that matters here; else empty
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

} // namespace ocellus::slurm
