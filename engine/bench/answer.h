#pragma once

#include "engine/bench/cases.h"
#include "engine/ops/operation.h"

namespace ocellus {

class ReferenceCheck;

/// What the CPU reference makes of a case's picture, or of as much of it as takes a moment.
class Answer {
public:
    Answer(const BenchCase& benchCase, const Image& picture);

    /// What the device is to be given: the picture, or a smaller one if the reference would take long.
    const Image& question() const { return question_; }

    /// Why the device's result is wrong; empty if it is right.
    std::string faultIn(const FrameResult& result) const;

private:
    struct Part {
        std::optional<Box> place; ///< None for the whole result
        std::shared_ptr<ReferenceCheck> check;
    };

    Image question_;
    std::vector<Part> parts_;
};

} // namespace ocellus
