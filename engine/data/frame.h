#pragma once

#include "engine/base/span.h"
#include "engine/data/detections.h"
#include "engine/data/image.h"
#include "engine/data/input.h"
#include "engine/data/measurements.h"
#include "engine/data/pixel_size.h"
#include "engine/data/series.h"

#include <cmath>
#include <limits>
#include <optional>
#include <string>

namespace ocellus::inline data {

/// The transform that makes stored pixels upright: transpose first, then mirror.
struct Orientation {
    bool transposed = false;
    bool mirroredX = false;
    bool mirroredY = false;

    bool operator==(const Orientation&) const = default;
};

/// A frame's position in its file's stack, counting from 0.
struct PlanePosition {
    std::optional<int> channel; ///< None if the frame has all channels
    int slice = 0;
    int time = 0;
    bool isInHyperstack = false; ///< No single page number describes it

    bool operator==(const PlanePosition&) const = default;
};

/// Where a frame lies in its sequence: a video, a stack, a series, or the single images of one folder. Tracks and times
/// do not continue from one sequence to the next.
struct FrameOrigin {
    std::string sequence; ///< The path of the file, the folder, or the first image
    int position = 0;     ///< Index in the sequence
    int page = 0;         ///< Index among the selected frames of its file
    PlaneSelection planes;
    std::int64_t droppedBefore = 0; ///< Frames missing before this one, by the video's time stamps
    std::string file;
    std::optional<int> series; ///< Set if its file holds several
    int slices = 1; ///< More than 1 if the sequence runs through that many slices at each of several time points
};

struct Mosaic;
struct YuvImage;

/// One time point and one slice, with all its channels and its metadata.
struct Frame {
    Image image;
    std::string source; ///< See sourceNameOf(). The path is as the user gave it.
    int index = 0;      ///< Index among all frames of the run
    double time = 0;    ///< Seconds from the start of its sequence; 0 if not known
    std::optional<PixelSize> pixelSize;
    std::optional<double> rate; ///< Frames per second, if `time` is real
    FrameOrigin origin;
    std::optional<PlanePosition> plane; ///< If its file is a TIFF stack, or an array with named axes
    Orientation tiffOrientation;        ///< Already applied to `image`. ImageJ ignores it, which matters for ROIs.

    std::shared_ptr<const SeriesInfo> series; ///< Of the selected planes. Null if its file states no axes or channels.

    double sampleAspect = 1; ///< The width of a video's pixel divided by its height

    /// Set only by FrameSource::readUnconverted(). `image` then has no pixels.
    std::shared_ptr<const YuvImage> yuv;

    std::shared_ptr<const Mosaic> mosaic; ///< Set if it was stitched from tiles

    /// The width of a pixel divided by its height, in the scene.
    double pixelAspect() const
    {
        return pixelSize && pixelSize->x != pixelSize->y ? pixelSize->x / pixelSize->y : sampleAspect;
    }

    /// See PixelSize::sliceSpacing().
    double sliceSpacing() const { return pixelSize ? pixelSize->sliceSpacing() : 1; }

    int sequenceStart() const { return index - origin.position; }
    int timePoint() const { return origin.position / origin.slices; }

    /// Whether its three channels are red, green and blue, rather than separate measurements.
    bool isColour() const { return image.shape().channels == 3 && (!series || series->channels.empty()); }
};

/// A pixel size that was measured on one source, such as with the ruler.
struct Calibration {
    Input source; ///< A file, one of its series, or a folder of images
    double micrometres = 1;

    bool isFor(const Frame& frame) const;
    bool operator==(const Calibration&) const = default;
};

/// Overrides applied to each frame before the first step.
struct InputOverrides {
    std::optional<double> pixelSize; ///< In micrometres; replaces the frame's own
    std::optional<Box> bounds;       ///< Only this area is processed
    std::vector<Calibration> calibrations;
    std::vector<Region> regions; ///< For the steps that search only inside them

    /// Gives the frame the first that there is of: its source's calibration, `pixelSize`, its file's own size, and the
    /// latest calibration. It keeps the distance between slices.
    void calibrate(Frame& frame) const;

    bool operator==(const InputOverrides&) const = default;
};

/// How a frame was aligned.
struct FrameMotion {
    Homography matrix = identityHomography; ///< From the reference to the frame, in frame coordinates
    bool isPlaced = false;                  ///< If false, the frame could not be aligned and was left unchanged

    bool operator==(const FrameMotion&) const = default;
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
    std::optional<FrameMotion> motion;
    std::optional<int> slice; ///< Its index in a volume that a detector has searched in three dimensions

    std::optional<PixelSize> imagePixelSize() const
    {
        return frame.pixelSize ? std::optional(frame.pixelSize->scaledBy(mapping.scale)) : std::nullopt;
    }
};

/// Frames from `begin` up to, but not including, `end`.
struct FrameRange {
    int begin = 0;
    int end = 0;
    int size() const { return end - begin; }
    bool operator==(const FrameRange&) const = default;
};

/// Thrown by a source of unknown length, for a frame past its end.
struct EndOfSource : std::exception {};

/// A source of frames that can be read from any thread.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// The count of a source that cannot know its length, such as a camera.
    static constexpr int unknownCount = std::numeric_limits<int>::max();

    virtual int frameCount() const = 0;

    /// Throws an Error that gives the cause.
    virtual Frame read(int index, const Allocator& allocate) = 0;

    /// Likewise, but a video may leave its conversion to RGB to the caller. See Frame::yuv.
    virtual Frame readUnconverted(int index, const Allocator& allocate) { return read(index, allocate); }

    /// The frame, if it is already in memory and needs no decoding. Passing it through a decoder thread would take
    /// longer than its upload.
    virtual std::optional<Frame> ready(int /*index*/) const { return std::nullopt; }

    /// Frames per second, for a video.
    virtual std::optional<double> frameRate() const { return std::nullopt; }

    /// If the range is of several whole stacks of one length, that length. Otherwise 1.
    virtual int framesPerStack(FrameRange /*frames*/) const { return 1; }

    /// Whether it must be read in order, or is much faster so.
    bool isSequential() const { return frameRate() || frameCount() == unknownCount; }
};

} // namespace ocellus::inline data
