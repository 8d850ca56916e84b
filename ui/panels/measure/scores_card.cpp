#include "engine/analysis/regions.h"
#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/panels/measure/chart.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QLineEdit>

namespace ocellus::panels {
namespace {

constexpr int binCount = 50;

class ScoresCard : public MeasureCard {
    Q_OBJECT

public:
    ScoresCard(model::Workspace& workspace, controllers::PreviewController& previews)
        : MeasureCard(tr("Scores"), workspace, previews), chart_(new Chart(tr("Scores"), 120))
    {
        chart_->setCursor(Qt::SplitHCursor);
        chart_->setToolTip(tr("Drag the line. Objects with a lower score are excluded."));
        add(chart_);
        limit_ = addField(tr("Score limit"), std::bind_front(&ScoresCard::typeLimit, this));
        connect(chart_, &Chart::pressed, this, [this, &workspace](double value) {
            workspace.beginUndoGroup();
            dragLimit(value);
        });
        connect(chart_, &Chart::dragged, this, &ScoresCard::dragLimit);
        connect(chart_, &Chart::released, this, &ScoresCard::commitLimit);
        connect(chart_, &Chart::stepped, this,
                [this](int direction) { setLimit(limit() + 1.0 * direction / binCount); });
    }

    bool applies() const override
    {
        const Table* table = shown() ? shown()->detections.sized() : nullptr;
        const Detections planned = tablesOf(workspace().pipeline());
        return table && table->schema().hasArea() && planned.find(table->schema()) &&
               std::ranges::count(workspace().pipeline()[stepIndex()].operation->settings, "min-score",
                                  &Setting::name) > 0;
    }

    void refresh() override
    {
        analysis::Histogram scores{0, 1.0 / binCount, std::vector<int>(binCount)};
        const Detections& unmeasured = previews().unmeasured()->result.detections;
        Detections candidates{unmeasured.tables};
        candidates.append({unmeasured.nearMisses});
        const Table& table = *candidates.sized();
        const std::vector<Point> centres = table.centres();
        for (std::size_t row = 0; row < table.size(); ++row) {
            if (analysis::isInRoi(workspace().measurementSettings().regions, centres[row]))
                scores.add(table.number(Role::Score, row).value_or(1));
        }
        const double line = dragged_.value_or(limit());
        chart_->showBars(
            scores, [&](int bin) { return scores.edge(bin) + scores.width / 2 > line; },
            tr("Score (fraction of the rim found)"));
        chart_->showMarker(line);
        setFieldText(*limit_, QString::number(line));
    }

private:
    int stepIndex() const { return tablesOf(workspace().pipeline()).sized()->step(); }
    Setting minScoreSetting() const { return workspace().pipeline()[stepIndex()].operation->setting("min-score"); }

    /// The detector's min-score setting. Objects that score lower have been discarded.
    double detectorLimit() const
    {
        return std::get<double>(workspace().pipeline()[stepIndex()].settings.valueOf(minScoreSetting()));
    }
    double limit() const { return std::max(workspace().measurementSettings().scoreLimit, detectorLimit()); }

    void dragLimit(double value)
    {
        if (!applies())
            return;
        dragged_ = std::clamp(std::round(100 * value) / 100, minScoreSetting().range.min, 1.0);
        workspace().changeMeasurement(tr("changing the score limit"),
                                      [this](analysis::MeasurementSettings& measurementSettings) {
                                          measurementSettings.scoreLimit = *dragged_ > detectorLimit() ? *dragged_ : 0;
                                      });
        refresh();
    }

    /// Ends a change of the limit. Only a limit below the detector's own requires running it again.
    void commitLimit()
    {
        if (const std::optional<double> value = std::exchange(dragged_, std::nullopt);
            value && applies() && *value < detectorLimit()) {
            Step step = workspace().pipeline()[stepIndex()];
            step.settings.set(minScoreSetting(), *value);
            workspace().changeStep(stepIndex(), std::move(step));
        }
        workspace().endUndoGroup();
    }

    void setLimit(double value)
    {
        workspace().beginUndoGroup();
        dragLimit(value);
        commitLimit();
    }

    void typeLimit(const std::string& text)
    {
        if (applies())
            setLimit(text.empty() ? detectorLimit() : std::get<double>(minScoreSetting().parse(text)));
    }

    Chart* chart_;
    QLineEdit* limit_ = nullptr;
    std::optional<double> dragged_;
};

} // namespace

MeasureCard* makeScoresCard(model::Workspace& workspace, controllers::PreviewController& previews)
{
    return new ScoresCard(workspace, previews);
}

} // namespace ocellus::panels

#include "scores_card.moc"
