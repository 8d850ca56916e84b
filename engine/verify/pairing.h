#pragma once

#include "engine/core/geometry.h"

#include <string>

namespace ocellus {

/// In pixels: between the centres or the radii, and between the ends, whichever is more.
float gapBetween(const Circle& a, const Circle& b);
float gapBetween(const Segment& a, const Segment& b);

struct FindingsDifference {
    bool agrees = true;
    bool isHopeless = false; ///< So many are left over that no doubt can excuse them
    std::size_t unpaired = 0;
    std::string description; ///< With the tolerance, and the place of one that has no partner
};

/// Which findings rounding may tip in or out, and which so need no partner.
struct Doubt {
    double score = 0; ///< Those with less

    /// What the device and the reference find when the picture is moved by a few pixels. A finding that comes and goes
    /// then is on the brink.
    std::vector<Findings> got, expected;
};

/// Pairs each finding with one of the others. Of those that are not in doubt, a small share may be left over.
FindingsDifference compareFindings(const Findings& got, const Findings& expected, Size picture,
                                   const Doubt& doubt = {});

} // namespace ocellus
