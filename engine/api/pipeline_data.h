#pragma once

#include "engine/document/document.h"

#include <ocellus/pipeline.h>

namespace ocellus::api {

struct Pipeline::Data {
    document::Document document;
    std::string path;            ///< Of the file that it was loaded from, if any
    std::size_t loadedSteps = 0; ///< How many of the first steps came from that file
};

/// As on the command line.
std::string textOf(const SettingValue& value);

} // namespace ocellus::api
