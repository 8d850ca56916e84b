#include "engine/analysis/brightness.h"
#include "engine/analysis/quantities.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/chart.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>

namespace ocellus::panels {
namespace {

class RulerCard : public MeasureCard {
    Q_OBJECT

public:
    RulerCard(model::Workspace& workspace, controllers::PreviewController& previews)
        : MeasureCard(tr("Ruler"), workspace, previews), reading_(widgets::makeLabel({}, widgets::Role::Title)),
          profile_(new Chart(tr("Line profile"), 130))
    {
        add(reading_);
        known_ = addField(tr("Known length"), std::bind_front(&RulerCard::calibrate, this));
        known_->setPlaceholderText(tr("e.g. 100 µm"));
        known_->setToolTip(tr("Enter the line's true length to set the pixel size."));
        profile_->setFocusPolicy(Qt::NoFocus);
        add(profile_);
        auto* copy = new QPushButton(tr("Copy profile"));
        add(copy);
        connect(copy, &QPushButton::clicked, this, &RulerCard::copyProfile);
    }

    bool applies() const override { return workspace().ruler() && shown(); }

    void refresh() override
    {
        const QString unit = model::toQt(UnitScale::of(*shown()).symbol(Dimension::Length));
        const double length = rulerLength();
        reading_->setText(tr("%1 %2 at %3°")
                              .arg(model::toQt(formatSignificant(length, length, 4)), unit)
                              .arg(analysis::angleOf(*workspace().ruler(), UnitScale::of(*shown())), 0, 'f', 1));
        const QPolygonF values = profile();
        profile_->showLine(values, render::PlotAxis::spanning(0, length),
                           render::PlotAxis::round(values.boundingRect().top(), values.boundingRect().bottom()),
                           tr("Intensity by distance (%1)").arg(unit));
        setFieldText(*known_, {});
    }

private:
    double rulerLength() const { return analysis::lengthOf(*workspace().ruler(), UnitScale::of(*shown())); }

    /// The intensity profile along the ruler, in the displayed image.
    QPolygonF profile() const
    {
        const Segment& ruler = *workspace().ruler();
        const ScaleOffset toImage = shown()->mapping.inverse();
        const double length = rulerLength();
        QPolygonF values;
        for (const auto [fraction, brightness] : analysis::profileAlong(
                 shown()->image, toImage.apply({ruler.x1, ruler.y1}), toImage.apply({ruler.x2, ruler.y2})))
            values << QPointF(fraction * length, brightness);
        return values;
    }

    void copyProfile() const
    {
        std::string text = fmt::format("distance{}\tbrightness\n", UnitScale::of(*shown()).suffix(Dimension::Length));
        for (const QPointF value : profile())
            text += fmt::format("{:.7g}\t{:.7g}\n", value.x(), value.y());
        QGuiApplication::clipboard()->setText(model::toQt(text));
    }

    void calibrate(const std::string& text)
    {
        if (text.empty() || !applies())
            return;
        const Segment& line = *workspace().ruler();
        workspace().changeMeasurement(
            tr("setting the pixel size"), [&](analysis::MeasurementSettings& measurementSettings) {
                const Length known = Length::parse(text, measurementSettings.outputUnit());
                const double size = known.value / std::hypot(line.x2 - line.x1, line.y2 - line.y1);
                const Input source{workspace().currentSource()->input().path,
                                   {.series = workspace().currentSource()->planes.series}};
                std::erase_if(measurementSettings.calibrations,
                              [&](const Calibration& earlier) { return earlier.source == source; });
                measurementSettings.calibrations.push_back(
                    {source, Length::parse(fmt::format("{:.6g}", size), known.unit).micrometres()});
                measurementSettings.unit = known.unit;
            });
    }

    QLabel* reading_;
    QLineEdit* known_ = nullptr;
    Chart* profile_;
};

} // namespace

MeasureCard* makeRulerCard(model::Workspace& workspace, controllers::PreviewController& previews)
{
    return new RulerCard(workspace, previews);
}

} // namespace ocellus::panels

#include "ruler_card.moc"
