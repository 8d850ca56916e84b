#pragma once

#include "engine/opencl/recorder.h"
#include "engine/pipeline/matrix.h"

#include <opencv2/core/mat.hpp>

// Registers a frame by intensity, on thumbnails. A phase-only matched filter (Horner and Gianino, 1984) finds the shift
// to a pixel, and Gauss-Newton refines it. Unlike keypoints, that works where only an outline stays the same.

namespace ocellus::ops {

/// A frame's thumbnail, and its response to the reference's filter.
struct CorrelatedFrame {
    cv::Mat1f thumbnail, response;
};

/// The same, while it is still on the device.
struct CorrelationDownloads {
    opencl::Download<float> thumbnail, response;
    Size size;

    CorrelatedFrame in(const opencl::Downloads& downloads) const;
};

/// A reference image, prepared for frames of one size.
class CorrelationReference {
public:
    CorrelationReference(const Image& reference, Size frame);

    /// The halo that record() needs.
    static int haloFor(Size reference, Size frame);

    /// Whether both images are large enough to have a thumbnail. If not, nothing else may be called.
    bool isUsable() const { return !filter_.values.empty(); }

    /// Records the thumbnail, and its convolution with the filter by FFT.
    CorrelationDownloads record(opencl::Recorder& recorder, const opencl::DeviceImage& input) const;

    /// The CPU reference of record().
    CorrelatedFrame correlateOnHost(const Image& frame) const;

    /// None unless the response has a clear peak, and the images then agree.
    std::optional<Homography> shiftOf(const CorrelatedFrame& frame) const;

    /// One minus the correlation coefficient of the thumbnails, where they overlap under that motion.
    double mismatchOf(const CorrelatedFrame& frame, const Homography& motion) const;

    /// Whether the two motions are too close for the thumbnails to tell them apart.
    bool areAlike(const Homography& first, const Homography& second) const;

private:
    int factor_; ///< The side of the block of pixels that makes one pixel of a thumbnail
    Size frameThumbnail_;
    cv::Mat1f smoothed_; ///< The reference's thumbnail
    float mean_ = 0;
    Matrix filter_;
};

} // namespace ocellus::ops
