#pragma once

#include "engine/analysis/region_measures.h"
#include "ui/render/plot.h"

#include <map>

namespace ocellus::render {

/// The mean intensity of each region over time. Frames must come in order.
class RegionPlots {
public:
    /// `x` is the frame's time or number.
    void add(double x, std::span<const analysis::RegionMeasure> regions);

    int channelCount() const { return static_cast<int>(lines_.size()); }
    bool hasSeveralFrames() const { return frames_ > 1; }

    /// A line for each region. Returns the plot, to add to it.
    Plot paint(QPainter& painter, const QRectF& box, int channel, const QString& xTitle,
               const PlotColours& colours) const;

private:
    std::vector<std::map<int, QPolygonF>> lines_; ///< By channel, and then by the region's number
    int frames_ = 0;
};

} // namespace ocellus::render
