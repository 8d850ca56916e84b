#pragma once

#include "engine/data/image.h"
#include "engine/diagnostics/bench/timing.h"
#include "engine/pipeline/matrix.h"

#include <stop_token>

namespace cv {
class _InputArray;  // NOLINT(*-identifier*): OpenCV's own name
class _OutputArray; // NOLINT(*-identifier*)
} // namespace cv

namespace ocellus::opencl {
struct DeviceInfo;
}

namespace ocellus::bench {

/// The OpenCV equivalent of a benchmark case.
struct OpenCvBaseline {
    std::string_view name; ///< Empty if OpenCV has no equivalent
    std::function<void(const cv::_InputArray&, const cv::_OutputArray&)> run;
    bool hasOpenCl = true; ///< False where OpenCV has no OpenCL kernel, and would silently use the CPU
};

namespace baselines {

OpenCvBaseline filter(const Matrix& weights);
OpenCvBaseline gaussian(double sigma);
OpenCvBaseline median(int radius);
OpenCvBaseline otsu();
OpenCvBaseline gradient();
OpenCvBaseline invert();
OpenCvBaseline crop(int margin);
OpenCvBaseline halve();

/// Adds the image to itself.
OpenCvBaseline add();

/// By a disc. `kind` is one of cv::MorphTypes.
OpenCvBaseline morphology(int kind, int radius);
OpenCvBaseline label(bool measures);
OpenCvBaseline distance();
OpenCvBaseline canny();
OpenCvBaseline lines();
OpenCvBaseline segments();
OpenCvBaseline circles(int minRadius, int maxRadius);
OpenCvBaseline sift();

/// The equivalent of the "two-nearest" operation.
OpenCvBaseline twoNearest();

} // namespace baselines

std::string openCvVersion();

std::optional<Timing> timeOnCpu(const OpenCvBaseline& baseline, const Image& image, const std::stop_token& stop);

/// Times it with the image already on the device. Returns nullopt if OpenCV cannot use the device, or fails on it.
std::optional<Timing> timeOnOpenCl(const OpenCvBaseline& baseline, const Image& image, const opencl::DeviceInfo& device,
                                   const std::stop_token& stop);

} // namespace ocellus::bench
