#pragma once

#include "engine/data/units.h"
#include "engine/io/tables/csv.h"
#include "engine/io/writer.h"

namespace ocellus::io {

/// A CSV row of statistics for each source, one for all together if there are several in the same units, and one for
/// each group and compared column. It omits tracks that were seen in fewer than `minFrames` frames.
std::unique_ptr<Writer> openSummaryWriter(const std::string& path, CsvStyle style, std::optional<int> minFrames,
                                          std::span<const std::string> comparedColumns = {});

/// A CSV row for each frame, region and channel.
std::unique_ptr<Writer> openRegionWriter(const std::string& path, CsvStyle style);

/// "s" or "frame".
std::string_view timeUnitOf(const UnitScale& scale);

/// In ASCII, as in "um/s" for a length and "um2/s" for an area.
std::string rateUnitOf(const UnitScale& scale, Dimension dimension);

} // namespace ocellus::io
