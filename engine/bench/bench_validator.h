#pragma once

#include "engine/bench/bench_case.h"
#include "engine/ops/operation.h"

namespace ocellus {

class ReferenceCheck;

/// What the CPU reference makes of a case's picture, or of as much of it as takes a moment.
class BenchValidator {
public:
    BenchValidator(const BenchCase& benchCase, const Image& image);

    /// What the device is to be given: the picture, or a smaller one if the reference would take long.
    const Image& input() const { return input_; }

    /// Why the device's result is wrong; empty if it is right.
    std::string mismatchIn(const FrameResult& result) const;

private:
    struct Part {
        std::optional<Box> place; ///< None for the whole result
        std::shared_ptr<ReferenceCheck> check;
    };

    Image input_;
    std::vector<Part> parts_;
};

} // namespace ocellus
