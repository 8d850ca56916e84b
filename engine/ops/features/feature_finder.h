#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/features/keypoint_table.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {

/// The SURF kinds come last, since a build may omit them.
enum class DescriptorKind { None, RootSift, UprightRootSift, Surf, Upright, Surf128, Upright128 };

inline constexpr std::array<std::string_view, 7> descriptorNames{"none",    "rootsift", "upright-rootsift", "surf",
                                                                 "upright", "surf-128", "upright-128"};
inline constexpr bool hasSurfDescriptor = OCELLUS_SURF_DESCRIPTOR;
inline constexpr ChoiceParameter<DescriptorKind> descriptorSetting{
    .name = "descriptor",
    .label = "Descriptor",
    .options = std::span(descriptorNames)
                   .first(hasSurfDescriptor ? descriptorNames.size() : static_cast<std::size_t>(DescriptorKind::Surf)),
    .defaultValue = hasSurfDescriptor ? DescriptorKind::Surf : DescriptorKind::RootSift,
    .help = "How keypoints are described. Upright ones do not rotate with the image. SURF has 64 numbers, and the "
            "others 128."};

/// The keypoint detector's settings.
struct FeatureSearch {
    int octaves = 0;
    float threshold = 0;
    int maxCount = 0;
    DescriptorKind descriptor = DescriptorKind::None;
    bool needsDescriptors = false; ///< Whether anything will read them

    bool isRootSift() const
    {
        return descriptor == DescriptorKind::RootSift || descriptor == DescriptorKind::UprightRootSift;
    }
    bool isOriented() const
    {
        return descriptor == DescriptorKind::RootSift || descriptor == DescriptorKind::Surf ||
               descriptor == DescriptorKind::Surf128;
    }
    std::size_t descriptorLength() const
    {
        return descriptor == DescriptorKind::Surf || descriptor == DescriptorKind::Upright ? 64 : 128;
    }
    Footprint footprint() const;
};

/// Records the kernel launches that detect SURF keypoints and compute their orientations and descriptors.
class FeatureFinder {
public:
    enum class NearMisses { Ignored, Reported };

    FeatureFinder(opencl::Recorder& recorder, const opencl::DeviceImage& input, const FeatureSearch& search,
                  NearMisses nearMisses = NearMisses::Ignored);

    /// Strongest first.
    const opencl::AppendBuffer<Keypoint>& keypoints() const { return keypoints_; }

    /// Each has unit length or is zero. They are complete only at the end of the current pass.
    opencl::Buffer<float> descriptors() const { return descriptors_; }

    opencl::DeviceImage responseMap();

private:
    void integrate(const opencl::DeviceImage& original);
    void detect(NearMisses nearMisses);
    void describe();

    opencl::Recorder& recorder_;
    FeatureSearch search_;
    opencl::Define mayBeMissing_;
    opencl::Buffer<std::uint32_t> sums_; ///< Integral image of the tile's area
    opencl::Buffer<float> variances_;    ///< Of the full image, and of its noise
    opencl::AppendBuffer<Keypoint> keypoints_;
    opencl::Buffer<float> descriptors_;
};

namespace reference {

Table findFeatures(const Image& input, const FeatureSearch& search);

} // namespace reference
} // namespace ocellus::ops
