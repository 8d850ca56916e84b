#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace ocellus::runtime {
class Executor;
}

namespace ocellus::bench {

/// A detector's quality on one scene.
struct Accuracy {
    double score = 0; ///< The F1 score; for keypoints, the number of correct matches
    double error = 0; ///< The median error of the correct detections, in pixels
};

/// One scene's accuracy, for Ocellus and for the OpenCV function that `baseline` names.
struct AccuracyRow {
    std::string_view scene, baseline;
    Accuracy ours, theirs;
};

/// Scores the detectors, at their default settings, on generated scenes with ground truth. OpenCV gets the best of
/// several settings for each scene.
void measureAccuracy(runtime::Executor& executor, int seed, const std::function<void(const AccuracyRow&)>& onRow,
                     const std::stop_token& stop);

} // namespace ocellus::bench
