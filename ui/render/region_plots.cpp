#include "ui/render/region_plots.h"

#include <QCoreApplication>

namespace ocellus::render {

void RegionPlots::add(double x, std::span<const analysis::RegionMeasure> regions)
{
    frames_ += regions.empty() ? 0 : 1;
    for (const analysis::RegionMeasure& region : regions) {
        lines_.resize(std::max(lines_.size(), region.channels.size()));
        for (std::size_t channel = 0; channel < region.channels.size(); ++channel) {
            if (const float mean = region.channels[channel].mean; std::isfinite(mean))
                lines_[channel][region.number] << QPointF(x, mean);
        }
    }
}

Plot RegionPlots::paint(QPainter& painter, const QRectF& box, int channel, const QString& xTitle,
                        const PlotColours& colours) const
{
    QPolygonF all;
    for (const auto& [number, line] : lines_.at(channel))
        all << line;
    const QRectF spread = all.boundingRect();
    const QString title = channelCount() > 1 ? QCoreApplication::translate("Plot", "Mean, channel %1").arg(channel)
                                             : QCoreApplication::translate("Plot", "Mean");
    Plot plot(painter, box, PlotAxis::spanning(spread.left(), spread.right()), xTitle,
              PlotAxis::round(spread.top(), spread.bottom()), title, colours);
    for (const auto& [number, line] : lines_.at(channel))
        plot.paintLine(line, seriesColourOf(number - 1),
                       lines_.at(channel).size() > 1 ? QString::number(number) : QString());
    return plot;
}

} // namespace ocellus::render
