#pragma once

#include "engine/data/pixel_size.h"
#include "engine/data/series.h"

#include <map>

namespace ocellus::io {

struct CziScene {
    std::string name;
    std::optional<std::array<double, 2>> stagePosition;
};

/// What Ocellus uses of a CZI file's XML.
struct CziMetadata {
    std::optional<PixelSize> pixelSize;
    std::vector<Channel> channels;
    std::vector<Optics> optics; ///< By channel
    std::map<std::int64_t, CziScene> scenes;
    std::vector<double> timeOffsets;     ///< In seconds, by time point
    std::optional<double> frameInterval; ///< As planned

    static CziMetadata parse(std::string_view xml);
};

} // namespace ocellus::io
