#pragma once

#include "engine/platform/files.h"

#include <memory>
#include <vector>

namespace ocellus::io {

/// How float values are interpreted when written to an integer format. Later enumerators override earlier ones.
enum class FloatValues {
    Unknown,   ///< Written as counts
    Fractions, ///< 1 is white
    Counts,
};

/// Gives all PNG files of a run the same float-to-integer scale, although they are written one by one.
///
/// Until a frame shows that the values are counts, each file is staged in both scales. If a later frame changes the
/// decision, the earlier files are swapped for their other versions. So no file may be committed before the last is
/// written.
class FloatScaling {
public:
    /// Takes the file's bytes in both scales. `evidence` is what its own values suggest; if that is counts, the other
    /// scale is not needed.
    void write(platform::StagedFile& file, FloatValues evidence, std::span<const unsigned char> asCounts,
               std::span<const unsigned char> asFractions);

    bool writesFractions() const { return values_ == FloatValues::Fractions; }

private:
    struct Provisional {
        std::string stagingPath;
        std::unique_ptr<platform::StagedFile> otherVersion;
    };

    FloatValues values_ = FloatValues::Unknown;
    std::vector<Provisional> provisional_;
};

} // namespace ocellus::io
