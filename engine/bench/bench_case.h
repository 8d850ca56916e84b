#pragma once

#include "engine/bench/opencv_baseline.h"
#include "engine/core/pipeline.h"

namespace ocellus {

struct BenchCase {
    enum class Input { OnDevice, PinnedStack, TiffStack, VideoFile };

    std::string name;
    Step step;
    std::function<Image()> image; ///< Or the first frame
    OpenCvBaseline baseline;
    double multiplyAddsPerSample = 0; ///< Where the method fixes how many multiply-adds it takes
    bool isLocalFilter = false;       ///< A filter whose footprint is all that it looks at
    Input input = Input::OnDevice;

    /// To check the answer on, where the reference is too simple to agree on a busy picture.
    std::function<Image()> validationImage;
};

/// Files to use in place of the generated pictures. Either may be empty.
struct BenchImageFiles {
    std::string photo;
    std::string beads;
};

/// The cases of these names. "convolve" stands for every "convolve-N". With no names, it is all but those of "growth"
/// and "limit".
std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchImageFiles& images = {});

} // namespace ocellus
