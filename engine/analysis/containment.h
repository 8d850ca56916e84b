#pragma once

#include "engine/data/detections.h"

namespace ocellus::analysis {

/// Relates particles to the spots or circles whose centres they contain. Each particle gets their count, in a column
/// named like their table, and each of those gets the particle's label, or 0, in the column "particle".
void countInsideParticles(Detections& detections);

} // namespace ocellus::analysis
