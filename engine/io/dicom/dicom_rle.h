#pragma once

#include <string>
#include <string_view>

namespace ocellus::io {

/// Decodes one frame of DICOM's run-length coding (PS3.5, Annex G) to interleaved little-endian samples. It is for
/// colour of more than 8 bits, whose bytes GDCM 3.0 puts in the wrong order.
std::string decodeDicomRle(std::string_view frame, std::size_t pixels, std::size_t samples, std::size_t sampleBytes);

} // namespace ocellus::io
