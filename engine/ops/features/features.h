#pragma once

#include "engine/core/findings.h"
#include "engine/core/image.h"

namespace ocellus {

enum class DescriptorKind { Surf, Upright, None };

struct FeatureSearch {
    int octaves = 0;
    float threshold = 0;
    int most = 0;
    DescriptorKind descriptor = DescriptorKind::Surf;
    bool exportsDescriptors = false;
};

namespace reference {

Findings findFeatures(const Image& input, const FeatureSearch& search);

} // namespace reference
} // namespace ocellus
