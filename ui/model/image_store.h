#pragma once

#include "engine/data/image.h"

#include <QImage>

// These save an in-memory image in the user's data folder and return its path, so that a pipeline, a workspace or a
// command line can refer to it. The name includes a content hash, so no image overwrites a different one.

namespace ocellus::model {

std::string storeReferenceImage(const Image& image);
std::string storePastedImage(const QImage& image);

} // namespace ocellus::model
