#pragma once

#include "engine/data/frame.h"
#include "engine/opencl/recording.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::opencl {
class Recorder;
}

namespace ocellus::ops {

/// The output of an operation's CPU reference. A detector leaves `image` empty.
struct ReferenceResult {
    Image image;
    Detections detections;
};

/// The input region that a region of a step's output depends on. It determines how the image is tiled.
struct Footprint {
    Size halo;                   ///< The neighbourhood's radius, in input pixels
    Size alignment{1, 1};        ///< Tile cores and halos are multiples of this
    bool wraps = false;          ///< Reads wrap around the image's edges
    bool needsFullImage = false; ///< It may read any pixel, so it cannot be tiled

    /// The output size, for a step that changes it. Its output then covers the tile's core rather than the whole area.
    std::optional<Size> output;
    ScaleOffset mapping;

    static Footprint around(int halo, int alignment = 1) { return {{halo, halo}, {alignment, alignment}}; }
};

/// The format of a volume: `depth` slices, each with interleaved channels.
struct VolumeFormat {
    PixelFormat slice;
    int depth = 1;
    std::optional<PixelSize> pixelSize;

    /// The volume as one grey image, with a row for each slice.
    PixelFormat asRows() const { return {{static_cast<int>(slice.shape.samples()), depth}, slice.type}; }
    /// Likewise, but with a pixel for each of a slice's. Detectors see the volume like this.
    PixelFormat asPixelRows() const
    {
        return {{static_cast<int>(slice.shape.pixels()), depth, slice.shape.channels}, slice.type};
    }

    /// For asRows(): tiles are blocks of whole image rows, with a halo of that many rows and slices.
    Footprint footprintOfBlocks(int rows, int slices, bool wraps) const
    {
        const int rowSamples = slice.shape.width * slice.shape.channels;
        return {{std::min(rows, slice.shape.height) * rowSamples, slices}, {rowSamples, 1}, wraps};
    }

    GridSize gridSize() const { return {slice.shape.width, slice.shape.height, depth}; }
    bool operator==(const VolumeFormat&) const = default;
};

/// The part of a step that works across slices. It sees the volume as rows, so it is tiled like any 2D step.
struct VolumePass {
    VolumeFormat output;
    Size outputRows; ///< The size of `output` as `record` lays it out
    Footprint footprint;
    std::function<opencl::DeviceImage(opencl::Recorder&, const opencl::DeviceImage& rows)> record;
    bool keepsCoordinates = true; ///< Whether x and y still mean the same as in the slices
    std::vector<AutomaticValue> automatic;
};

/// How to extract a reference image's features. The executor runs `step` once on each view, and passes the detections
/// to `buildFeatures`.
struct ReferencePreparation {
    Step step;
    std::vector<Image> views;
    std::function<std::shared_ptr<const ReferenceFeatures>(std::span<const Detections>)> buildFeatures;
};

/// How much a correct device's image may differ from the CPU reference.
struct Tolerance {
    double error = 1e-4; ///< As a fraction of the image's largest value
    double outliers = 0; ///< The fraction of samples that may differ more, because rounding flipped a decision
};

/// How a step depends on, or changes, pixel positions.
enum class SpatialEffect {
    ShiftInvariant,    ///< Cropping before or after it gives the same result
    PositionDependent, ///< Its result may depend on a pixel's position
    CropOrResize,      ///< It crops or resizes, as its footprint says
    Warp,              ///< Its output is no longer aligned with the frame's pixels
};

/// What precedes a step in the pipeline, for settings that cannot be derived from the step's own input.
struct Upstream {
    std::span<const Step> steps;
    SampleType sourceType = SampleType::UInt8;
    Image firstFrame; ///< Of the sequence, unprocessed. Set only for `readsFirstFrame` with a float source.
};

/// One kind of pipeline step: its settings, its GPU implementation, its CPU reference and its tiling needs.
struct Operation {
    OperationInfo info; ///< Must stay the first member: see operationOf()

    /// Records the kernel launches for `input`, and returns the next step's input. It must depend only on its
    /// arguments, since the recording is replayed for every frame of that format.
    opencl::DeviceImage (*record)(opencl::Recorder&, const Settings&, const opencl::DeviceImage& input) = nullptr;

    /// An independent CPU implementation, which shares only constants with the kernels. It verifies them, and is never
    /// used as a fallback.
    ReferenceResult (*reference)(const Settings&, const Image& input) = nullptr;

    /// `input` is the full image's shape. By default, a pixel depends only on itself.
    Footprint (*footprint)(const Settings&, Shape input) = [](const Settings&, Shape) { return Footprint{}; };

    /// For a volume step, whose `record`, if any, runs on each slice first. Or for a filter or a detector that works in
    /// three dimensions when it comes after one.
    VolumePass (*acrossSlices)(const Settings&, const VolumeFormat& input) = nullptr;

    /// For a step that searches for a reference image. With a `followUp`, the reference defaults to the first frame.
    ReferencePreparation (*preparation)(const Settings&, const Image& reference) = nullptr;

    /// A filter to run next, built on the host from this step's detections. `align` returns a warp.
    Step (*followUp)(const Settings&, const Detections&) = nullptr;
    bool isListed = true;

    /// Replaces `reference` for a step whose result depends on the frame index.
    ReferenceResult (*referenceOfFrame)(const Settings&, const Image& input, int frame) = nullptr;

    /// The CPU reference of an operation with a further input. Its `reference` takes the input for both.
    Image (*referenceOfPair)(const Settings&, const Image& input, const Image& further) = nullptr;

    /// The CPU reference of `acrossSlices`, or of a step that joins tiles.
    std::vector<Image> (*referenceOfVolume)(const Settings&, std::span<const Image> slices,
                                            const std::optional<PixelSize>&) = nullptr;

    /// The CPU reference of a detector's `acrossSlices`.
    Detections (*referenceInVolume)(const Settings&, std::span<const Image> slices) = nullptr;

    Tolerance tolerance;
    SpatialEffect spatialEffect = SpatialEffect::ShiftInvariant;

    /// Derives hidden settings from what is upstream. Called on a worker thread, once per sequence.
    void (*adapt)(Settings&, const Upstream&) = nullptr;
    bool readsFirstFrame = false;
    bool makesMask = false;       ///< Its result is 0 or 255, whatever the bit depth of its input
    bool takesOneChannel = false; ///< It is recorded once for each channel

    /// A detector that gets all channels, and measures its objects in them. After a filter, it is given the unfiltered
    /// frame as its further input.
    bool measuresFrame = false;

    /// The pixels it needs around a region of interest to detect everything whose centre is inside.
    int (*regionMargin)(const Settings&) = nullptr;

    /// For a volume step with a `record`: whether, with these settings, `acrossSlices` does that work too.
    bool (*needsOnlyVolumePass)(const Settings&) = [](const Settings&) { return false; };

    /// The parts of Settings::scene that it needs.
    bool usesPixelAspect = false, usesRegions = false, usesOptics = false;

    /// It takes so long that the window previews a part of the image first.
    bool isSlow = false;
};

/// Every listed operation, in display order.
Catalogue catalogue();

const Operation& operationOf(const Step& step);

/// Also finds unlisted operations.
const Operation& operationNamed(std::string_view name);

/// The steps with the filters disabled, except those that crop, resize or align, and those that an alignment needs.
Pipeline withOnlyGeometry(Pipeline steps);

/// Whether withOnlyGeometry() would change the pixels that these steps give.
bool hasFilters(const Pipeline& steps);

/// The setting that names the step's label image, if it has such a setting and that is given.
const Setting* labelSettingOf(const Step& step);

/// The largest of its steps' region margins.
int regionMarginOf(const Pipeline& pipeline);

/// What a pipeline turns its frames into.
enum class OutputKind { Frames, Volume, SingleImage };

OutputKind outputKindOf(const Pipeline& pipeline);

/// Whether the step at that index is enabled, and runs its Operation::acrossSlices.
bool worksAcrossSlices(const Pipeline& pipeline, int index);

/// The index of the first enabled step of that operation.
std::optional<int> stepIndexOf(std::string_view operation, const Pipeline& pipeline);

/// The size of a processed image, and how its coordinates map to the frame's.
struct OutputGeometry {
    Size size;
    ScaleOffset mapping;
};

/// The geometry after running these steps on a frame of that size. A step that would fail is skipped.
OutputGeometry outputGeometryOf(std::span<const Step> steps, Size frame);

bool hasPhysicalLengths(const Pipeline& pipeline);

/// Converts the settings that are a Length to pixels of each step's input. Throws if the frame has no pixel size.
Pipeline withLengthsInPixels(Pipeline pipeline, const Frame& frame);

/// Sets each step's Settings::scene. `toFrame` maps the first step's input to the frame.
void setSceneGeometry(Pipeline& pipeline, const Frame& frame, std::span<const Region> regions = {},
                      const ScaleOffset& toFrame = {});

/// The index of the last enabled step that searches for an object.
std::optional<int> matchStepIndex(const Pipeline& pipeline);

} // namespace ocellus::ops
