#pragma once

#include "engine/data/yuv_image.h"
#include "engine/io/images/float_scaling.h"

#include <optional>
#include <variant>

namespace ocellus::io {

/// The bytes of a PNG or JPEG file. They are empty if the image is too large for the format.
struct EncodedStill {
    /// Whether floats are counts or fractions is decided only when the file is written. See FloatScaling.
    struct Floats {
        FloatValues evidence = FloatValues::Unknown;
        std::vector<unsigned char> asFractions; ///< Not made if the evidence is of counts
        double min = 0, max = 0;
        int top = 0; ///< The file's largest value
        bool losesDigitsAsCounts = false;
    };

    std::vector<unsigned char> bytes;
    std::optional<Floats> floats;
};

/// The result of the work on an output frame that needs no file and no other frame, and so can run in parallel.
using EncodedFrame = std::variant<std::monostate, EncodedStill, YuvImage>;

} // namespace ocellus::io
