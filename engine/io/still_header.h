#pragma once

#include "engine/io/file_type.h"
#include "engine/io/orientation.h"

namespace ocellus {

struct StillHeader {
    bool isGrey = false;     ///< Known to be. OpenCV would make three channels of grey with alpha.
    Orientation orientation; ///< For a WebP. OpenCV applies the others' itself.
};

/// Throws if a PNG, JPEG, WebP or BMP file is cut short or claims too many pixels. OpenCV would say neither: it fills
/// the rest of a cut JPEG with grey, and takes the memory that a header asks for.
StillHeader inspectStill(std::string_view bytes, FileType type);

} // namespace ocellus
