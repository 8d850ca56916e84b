#pragma once

#include "engine/data/frame.h"
#include "engine/io/byte_reader.h"

#include <opencv2/core/mat.hpp>

namespace ocellus::io {

/// A frame of an animated PNG or WebP: a small image that is drawn onto what the earlier frames left.
struct AnimationFrame {
    /// What happens to the frame's area before the next frame is drawn.
    enum class Disposal { Keep, Clear, Restore };

    cv::Rect area;
    double duration = 0; ///< In seconds
    bool blends = false; ///< Alpha-blended; otherwise it replaces its area
    Disposal disposal = Disposal::Keep;
    std::vector<ByteRange> data;
};

/// The parsed structure of an animated PNG or WebP file.
struct Animation {
    cv::Size size;
    bool isGrey = false;
    Orientation orientation;
    double timeResolution = 0; ///< In seconds
    std::vector<AnimationFrame> frames;

    /// Decodes a frame's bytes to RGBA.
    std::function<cv::Mat(const AnimationFrame& frame, const std::string& bytes)> decode;
};

// Each returns nothing for a still image, after reading only its start. Each throws if an animation is cut short.
std::optional<Animation> readPngAnimation(const platform::InputFile& file);
std::optional<Animation> readWebPAnimation(const platform::InputFile& file);

/// A source of the composited frames. Concurrent reads are serialised.
std::unique_ptr<FrameSource> openAnimation(const std::string& path, Animation animation);

/// Throws if the area does not lie within the canvas.
cv::Rect checkedFrameArea(std::uint64_t x, std::uint64_t y, std::uint64_t width, std::uint64_t height, cv::Size canvas);

} // namespace ocellus::io
