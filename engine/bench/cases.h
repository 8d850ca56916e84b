#pragma once

#include "engine/core/image.h"
#include "engine/core/pipeline.h"

#include <functional>

namespace ocellus {

struct BenchCase {
    std::string name;
    Step step;
    std::function<Image()> picture; ///< Unless it is a stack

    enum class Input { OnDevice, PinnedStack, TiffStack };
    Input input = Input::OnDevice;
};

/// Files to use in place of the generated pictures. Either may be empty.
struct BenchPictures {
    std::string photo;
    std::string beads;
};

/// The cases of these names, or all if there are none. "convolve" stands for every "convolve-N".
std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchPictures& pictures);

} // namespace ocellus
