#pragma once

#include "engine/core/files.h"

#include <functional>
#include <vector>

namespace ocellus {

/// What float values stand for, in a format that holds only whole numbers. Each overrules the ones before it.
enum class FloatValues {
    Unknown,   ///< Written as counts
    Fractions, ///< 1 is white
    Counts,
};

/// Gives all the PNG files of a run one scale, though they are written one by one.
///
/// Until a frame shows that the values are counts, each file is written aside in both scales. When a later frame
/// changes the decision, the earlier files are exchanged for their other versions. So none may be committed before the
/// last is written.
class FloatScaling {
public:
    /// Returns a file's bytes, with 1 as white or else as a count.
    using Encode = std::function<std::vector<unsigned char>(bool asFractions)>;

    /// `evidence` is what this file's own values suggest.
    void write(StagedFile& file, FloatValues evidence, const Encode& encode);

    bool writesFractions() const { return values_ == FloatValues::Fractions; }

private:
    struct Provisional {
        std::string stagingPath;
        std::unique_ptr<StagedFile> otherVersion;
    };

    FloatValues values_ = FloatValues::Unknown;
    std::vector<Provisional> provisional_;
};

} // namespace ocellus
