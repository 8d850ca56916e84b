#pragma once

#include "engine/stitch/point_matching.h"

namespace ocellus::stitch {

/// A measured overlap. `offset` is the second tile's corner in the first, in pixels.
struct Link {
    int first = 0, second = 0;
    cv::Point2d offset;
    double correlation = 0;
    double spread = 0; ///< About how many separate places agree. One blob may match any other.
    bool isUsed = true;

    double weight() const { return correlation * correlation * spread; }
};

/// Measures the overlap of two tiles: by phase correlation of their thumbnails, and then to a fraction of a pixel.
class PairCorrelator {
public:
    PairCorrelator(TileSet& set, cv::Mat1b isFixed);

    /// Searches within `radius` pixels of a thumbnail. None unless there is one clear match. Thread-safe.
    std::optional<Link> measure(const Candidate& candidate, int radius) const;

private:
    cv::Mat1f detailIn(int tile, const cv::Rect& part) const;
    std::optional<cv::Point2d> refined(const Candidate& match, const cv::Rect& window) const;

    const TileSet& set_;
    cv::Mat1b isFixed_;
    std::vector<ImageStore::Entry> details_;
};

/// The part of the first of two tiles that the second covers.
inline cv::Rect overlapOf(cv::Size tile, cv::Point offset)
{
    return cv::Rect({}, tile) & cv::Rect(offset, tile);
}

inline Box boxOf(const cv::Rect& rect)
{
    return {rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}

} // namespace ocellus::stitch
