#pragma once

#include "engine/data/image.h"
#include "engine/platform/scratch_file.h"

#include <mutex>
#include <optional>

namespace ocellus::stitch {

/// Keeps images in memory up to a limit, and the rest in a scratch file. Thread-safe.
class ImageStore {
public:
    /// The image has no pixels if it is in the file.
    struct Entry {
        Image image;
        std::uint64_t offset = 0;
    };

    explicit ImageStore(std::size_t maxBytesInMemory) : bytesLeft_(maxBytesInMemory) {}

    Entry add(const Image& image);
    Image read(const Entry& entry, const Box& part) const;
    Image read(const Entry& entry) const { return read(entry, Box::of(entry.image.shape().size())); }

private:
    std::mutex mutex_;
    std::size_t bytesLeft_;
    std::optional<platform::ScratchFile> file_;
};

} // namespace ocellus::stitch
