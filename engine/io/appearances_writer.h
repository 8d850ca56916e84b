#pragma once

#include "engine/io/writer.h"

namespace ocellus {

/// Writes a CSV row for each run of frames in which an object is found. Throws unless the name ends in .csv.
std::unique_ptr<Writer> openAppearancesWriter(const std::string& path);

} // namespace ocellus
