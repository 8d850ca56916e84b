#pragma once

#include "engine/bench/timing.h"
#include "engine/core/image.h"
#include "engine/core/matrix.h"

#include <stop_token>

namespace cv {
class _InputArray;  // NOLINT(bugprone-reserved-identifier): OpenCV's own name
class _OutputArray; // NOLINT(bugprone-reserved-identifier)
} // namespace cv

namespace ocellus {

struct DeviceInfo;

/// OpenCV's way to do the work of a case.
struct OpenCvBaseline {
    std::string_view name; ///< Empty if it has none
    std::function<void(const cv::_InputArray&, const cv::_OutputArray&)> run;
    bool hasOpenCl = true; ///< Without a kernel, OpenCV would use the CPU and not say so
};

namespace baselines {

OpenCvBaseline filter(const Matrix& weights);
OpenCvBaseline gaussian(double sigma);
OpenCvBaseline canny();
OpenCvBaseline lines();
OpenCvBaseline segments();
OpenCvBaseline circles(int minRadius, int maxRadius);
OpenCvBaseline sift();

/// As the operation "two-nearest".
OpenCvBaseline twoNearest();

} // namespace baselines

std::string openCvVersion();

std::optional<Timing> timeOnCpu(const OpenCvBaseline& baseline, const Image& image, const std::stop_token& stop);

/// With the picture already on the device. None if OpenCV cannot use the device, or fails on it.
std::optional<Timing> timeOnOpenCl(const OpenCvBaseline& baseline, const Image& image, const DeviceInfo& device,
                                   const std::stop_token& stop);

} // namespace ocellus
