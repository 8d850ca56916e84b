#include "ui/model/qt_support.h"
#include "ui/panels/measure/measure_card.h"
#include "ui/panels/measure/row_list.h"

namespace ocellus::panels {
namespace {

class CrossingsCard : public MeasureCard {
    Q_OBJECT

public:
    CrossingsCard(model::Workspace& workspace, controllers::PreviewController& previews,
                  controllers::MeasurementScan& scan)
        : MeasureCard(tr("Counting lines"), workspace, previews), scan_(scan),
          list_(new RowList(tr("Remove counting line %1")))
    {
        add(list_);
        connect(list_, &RowList::removeRequested, this, [&workspace](int index) {
            workspace.changeMeasurement(tr("removing a counting line"),
                                        [index](analysis::MeasurementSettings& settings) {
                                            settings.countingLines.erase(settings.countingLines.begin() + index);
                                        });
        });
    }

    bool applies() const override { return !workspace().measurementSettings().countingLines.empty(); }

    void refresh() override
    {
        QStringList items;
        for (std::size_t line = 0; line < workspace().measurementSettings().countingLines.size(); ++line)
            items << QString("%1: %2").arg(line + 1).arg(describe(line));
        list_->showItems(items);
    }

private:
    QString describe(std::size_t line) const
    {
        if (!scan_.applies() || !ops::stepIndexOf("track", workspace().pipeline()))
            return tr("needs tracks in a video");
        if (!scan_.isComplete() || line >= scan_.measured()->population.trajectories().crossings().size())
            return tr("counting…");
        const analysis::Population& population = scan_.measured()->population;
        const double rate = population.trajectories().crossingRate(line).value_or(0);
        return (population.scale().isTimed ? tr("%L1 crossed, %2 a second") : tr("%L1 crossed, %2 a frame"))
            .arg(population.trajectories().crossings()[line].size())
            .arg(model::toQt(formatSignificant(rate, rate)));
    }

    controllers::MeasurementScan& scan_;
    RowList* list_;
};

} // namespace

MeasureCard* makeCrossingsCard(model::Workspace& workspace, controllers::PreviewController& previews,
                               controllers::MeasurementScan& scan)
{
    return new CrossingsCard(workspace, previews, scan);
}

} // namespace ocellus::panels

#include "crossings_card.moc"
