#pragma once

#include "engine/analysis/group_comparison.h"
#include "ui/render/plot.h"

namespace ocellus::render {

/// What the plots of a comparison show. It is small, and quick to draw however many objects there are.
struct GroupPlots {
    struct Group {
        QString name;
        analysis::Statistics objects;
        analysis::BasicStatistics ofImageMeans;
        std::size_t images = 0;
        analysis::BoxPlot box;
        analysis::Histogram histogram;
        std::vector<double> imageMeans;
    };

    explicit GroupPlots(const analysis::GroupComparison& comparison);

    /// A box for each group, with a dot for the mean of each of its images.
    void paintBoxes(QPainter& painter, const QRectF& box, const PlotColours& colours) const;

    /// All groups' histograms have the same axes, in percent of the group's objects.
    void paintHistogram(QPainter& painter, const QRectF& box, std::size_t group, const PlotColours& colours) const;

    /// As in "n = 412 in 9 images".
    QString describeCounts(std::size_t group) const;

    QString quantity, unit; ///< As in "Diameter" and "µm"
    std::vector<Group> groups;
};

} // namespace ocellus::render
