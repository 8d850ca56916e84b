#pragma once

#include "engine/io/tables/csv.h"
#include "engine/io/writer.h"

namespace ocellus::io {

/// Writes a CSV row for each run of frames in which an object is found.
std::unique_ptr<Writer> openAppearancesWriter(const std::string& path, CsvStyle style);

} // namespace ocellus::io
