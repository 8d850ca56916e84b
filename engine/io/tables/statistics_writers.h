#pragma once

#include "engine/io/tables/csv.h"
#include "engine/io/writer.h"

// Both writers omit tracks that were seen in fewer than `minFrames` frames.

namespace ocellus::io {

/// A CSV row of statistics for each source, and one for all together if there are several in the same units.
std::unique_ptr<Writer> openSummaryWriter(const std::string& path, CsvStyle style, std::optional<int> minFrames);

/// A CSV row for each track of the rows of that schema.
std::unique_ptr<Writer> openTracksWriter(const std::string& path, const Schema& schema, CsvStyle style,
                                         std::optional<int> minFrames);

} // namespace ocellus::io
