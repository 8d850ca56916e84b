#pragma once

#include "engine/core/appearance.h"

#include <QString>

namespace ocellus {

/// As in "Circles".
QString labelOf(Layer layer);

/// As in "1 circle" or "1,200 keypoints".
QString describeCount(Layer layer, std::size_t count);

} // namespace ocellus
