#pragma once

#include "engine/core/detections.h"
#include "engine/core/image.h"
#include "engine/core/input.h"
#include "engine/core/measurements.h"
#include "engine/core/span.h"

#include <optional>
#include <string>

namespace ocellus {

/// The size of a pixel and the distance between slices, in micrometres.
struct PixelSize {
    double x = 1;
    double y = 1;
    std::optional<double> z;

    PixelSize scaledBy(double factor) const { return {x * factor, y * factor, z}; }
    bool operator==(const PixelSize&) const = default;
};

/// How stored pixels must be moved to stand upright: transposed first, then mirrored.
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
    bool isInHyperstack = false; ///< More than one of the three varies within its file

    bool operator==(const PlanePosition&) const = default;
};

/// A sequence is a file of several frames, or a run of single pictures. Tracks and times do not go on past its end.
struct FrameOrigin {
    std::string sequence; ///< The file, the folder, or the first of the pictures
    int position = 0;     ///< In the sequence
    int page = 0;         ///< Among the chosen planes of its own file
    PlaneSelection planes;
    std::int64_t droppedBefore = 0; ///< Frames that its video's time stamps show to be missing before it
};

/// One decoded picture, and where it came from.
struct Frame {
    Image image;
    std::string source; ///< The file, as the person named it
    int index = 0;      ///< Its place among all the frames of the run
    double time = 0;    ///< Seconds from the start of its video; 0 for a still
    std::optional<PixelSize> pixelSize;
    std::optional<double> rate; ///< Frames a second, if `time` is a real one
    FrameOrigin origin;
    std::optional<PlanePosition> plane; ///< If its file is a TIFF stack, or an array with named axes
    Orientation tiffOrientation;        ///< Was applied to `image`. ImageJ does not apply it, which matters for ROIs.

    int sequenceStart() const { return index - origin.position; }

    /// The distance between slices stays.
    void setPixelSize(double micrometres) { pixelSize = {micrometres, micrometres, pixelSize.value_or(PixelSize()).z}; }
};

/// What is done to each frame before the first step.
struct InputOverrides {
    std::optional<double> pixelSize; ///< In micrometres, in place of its own
    std::optional<Box> bounds;       ///< Only this part is computed
    bool operator==(const InputOverrides&) const = default;
};

/// What a pipeline made of a frame.
struct FrameResult {
    Frame frame;
    Image image;               ///< After the last filter if the job asked for pixels, and else the frame's own
    Detections detections;     ///< In the frame's own coordinates, whatever was cropped or resized
    ScaleOffset mapping;       ///< From `picture` to the frame
    Clock::duration latency{}; ///< From its first command being enqueued until the result was complete on the host
    std::string warning;       ///< What went wrong with this frame, though it has a result
    int device = 0;            ///< Its place among the devices that share the run
    Measurements measurements;
    bool isCropped = false; ///< `picture` is of the framing's bounds only

    std::optional<PixelSize> imagePixelSize() const
    {
        return frame.pixelSize ? std::optional(frame.pixelSize->scaledBy(mapping.scale)) : std::nullopt;
    }
};

/// Frames that can be read in any order, from any thread.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    virtual int frameCount() const = 0;

    /// Throws an Error that gives the cause.
    virtual Frame read(int index, const Allocator& allocate) = 0;

    /// The frame, if it is in memory as it is wanted. Handing such a one to a decoder would take longer than its
    /// upload.
    virtual std::optional<Frame> ready(int /*index*/) const { return std::nullopt; }

    /// Frames a second, for a video. A video is also much quicker to read in order, on one thread.
    virtual std::optional<double> frameRate() const { return std::nullopt; }
};

/// Frames from `begin` up to, but not including, `end`.
struct FrameRange {
    int begin = 0;
    int end = 0;
    int size() const { return end - begin; }
    bool operator==(const FrameRange&) const = default;
};

} // namespace ocellus
