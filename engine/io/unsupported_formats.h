#pragma once

#include "engine/platform/files.h"

#include <optional>

namespace ocellus::io {

/// A well-known format that Ocellus does not read.
struct UnsupportedFormat {
    std::string_view name;   ///< With its article, as in "a FITS"
    std::string_view advice; ///< How to make a file that Ocellus reads

    /// `subject` starts the sentence, as in "it is".
    Error toError(std::string_view subject) const;
};

/// How many leading bytes are needed to identify a file's format.
constexpr std::size_t signatureBytes = 1024;

std::optional<UnsupportedFormat> unsupportedFormatOf(std::string_view head);

/// Whether a file with a TIFF signature is really an unsupported format. Pixel data that happens to match another
/// signature does not count.
bool onlyStartsAsTiff(std::string_view head);

} // namespace ocellus::io
