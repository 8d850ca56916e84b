#pragma once

#include "engine/data/appearance.h"

#include <QString>

namespace ocellus::controllers {

/// The layer's translated name, such as "Circles".
QString labelOf(Layer layer);

/// A translated count, such as "1 circle" or "1,200 keypoints".
QString describeCount(Layer layer, std::size_t count);

} // namespace ocellus::controllers
