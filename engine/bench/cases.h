#pragma once

#include "engine/bench/peers.h"
#include "engine/core/pipeline.h"

namespace ocellus {

struct BenchCase {
    enum class Input { OnDevice, PinnedStack, TiffStack, VideoFile };

    std::string name;
    Step step;
    std::function<Image()> picture; ///< Or the first frame
    Peer peer;
    double productsPerSample = 0; ///< Where the method fixes how many multiply-adds it takes
    bool isLocal = false;         ///< A filter whose footprint is all that it looks at
    Input input = Input::OnDevice;

    /// To check the answer on, where the reference is too simple to agree on a busy picture.
    std::function<Image()> plainPicture;
};

/// Files to use in place of the generated pictures. Either may be empty.
struct BenchPictures {
    std::string photo;
    std::string beads;
};

/// The cases of these names. "convolve" stands for every "convolve-N". With no names, it is all but those of "growth"
/// and "limit".
std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchPictures& pictures = {});

} // namespace ocellus
