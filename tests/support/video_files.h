#pragma once

#include "tests/support/temp_dir.h"

#include <vector>

namespace ocellus::test {

/// Runs the ffmpeg program in the folder, as a maker of videos that owes nothing to our own code.
bool ffmpeg(const TempDir& tempDir, const QString& arguments);

/// Gives ffmpeg the frames as raw pixels in `format`.
bool encode(const TempDir& tempDir, const std::vector<Image>& frames, const QString& format, const QString& arguments,
            const QString& rate = "30");

QByteArray bytesOf(const Image& image);

/// Each number in `size` bytes, the lowest first.
QByteArray littleEndianBytes(int size, std::initializer_list<std::int64_t> numbers);

QByteArray riffChunk(const char* type, const QByteArray& data);

} // namespace ocellus::test
