#include "ui/render/group_plots.h"

#include "engine/base/text.h"

#include <QCoreApplication>
#include <QPainter>

namespace ocellus::render {

GroupPlots::GroupPlots(const analysis::GroupComparison& comparison)
{
    const std::vector<analysis::Histogram> histograms = comparison.histograms();
    for (const analysis::GroupComparison::Group& group : comparison.groups()) {
        const std::vector<double> values = group.population.sizes();
        groups.push_back({QString::fromStdString(group.name), analysis::Statistics::of(values), group.ofImageMeans(),
                          group.images(), analysis::BoxPlot::of(values), histograms[groups.size()],
                          group.imageMeans()});
        quantity = QString::fromStdString(capitalised(group.population.measureName()));
        unit = QString::fromStdString(group.population.unit());
    }
}

void GroupPlots::paintBoxes(QPainter& painter, const QRectF& box, const PlotColours& colours) const
{
    std::vector<double> extremes;
    QStringList names;
    for (const Group& group : groups) {
        names << group.name;
        if (group.objects.count > 0)
            extremes.insert(extremes.end(), {group.box.low, group.box.high, std::ranges::min(group.imageMeans),
                                             std::ranges::max(group.imageMeans)});
    }
    const auto [min, max] =
        extremes.empty() ? std::ranges::minmax_result<double>{0.0, 1.0} : std::ranges::minmax(extremes);
    Plot plot(painter, box, PlotAxis::ofCategories(names), {}, PlotAxis::round(min, max), axisTitleOf(quantity, unit),
              colours);
    for (int i = 0; const Group& group : groups) {
        const double x = i;
        const QColor colour = seriesColourOf(i++);
        if (group.objects.count == 0)
            continue;
        plot.paintBox(x, group.box, colour);
        QPolygonF dots;
        for (const double mean : group.imageMeans) {
            const double spread = std::fmod(0.5 + static_cast<double>(dots.size()) * std::numbers::phi, 1) - 0.5;
            dots << QPointF(x + 0.3 * spread, mean);
        }
        plot.paintDots(dots, colours.ink);
    }
}

void GroupPlots::paintHistogram(QPainter& painter, const QRectF& box, std::size_t group,
                                const PlotColours& colours) const
{
    const auto percentOfOne = [](const Group& any) {
        return 100.0 / static_cast<double>(std::max<std::size_t>(any.objects.count, 1));
    };
    constexpr double roomForLegend = 1.35;
    double tallest = 1;
    for (const Group& any : groups) {
        for (const int count : any.histogram.counts)
            tallest = std::max(tallest, count * percentOfOne(any));
    }
    const analysis::Histogram& histogram = groups[group].histogram;
    Plot plot(painter, box, PlotAxis::spanning(histogram.start, histogram.end()), axisTitleOf(quantity, unit),
              PlotAxis::spanning(0, roomForLegend * tallest), "%",
              {colours.ink, seriesColourOf(static_cast<int>(group))});
    plot.paintBars(histogram, percentOfOne(groups[group]));
    plot.paintLegend({groups[group].name, describeCounts(group)});
}

QString GroupPlots::describeCounts(std::size_t group) const
{
    const Group& own = groups[group];
    return QCoreApplication::translate("Plot", own.images == 1 ? "n = %L1 in %L2 image" : "n = %L1 in %L2 images")
        .arg(own.objects.count)
        .arg(own.images);
}

} // namespace ocellus::render
