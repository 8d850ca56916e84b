#include "ui/controllers/region_scan.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/panels/measure/plot_view.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>

namespace ocellus::panels {
namespace {

class IntensityCard : public MeasureCard {
    Q_OBJECT

public:
    IntensityCard(model::Workspace& workspace, controllers::PreviewController& previews, controllers::RegionScan& scan)
        : MeasureCard(tr("Intensity in regions"), workspace, previews), scan_(scan),
          values_(widgets::makeWrappedLabel()), channel_(new QComboBox),
          view_(new PlotView(tr("Intensity over time"), 160, std::bind_front(&IntensityCard::paintPlot, this)))
    {
        values_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        channel_->setAccessibleName(tr("Plotted channel"));
        view_->setToolTip(tr("Click to go to that frame."));
        for (QWidget* widget : std::initializer_list<QWidget*>{values_, channel_, view_})
            add(widget);
        connect(channel_, &QComboBox::activated, this, &IntensityCard::showPlot);
        connect(&scan, &controllers::RegionScan::changed, this, &IntensityCard::showPlot);
        connect(view_, &PlotView::picked, this,
                [&workspace](const QRectF& values) { workspace.showFrame(qRound(values.center().x())); });
    }

    bool applies() const override
    {
        return shown() && !std::ranges::all_of(shown()->measurements.regions, &Region::isExcluded);
    }

    void refresh() override
    {
        try {
            values_->setText(describeRegions());
        } catch (const Error& error) {
            values_->setText(error.what());
        }
        scan_.setRequested(workspace().frameCount() > 1);
        showPlot();
    }

protected:
    void hideEvent(QHideEvent* /*event*/) override { scan_.setRequested(false); }

private:
    QString describeRegions() const
    {
        const UnitScale scale = UnitScale::of(*shown());
        QStringList lines;
        for (const analysis::RegionMeasure& region : analysis::measureRegions(*shown())) {
            const double area = static_cast<double>(region.area) * scale.x * scale.y;
            QStringList means;
            for (const analysis::Intensity& channel : region.channels)
                means << (std::isnan(channel.mean)
                              ? "–"
                              : model::toQt(formatSignificant(channel.mean, std::abs(channel.mean), 4)));
            lines << tr("%1: %2 %3, mean %4")
                         .arg(region.number)
                         .arg(model::toQt(formatSignificant(area, area)), model::toQt(scale.symbol(Dimension::Area)),
                              means.join(" · "));
        }
        return lines.join('\n');
    }

    void showPlot()
    {
        const render::RegionPlots& plots = scan_.plots();
        while (channel_->count() < plots.channelCount())
            channel_->addItem(tr("Channel %1").arg(channel_->count()));
        while (plots.channelCount() > 0 && channel_->count() > plots.channelCount())
            channel_->removeItem(channel_->count() - 1);
        channel_->setVisible(plots.hasSeveralFrames() && plots.channelCount() > 1);
        view_->setVisible(plots.hasSeveralFrames());
        view_->update();
    }

    std::optional<render::PlotFrame> paintPlot(QPainter& painter, const QRectF& box,
                                               const render::PlotColours& colours) const
    {
        render::Plot plot = scan_.plots().paint(painter, box, channel_->currentIndex(), tr("Frame"), colours);
        plot.paintMarker(workspace().frame());
        return plot.frame();
    }

    controllers::RegionScan& scan_;
    QLabel* values_;
    QComboBox* channel_;
    PlotView* view_;
};

} // namespace

MeasureCard* makeIntensityCard(model::Workspace& workspace, controllers::PreviewController& previews,
                               controllers::RegionScan& scan)
{
    return new IntensityCard(workspace, previews, scan);
}

} // namespace ocellus::panels

#include "intensity_card.moc"
