#pragma once

#include "engine/data/image.h"
#include "engine/pipeline/pipeline.h"

#include <set>

namespace ocellus::devices {

/// A step, and the generated frames that it is tested on.
struct SelfTestCase {
    Step step;
    std::vector<Image> frames;
};

/// Operations whose kernels are self-tested together.
struct KernelFamily {
    std::string_view name;
    std::vector<std::string_view> operations;
    std::vector<SelfTestCase> (*makeCases)();
};

/// All families. The first is the quickest, and shows whether a device works at all.
std::span<const KernelFamily> kernelFamilies();

/// The indices of the families that the enabled steps use.
std::set<std::size_t> familiesOf(const Pipeline& pipeline);

} // namespace ocellus::devices
