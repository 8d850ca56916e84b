#pragma once

#include "engine/data/appearance.h"

#include <QString>

namespace ocellus::controllers {

/// The layer's translated name, such as "Lines".
QString labelOf(const Layer& layer);

/// A translated count, such as "1 line" or "1,200 keypoints".
QString describeCount(const Layer& layer, std::size_t count);

} // namespace ocellus::controllers
