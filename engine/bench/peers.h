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
struct Peer {
    std::string_view name; ///< Empty if it has none
    std::function<void(const cv::_InputArray&, const cv::_OutputArray&)> run;
    bool hasOpenCl = true; ///< Without a kernel, OpenCV would use the CPU and not say so
};

namespace peers {

Peer filter(const Matrix& weights);
Peer gaussian(double sigma);
Peer canny();
Peer lines();
Peer segments();
Peer circles(int leastRadius, int mostRadius);
Peer sift();

/// As the operation "two-nearest".
Peer twoNearest();

} // namespace peers

std::string openCvVersion();

std::optional<Timing> timeOnCpu(const Peer& peer, const Image& picture, const std::stop_token& stop);

/// With the picture already on the device. None if OpenCV cannot use the device, or fails on it.
std::optional<Timing> timeOnOpenCl(const Peer& peer, const Image& picture, const DeviceInfo& device,
                                   const std::stop_token& stop);

} // namespace ocellus
