#pragma once

#include "app/cli/run_options.h"
#include "engine/diagnostics/bench/bench_case.h"

#include <stop_token>
#include <string>
#include <vector>

// One function for each subcommand, each in a file of its own. They print data to standard output, and throw Errors.

namespace ocellus::cli {

void run(const RunOptions& options, const std::stop_token& stop);

void mergeParts(const std::vector<std::string>& parts, const batch::Outputs& tables, const std::string& csvStyle,
                const std::stop_token& stop);

/// The options of `submit`.
struct SubmitOptions {
    int shards = 1;
    std::vector<std::string> sbatch;
    bool waits = false, isDryRun = false;
    std::vector<std::string> runArguments;
    RunOptions run; ///< runArguments, parsed
};

void submit(const SubmitOptions& options, const std::stop_token& stop);

void info(const std::string& input, const PlaneSelection& planes, bool asJson);

void cameras(bool searchesNetwork, bool asJson);

/// `info`, for an input that is a camera.
void describeCamera(const std::string& input, bool asJson);

enum class ListFormat { Text, Json, Markdown };

/// Lists every operation if `name` is empty.
void ops(const std::string& name, ListFormat format);

void devices(bool asJson, bool tests, const std::stop_token& stop);

/// The options of `tune`.
struct TuneOptions {
    std::string file, input, otherFile;
    std::vector<std::string> defines, settings;
    std::string groups;
    std::string device = "auto";
    int frame = 0;
    PlaneSelection planes;
    bool asJson = false;
};

void tuneKernel(const TuneOptions& options, const std::stop_token& stop);

/// Lists the examples if `name` is empty.
void example(const std::string& name, const std::string& folder);

/// The options of `bench`.
struct BenchOptions {
    std::vector<std::string> cases;
    bench::BenchImageFiles images;
    std::string device = "auto";
    bool asJson = false;
    bool skipsOpenCv = false;
    bool tunes = false;
};

void bench(const BenchOptions& options, const std::stop_token& stop);

void accuracy(const std::string& device, int seed, const std::stop_token& stop);

/// Lists the samples if `name` is empty.
void sample(const std::string& name, const std::string& path);

} // namespace ocellus::cli
