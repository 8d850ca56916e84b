#pragma once

#include <span>
#include <string>
#include <vector>

// Slurm's own commands. Errors carry what they said.

namespace ocellus::slurm {

/// Returns the job's number.
std::string submit(std::span<const std::string> sbatchArguments);

/// Options for sbatch, each with its value, whether that was given after "=", after a space or as the next word.
class Options {
public:
    explicit Options(std::span<const std::string> words);

    bool asksForGpu() const;
    Options withGpu() const;
    Options withoutGpu() const;
    Options onlyClusters() const;
    std::vector<std::string> words() const;

private:
    std::vector<std::vector<std::string>> options_;
};

/// The numbers of this user's jobs that have that working folder and have not ended, on the clusters that `options`
/// name.
std::vector<std::string> jobsIn(const std::string& folder, const Options& options);

} // namespace ocellus::slurm
