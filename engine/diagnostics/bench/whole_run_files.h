#pragma once

#include "engine/batch/batch.h"
#include "engine/diagnostics/bench/bench_case.h"

namespace ocellus::bench {

/// The input and output files of a whole run, in a temporary folder. In the input, an image drifts sideways.
class WholeRunFiles {
public:
    WholeRunFiles(const WholeRun& run, const Image& image);

    /// Opens the input anew. The batch has no renderer.
    batch::Batch batchOf(const Pipeline& pipeline) const;

    /// Only decodes the input and, if the run writes images, encodes it again, on all cores.
    Clock::duration timeWithoutAnalysis() const;

private:
    WholeRun run_;
    platform::TemporaryFolder folder_, images_;
    std::string input_;
};

} // namespace ocellus::bench
