#pragma once

#include "engine/cl/recording.h"
#include "engine/core/frame.h"
#include "engine/core/pipeline.h"

namespace ocellus {

class Recorder;

/// What a CPU reference makes of a picture. A detector leaves `picture` empty.
struct Expectation {
    Image picture;
    Findings findings;
};

/// What part of its input a part of a step's output depends on. Tiles are cut by this.
struct Footprint {
    Size halo;            ///< How far it looks, in the input's pixels
    Size grain{1, 1};     ///< Cores and halos are multiples of this
    bool wraps = false;   ///< Past one edge of the picture, it looks at the other
    bool isWhole = false; ///< It may look anywhere, so it cannot be tiled

    /// For a step that changes the size. Its picture is then the tile's core, and otherwise the tile's whole area.
    std::optional<Size> output;
    Mapping mapping;

    static Footprint around(int halo, int grain = 1) { return {{halo, halo}, {grain, grain}}; }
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
struct VolumeWork {
    VolumeFormat output;
    Size outputRows; ///< The same samples, as `record` lays them out
    Footprint footprint;
    std::function<DeviceImage(Recorder&, const DeviceImage& rows)> record;
    bool keepsPlaces = true; ///< Whether x and y are still the slices'
};

/// What the executor does once with the picture that a step looks for: it runs `step` on each view, and hands the
/// findings to `conclude`.
struct Study {
    Step step;
    std::vector<Image> views;
    std::function<std::shared_ptr<const Landmarks>(std::span<const Findings>)> conclude;
};

/// How far a sound device's picture may be from the reference's.
struct Leeway {
    double error = 1e-4; ///< As a share of the picture's largest value
    double outliers = 0; ///< The share of samples that may be further off, since rounding tipped a decision
};

/// What a step has to do with places in the picture.
enum class Placing {
    Anywhere, ///< It does the same to a part of the picture, cut out beforehand
    ByPlace,  ///< Its result may depend on where a pixel is
    Reshapes, ///< It crops or resizes, as its footprint says
    Moves,    ///< What follows it no longer lies on the frame's own pixels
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
    Expectation (*reference)(const Settings&, const Image& input) = nullptr;

    /// `input` is the whole picture's. By default, a pixel depends only on itself.
    Footprint (*footprint)(const Settings&, Shape input) = [](const Settings&, Shape) { return Footprint{}; };

    /// For a volume step, whose `record`, if it has one, is played on each slice first.
    VolumeWork (*acrossSlices)(const Settings&, const VolumeFormat& input) = nullptr;
    bool flattens = false; ///< Its volume becomes one picture

    /// For a step whose Picture setting is something to look for. With a sequel, it may be left out for the first
    /// frame.
    Study (*study)(const Settings&, const Image& reference) = nullptr;

    /// For a step that goes on with a filter, once the host has seen what it found.
    Step (*sequel)(const Settings&, const Findings&) = nullptr;
    bool isListed = true;

    /// In place of `reference`, for a step whose result depends on the frame's index.
    Expectation (*referenceOfFrame)(const Settings&, const Image& input, int frame) = nullptr;

    /// The reference of `acrossSlices`.
    std::vector<Image> (*referenceOfVolume)(const Settings&, std::span<const Image> slices,
                                            const std::optional<PixelSize>&) = nullptr;
    Leeway leeway;
    Placing placing = Placing::Anywhere;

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
enum class Yield { Frames, Volume, OnePicture };

Yield yieldOf(const Pipeline& pipeline);

/// The place of the first enabled step of that operation.
std::optional<int> placeOf(std::string_view operation, const Pipeline& pipeline);

/// A picture's size, and where it lies in its frame.
struct Reach {
    Size size;
    Mapping mapping;
};

/// Of the picture that these steps make of such a frame. One that cannot work on it changes nothing.
Reach reachOf(std::span<const Step> steps, Size frame);

/// The place of the last enabled step that looks for an object.
std::optional<int> findsObjects(const Pipeline& pipeline);

} // namespace ocellus
