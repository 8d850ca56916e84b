#include "engine/stitch/image_store.h"

#include <utility>

namespace ocellus::stitch {

ImageStore::Entry ImageStore::add(const Image& image)
{
    std::unique_lock lock(mutex_);
    if (image.bytes().size() <= bytesLeft_) {
        bytesLeft_ -= image.bytes().size();
        return {image};
    }
    platform::ScratchFile& file = file_ ? *file_ : file_.emplace();
    lock.unlock();
    return {Image::withoutPixels(image.format()), file.append(image.bytes())};
}

Image ImageStore::read(const Entry& entry, const Box& part) const
{
    const PixelFormat format = entry.image.format();
    if (!entry.image.empty())
        return part.size() == format.shape.size() ? entry.image : entry.image.cropped(part);
    // One read of whole rows is quicker than one for each part of a row.
    Image rows({format.shape.width, part.height(), format.shape.channels}, format.type);
    file_->read(entry.offset + format.pixelBytes() * format.shape.width * part.top, rows.bytes());
    return part.width() == format.shape.width ? rows : rows.cropped(part.translated(0, -part.top));
}

} // namespace ocellus::stitch
