#pragma once

#include "engine/annotate/placement.h"
#include "engine/core/appearance.h"

namespace ocellus {

struct FindingIndex {
    Layer layer = Layer::Circles;
    int index = 0;
    bool operator==(const FindingIndex&) const = default;
};

/// The shown finding that is drawn nearest to `place`, if one is within a few units; else the smallest circle round it.
std::optional<FindingIndex> findingAt(QPointF place, const Findings& findings, const Placement& placement,
                                      const Appearance& appearance);

} // namespace ocellus
