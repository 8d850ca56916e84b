#pragma once

#include "engine/opencl/device.h"

namespace ocellus::runtime {

/// An image with interleaved channels, stored as bands of rows that are each on the host or on the device. Copies share
/// the memory.
struct Surface {
    struct Band {
        int top = 0;
        int bottom = 0;
        Memory host;
        opencl::DeviceBuffer buffer;
        std::size_t offset = 0;
    };

    PixelFormat format;
    std::vector<Band> bands;

    static Surface of(const Image& image) { return {image.format(), {{0, image.shape().height, image.memory()}}}; }

    static Surface of(opencl::DeviceBuffer buffer, PixelFormat format)
    {
        return {format, {{0, format.shape.height, nullptr, std::move(buffer)}}};
    }

    /// The buffer that starts with all of the pixels, if there is one.
    opencl::DeviceBuffer wholeBuffer() const
    {
        return bands.size() == 1 && bands.front().offset == 0 ? bands.front().buffer : nullptr;
    }

    Box whole() const { return Box::of(format.shape.size()); }
    std::size_t pitch() const { return format.shape.width * format.pixelBytes(); }
};

} // namespace ocellus::runtime
