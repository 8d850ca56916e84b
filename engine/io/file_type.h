#pragma once

#include "engine/platform/files.h"

namespace ocellus::io {

/// An input file's format.
enum class FileType {
    Png,
    Jpeg,
    WebP,
    Bmp,
    Pnm,
    Tiff,
    Npy,
    Cine,
    Ser,
    Czi,
    Nd2,
    Dicom,
    OmeXml,      ///< The companion file of an OME dataset
    Unsupported, ///< One that unsupportedFormatOf() names
    Other,       ///< Left to FFmpeg
};

/// Detects the format from the file's first bytes, ignoring its name.
FileType typeOfFile(const platform::InputFile& file);

/// Whether files of this type count as frames of a folder. Videos and companion files do not.
bool isImageType(FileType type);

/// Whether the bytes start with a Netpbm magic number.
bool hasPnmMagic(std::string_view bytes);

/// Whether "DICM" follows a preamble of 128 bytes.
bool hasDicomPreamble(std::string_view head);

/// Whether the extension is that of a supported image format.
bool hasImageExtension(const std::string& path);

} // namespace ocellus::io
