#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

#include <opencv2/core/mat.hpp>

// Finds a reference image that has only moved, by the normalised correlation of its gradients with the frame's
// (Tzimiropoulos et al., 2010). Unlike keypoints, that works for an object that is tiny or has little texture.

namespace ocellus::ops {

/// A local maximum of the correlation. Mirrors kernels/match/template.cl.
struct TemplatePeak {
    float x, y; ///< Of the template's centre, in the pixels of the frame's thumbnail
    float correlation;
};

/// What the search found in one frame.
struct TemplateResponse {
    std::vector<TemplatePeak> peaks; ///< In any order
    cv::Mat1f thumbnail;             ///< Empty if it is too large to download
};

/// The same, while it is still on the device.
struct TemplateDownloads {
    opencl::Download<TemplatePeak> peaks;
    std::optional<opencl::Download<float>> thumbnail;
    Size thumbnailSize;

    TemplateResponse in(const opencl::Downloads& downloads) const;
};

/// A reference image, prepared for correlation with frames.
class TemplateMatcher {
public:
    /// None if the reference is flat, too narrow or too large, or does not fit in the frame.
    static std::optional<TemplateMatcher> of(const Image& reference, Size frame);

    /// What record() needs, for a reference of that size.
    static Footprint footprintFor(Size reference);

    TemplateDownloads record(opencl::Recorder& recorder, const opencl::DeviceImage& input) const;

    /// The CPU reference of record().
    TemplateResponse respondOnHost(const Image& frame) const;

    /// The translations from the reference to its copies, best first. Those are the peaks that stand well above all
    /// others, so a reference that could be anywhere along an edge has none.
    std::vector<Homography> copiesAmong(std::span<const TemplatePeak> peaks) const;

    /// Whether a frame's thumbnail looks like the reference under that motion. Never for a straight edge, which looks
    /// like any other when it is turned to match.
    bool confirms(const cv::Mat1f& thumbnail, const Homography& motion) const;

private:
    TemplateMatcher(int factor, cv::Mat1f kernel, bool isEdge);

    int factor_;  ///< By which both images are shrunk
    bool isEdge_; ///< The template is little more than a straight edge

    /// Its dot product with a window of a thumbnail is that of their gradients, with the template's scaled to unit
    /// norm.
    cv::Mat1f kernel_;
    Matrix filter_; ///< The kernel, flipped for convolution
};

} // namespace ocellus::ops
