#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace ocellus {

class Executor;

struct Accuracy {
    double score = 0; ///< F1; for keypoints, right matches
    double error = 0; ///< The median of those that are right, in pixels
};

struct AccuracyRow {
    std::string_view scene, baseline;
    Accuracy ours, theirs;
};

/// Scores the detectors, with their defaults, on generated scenes with known truth. OpenCV gets the best of several
/// settings for each scene.
void measureAccuracy(Executor& executor, int seed, const std::function<void(const AccuracyRow&)>& onRow,
                     const std::stop_token& stop);

} // namespace ocellus
