#pragma once

#include "engine/diagnostics/bench/bench_case.h"
#include "engine/ops/operation.h"

namespace ocellus::runtime {
class Executor;
}

namespace ocellus::verify {
class ReferenceCheck;
}

namespace ocellus::bench {

/// Checks a benchmark's result against the CPU reference. For speed, the reference may cover only part of the image.
class BenchValidator {
public:
    BenchValidator(const BenchCase& benchCase, const Image& image);

    /// The input to run the device on: the case's image, or a smaller one if the reference would be slow.
    const Image& input() const { return input_; }

    /// Describes how the device's result is wrong. Empty if it is correct.
    std::string mismatchIn(const FrameResult& result) const;

    /// Runs the step on the device, and does likewise. Returns nullopt if stopped.
    std::optional<std::string> mismatchOn(runtime::Executor& executor, const std::stop_token& stop) const;

private:
    struct Part {
        std::optional<Box> box; ///< nullopt for the whole result
        std::shared_ptr<verify::ReferenceCheck> check;
    };

    Pipeline steps_; ///< Up to the validated one
    Image input_;
    std::vector<Part> parts_; ///< Empty if the reference needs what only a pipeline gives it
};

} // namespace ocellus::bench
