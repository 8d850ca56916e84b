#pragma once

#include "engine/core/image.h"

#include <QImage>

// Pictures that have no file of their own are given one among the user's data, so that a pipeline, a workspace or a
// command can name them. Each is named by its content, and so is never replaced by another. Both return the path.

namespace ocellus {

std::string storeReferenceImage(const Image& image);
std::string storePastedImage(const QImage& image);

} // namespace ocellus
