#pragma once

#include "engine/base/span.h"
#include "engine/data/detections.h"
#include "engine/data/image.h"
#include "engine/data/input.h"
#include "engine/data/measurements.h"

#include <optional>
#include <string>

namespace ocellus::inline data {

/// The size of a pixel and the distance between slices, in micrometres.
struct PixelSize {
    double x = 1;
    double y = 1;
    std::optional<double> z;

    PixelSize scaledBy(double factor) const { return {x * factor, y * factor, z}; }
    bool operator==(const PixelSize&) const = default;
};

/// The transform that makes stored pixels upright: transpose first, then mirror.
struct Orientation {
    bool transposed = false;
    bool mirroredX = false;
    bool mirroredY = false;

    bool operator==(const Orientation&) const = default;
};

/// A plane's position in a stack, counting from 0.
struct PlanePosition {
    int channel = 0;
    int slice = 0;
    int time = 0;
    bool isInHyperstack = false; ///< More than one of channel, slice and time varies in its file

    bool operator==(const PlanePosition&) const = default;
};

/// Where a frame lies in its sequence: a multi-frame file, or consecutive single images. Tracks and times do not
/// continue from one sequence to the next.
struct FrameOrigin {
    std::string sequence; ///< The path of the file, the folder, or the first image
    int position = 0;     ///< Index in the sequence
    int page = 0;         ///< Index among the selected planes of its file
    PlaneSelection planes;
    std::int64_t droppedBefore = 0; ///< Frames missing before this one, by the video's time stamps
};

/// One decoded image and its metadata.
struct Frame {
    Image image;
    std::string source; ///< The file's path, as the user gave it
    int index = 0;      ///< Index among all frames of the run
    double time = 0;    ///< Seconds from the start of its video; 0 for a still
    std::optional<PixelSize> pixelSize;
    std::optional<double> rate; ///< Frames per second, if `time` is real
    FrameOrigin origin;
    std::optional<PlanePosition> plane; ///< If its file is a TIFF stack, or an array with named axes
    Orientation tiffOrientation;        ///< Already applied to `image`. ImageJ ignores it, which matters for ROIs.

    int sequenceStart() const { return index - origin.position; }

    /// Keeps the distance between slices.
    void setPixelSize(double micrometres) { pixelSize = {micrometres, micrometres, pixelSize.value_or(PixelSize()).z}; }
};

/// Overrides applied to each frame before the first step.
struct InputOverrides {
    std::optional<double> pixelSize; ///< In micrometres; replaces the frame's own
    std::optional<Box> bounds;       ///< Only this area is processed
    bool operator==(const InputOverrides&) const = default;
};

/// The result of running a pipeline on one frame.
struct FrameResult {
    Frame frame;
    Image image;               ///< The last filter's output if the job asked for pixels; otherwise the input image
    Detections detections;     ///< In frame coordinates, regardless of cropping or resizing
    ScaleOffset mapping;       ///< From `image` to frame coordinates
    Clock::duration latency{}; ///< From its first command being enqueued until the result was complete on the host
    std::string warning;       ///< A non-fatal problem with this frame
    int device = 0;            ///< Index among the devices that share the run
    Measurements measurements;
    bool isCropped = false; ///< `image` covers only InputOverrides::bounds

    std::optional<PixelSize> imagePixelSize() const
    {
        return frame.pixelSize ? std::optional(frame.pixelSize->scaledBy(mapping.scale)) : std::nullopt;
    }
};

/// A source of frames that can be read in any order, from any thread.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    virtual int frameCount() const = 0;

    /// Throws an Error that gives the cause.
    virtual Frame read(int index, const Allocator& allocate) = 0;

    /// The frame, if it is already in memory and needs no decoding. Passing it through a decoder thread would take
    /// longer than its upload.
    virtual std::optional<Frame> ready(int /*index*/) const { return std::nullopt; }

    /// Frames per second, for a video. A video is much faster to read in order, on one thread.
    virtual std::optional<double> frameRate() const { return std::nullopt; }
};

/// Frames from `begin` up to, but not including, `end`.
struct FrameRange {
    int begin = 0;
    int end = 0;
    int size() const { return end - begin; }
    bool operator==(const FrameRange&) const = default;
};

} // namespace ocellus::inline data
