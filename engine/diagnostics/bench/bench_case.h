#pragma once

#include "engine/diagnostics/bench/opencv_baseline.h"
#include "engine/pipeline/pipeline.h"

namespace ocellus::bench {

/// One benchmark: a step, its input, and the OpenCV equivalent.
struct BenchCase {
    enum class Input { OnDevice, PinnedStack, TiffStack, VideoFile };

    std::string name;
    Step step;
    std::function<Image()> image; ///< Creates the input, or its first frame
    OpenCvBaseline baseline;
    double multiplyAddsPerSample = 0; ///< 0 unless the algorithm has a fixed count
    bool isLocalFilter = false;       ///< Each output pixel depends only on the filter's footprint
    Input input = Input::OnDevice;

    /// Optional: a simpler input for validation, if the reference would not agree on a cluttered image.
    std::function<Image()> validationImage;
};

/// Image files that replace the generated inputs. Either may be empty.
struct BenchImageFiles {
    std::string photo;
    std::string beads;
};

/// The cases with these names. A prefix selects a group: "convolve" means every "convolve-N". With no names, returns
/// all cases except the groups "growth" and "limit".
std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchImageFiles& images = {});

} // namespace ocellus::bench
