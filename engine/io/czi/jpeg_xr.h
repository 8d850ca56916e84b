#pragma once

#include "engine/io/image_archive.h"

namespace ocellus::io {

/// Decodes to grey or RGB. jxrlib may crash on damaged data, so call it through the DecoderPool.
Image decodeJpegXr(const std::string& bytes, std::uint64_t pixelLimit);

inline constexpr platform::RemoteFunction decodeJpegXrInWorker{"jpeg-xr", decodeJpegXr};

} // namespace ocellus::io
