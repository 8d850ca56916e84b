#pragma once

#include "engine/data/image.h"
#include "engine/platform/remote_function.h"

// Lets an Image be an argument or the result of a RemoteFunction.

namespace ocellus::inline data {

void save(auto& archive, const Image& image)
{
    const Shape shape = image.empty() ? Shape() : image.shape();
    archive(shape.width, shape.height, shape.channels, image.type());
    if (shape.samples() > 0)
        archive(cereal::binary_data(image.bytes().data(), image.bytes().size()));
}

void load(auto& archive, Image& image)
{
    PixelFormat format;
    archive(format.shape.width, format.shape.height, format.shape.channels, format.type);
    image = format.bytes() > 0 ? Image(format.shape, format.type) : Image();
    if (!image.empty())
        archive(cereal::binary_data(image.bytes().data(), image.bytes().size()));
}

} // namespace ocellus::inline data
