#pragma once

#include "engine/core/files.h"

#include <optional>

namespace ocellus {

/// A well-known format that Ocellus does not read.
struct UnsupportedFormat {
    std::string_view name;   ///< With its article, as in "a DICOM"
    std::string_view advice; ///< How to make a file that Ocellus reads

    /// `subject` starts the sentence, as in "it is".
    Error refusal(std::string_view subject) const;
};

/// So many of a file's first bytes are needed to tell its format.
constexpr std::size_t signatureBytes = 1024;

std::optional<UnsupportedFormat> unsupportedFormatOf(std::string_view head);

/// Whether a file with a TIFF's signature is really one of those formats. Pixels that look like the signature of
/// another do not count.
bool onlyStartsAsTiff(std::string_view head);

} // namespace ocellus
