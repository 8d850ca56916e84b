#pragma once

#include "tests/support/temp_dir.h"

#include <vector>

namespace ocellus::test {

/// Runs the ffmpeg program in the folder, to make videos independently of our own code.
bool ffmpeg(const TempDir& tempDir, const QString& arguments);

/// Encodes the frames with ffmpeg, from raw pixels in the pixel format `format`.
bool encode(const TempDir& tempDir, const std::vector<Image>& frames, const QString& format, const QString& arguments,
            const QString& rate = "30");

QByteArray bytesOf(const Image& image);

/// Each number as `size` little-endian bytes.
QByteArray littleEndianBytes(int size, std::initializer_list<std::int64_t> numbers);

QByteArray riffChunk(const char* type, const QByteArray& data);

} // namespace ocellus::test
