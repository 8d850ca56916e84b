#pragma once

#include "engine/cl/recording.h"
#include "engine/core/frame.h"
#include "engine/core/pipeline.h"

namespace ocellus {

class Recorder;

/// What a CPU reference makes of a picture. A detector leaves `picture` empty.
struct ReferenceResult {
    Image image;
    Detections detections;
};

/// What part of its input a part of a step's output depends on. Tiles are cut by this.
struct Footprint {
    Size halo;                   ///< How far it looks, in the input's pixels
    Size alignment{1, 1};        ///< Cores and halos are multiples of this
    bool wraps = false;          ///< Past one edge of the picture, it looks at the other
    bool needsFullImage = false; ///< It may look anywhere, so it cannot be tiled

    /// For a step that changes the size. Its picture is then the tile's core, and otherwise the tile's whole area.
    std::optional<Size> output;
    ScaleOffset mapping;

    static Footprint around(int halo, int alignment = 1) { return {{halo, halo}, {alignment, alignment}}; }
};

/// `depth` slices, each with its channels interleaved.
struct VolumeFormat {
    PixelFormat slice;
    int depth = 1;
    std::optional<PixelSize> pixelSize;

    /// As one grey picture, with a row for each slice.
    PixelFormat asRows() const { return {{static_cast<int>(slice.shape.samples()), depth}, slice.type}; }
    bool operator==(const VolumeFormat&) const = default;
};

/// A step's work from slice to slice. It sees a volume as rows, and so is tiled like a step on any picture.
struct VolumePass {
    VolumeFormat output;
    Size outputRows; ///< The same samples, as `record` lays them out
    Footprint footprint;
    std::function<DeviceImage(Recorder&, const DeviceImage& rows)> record;
    bool keepsCoordinates = true; ///< Whether x and y are still the slices'
};

/// What the executor does once with the picture that a step looks for: it runs `step` on each view, and hands the
/// findings to `conclude`.
struct ReferencePreparation {
    Step step;
    std::vector<Image> views;
    std::function<std::shared_ptr<const ReferenceFeatures>(std::span<const Detections>)> buildFeatures;
};

/// How far a sound device's picture may be from the reference's.
struct Tolerance {
    double error = 1e-4; ///< As a share of the picture's largest value
    double outliers = 0; ///< The share of samples that may be further off, since rounding tipped a decision
};

/// What a step has to do with places in the picture.
enum class SpatialEffect {
    ShiftInvariant,    ///< It does the same to a part of the picture, cut out beforehand
    PositionDependent, ///< Its result may depend on where a pixel is
    CropOrResize,      ///< It crops or resizes, as its footprint says
    Warp,              ///< What follows it no longer lies on the frame's own pixels
};

/// What lies before a step, for the settings that cannot be worked out from its own input.
struct Upstream {
    std::span<const Step> steps;
    SampleType sourceType = SampleType::UInt8;
    Image firstFrame; ///< Of the sequence, before any step. Only for `readsFirstFrame`, and a source of floats.
};

struct Operation {
    OperationInfo info;

    /// Records the device's work on `input`, and returns the picture that the next step gets. It depends on nothing but
    /// its arguments, so a recording can be played for every frame of that format.
    DeviceImage (*record)(Recorder&, const Settings&, const DeviceImage& input) = nullptr;

    /// The same result by plain CPU code that shares only the method's constants with the kernels. It exists to check
    /// them, and never stands in for them.
    ReferenceResult (*reference)(const Settings&, const Image& input) = nullptr;

    /// `input` is the whole picture's. By default, a pixel depends only on itself.
    Footprint (*footprint)(const Settings&, Shape input) = [](const Settings&, Shape) { return Footprint{}; };

    /// For a volume step, whose `record`, if it has one, is played on each slice first.
    VolumePass (*acrossSlices)(const Settings&, const VolumeFormat& input) = nullptr;
    bool isProjection = false; ///< Its volume becomes one picture

    /// For a step whose Picture setting is something to look for. With a sequel, it may be left out for the first
    /// frame.
    ReferencePreparation (*preparation)(const Settings&, const Image& reference) = nullptr;

    /// For a step that goes on with a filter, once the host has seen what it found.
    Step (*followUp)(const Settings&, const Detections&) = nullptr;
    bool isListed = true;

    /// In place of `reference`, for a step whose result depends on the frame's index.
    ReferenceResult (*referenceOfFrame)(const Settings&, const Image& input, int frame) = nullptr;

    /// The reference of `acrossSlices`.
    std::vector<Image> (*referenceOfVolume)(const Settings&, std::span<const Image> slices,
                                            const std::optional<PixelSize>&) = nullptr;
    Tolerance tolerance;
    SpatialEffect spatialEffect = SpatialEffect::ShiftInvariant;

    /// Adds settings of its own, which no form shows. It is called on a worker, once for each sequence.
    void (*adapt)(Settings&, const Upstream&) = nullptr;
    bool readsFirstFrame = false;
    bool makesMask = false; ///< Its result is 0 or 255, whatever the bit depth of its input

    /// How many pixels it must see beyond a region of interest, to find all whose centre lies inside.
    int (*regionMargin)(const Settings&) = nullptr;
};

/// Every operation, in the order that lists show them.
Catalogue catalogue();

const Operation& operationOf(const Step& step);

/// Listed or not.
const Operation& operationNamed(std::string_view name);

/// The largest of its steps' region margins.
int regionMarginOf(const Pipeline& pipeline);

/// What a pipeline makes of its frames.
enum class OutputKind { Frames, Volume, SingleImage };

OutputKind outputKindOf(const Pipeline& pipeline);

/// The place of the first enabled step of that operation.
std::optional<int> stepIndexOf(std::string_view operation, const Pipeline& pipeline);

/// A picture's size, and where it lies in its frame.
struct OutputGeometry {
    Size size;
    ScaleOffset mapping;
};

/// Of the picture that these steps make of such a frame. One that cannot work on it changes nothing.
OutputGeometry outputGeometryOf(std::span<const Step> steps, Size frame);

/// The place of the last enabled step that looks for an object.
std::optional<int> matchStepIndex(const Pipeline& pipeline);

} // namespace ocellus
