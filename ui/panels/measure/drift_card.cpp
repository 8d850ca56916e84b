#include "ui/model/qt_support.h"
#include "ui/panels/measure/chart.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QLabel>

namespace ocellus::panels {
namespace {

class DriftCard : public MeasureCard {
    Q_OBJECT

public:
    DriftCard(model::Workspace& workspace, controllers::PreviewController& previews,
              controllers::MeasurementScan& measurementScan)
        : MeasureCard(tr("Drift"), workspace, previews), measurementScan_(measurementScan),
          current_(widgets::makeWrappedLabel({}, widgets::Role::Dim)), charts_{new Chart(tr("Drift along x"), 110),
                                                                               new Chart(tr("Drift along y"), 110)}
    {
        add(current_);
        for (Chart* chart : charts_) {
            add(chart);
            chart->setToolTip(tr("Click to go to that frame."));
            const auto goTo = [&workspace](double frame) { workspace.showFrame(qRound(frame)); };
            connect(chart, &Chart::pressed, this, goTo);
            connect(chart, &Chart::dragged, this, goTo);
            connect(chart, &Chart::stepped, this,
                    [&workspace](int direction) { workspace.showFrame(workspace.frame() + direction); });
        }
    }

    bool applies() const override { return shown() && shown()->motion; }

    void refresh() override
    {
        const QString unit = model::toQt(UnitScale::of(*shown()).symbol(Dimension::Length));
        const std::optional<analysis::Drift> drift = analysis::Drift::of(*shown());
        current_->setText(drift ? tr("This frame had moved by %1 %3 in x and %2 %3 in y.")
                                      .arg(drift->x, 0, 'f', 2)
                                      .arg(drift->y, 0, 'f', 2)
                                      .arg(unit)
                                : tr("This frame could not be aligned."));
        showAxis(*charts_[0], &analysis::Drift::x, tr("x (%1) by frame").arg(unit));
        showAxis(*charts_[1], &analysis::Drift::y, tr("y (%1) by frame").arg(unit));
    }

private:
    void showAxis(Chart& chart, double analysis::Drift::*axis, const QString& title) const
    {
        constexpr std::size_t maxPoints = 2000;
        const auto& measured = measurementScan_.measured();
        QPolygonF values;
        for (std::size_t i = 0; measured && i < measured->drifts.size();
             i += ceilDiv(measured->drifts.size(), maxPoints))
            values << QPointF(measured->drifts[i].frame, measured->drifts[i].*axis);
        chart.setVisible(values.size() > 1);
        if (values.size() <= 1)
            return;
        const QRectF spread = values.boundingRect();
        chart.showLine(values, render::PlotAxis::spanning(0, workspace().frameCount() - 1, 1),
                       render::PlotAxis::round(spread.top(), spread.bottom()), title);
        chart.showMarker(shown()->frame.index);
    }

    controllers::MeasurementScan& measurementScan_;
    QLabel* current_;
    std::array<Chart*, 2> charts_;
};

} // namespace

MeasureCard* makeDriftCard(model::Workspace& workspace, controllers::PreviewController& previews,
                           controllers::MeasurementScan& measurementScan)
{
    return new DriftCard(workspace, previews, measurementScan);
}

} // namespace ocellus::panels

#include "drift_card.moc"
