#pragma once

#include "engine/bench/cases.h"
#include "engine/ops/operation.h"

namespace ocellus {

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
        Box place;
        Image expected;
    };

    Image question_;
    std::vector<Part> parts_;
    bool isExact_; ///< If not, rounding may tip a few decisions
    Findings findings_;
};

} // namespace ocellus
