#include "ui/panels/measure/measure_panel.h"

#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

namespace ocellus::panels {

MeasurePanel::MeasurePanel(model::Workspace& workspace, controllers::Controllers& controllers)
    : hint_(widgets::makeWrappedLabel(tr("Open an image or a video, to measure what is in it."), widgets::Role::Dim))
{
    setAccessibleName(tr("Measure"));
    auto& previews = controllers.previews;
    auto& measurementScan = controllers.measurementScan;
    QList<QWidget*> column{hint_};
    cards_ = {makeRulerCard(workspace, previews),
              makeScaleCard(workspace, previews),
              makeCrossingsCard(workspace, previews, measurementScan),
              makeGroupsCard(workspace, previews, controllers.groupScan),
              makeDriftCard(workspace, previews, measurementScan),
              makeSizesCard(workspace, previews, measurementScan),
              makeScoresCard(workspace, previews),
              makeFiltersCard(workspace, previews),
              makeScatterCard(workspace, previews),
              makeRegionsCard(workspace, previews),
              makeIntensityCard(workspace, previews, controllers.regionScan)};
    std::ranges::copy(cards_, std::back_inserter(column));
    widgets::stackCards(*this, column);

    connect(&previews, &controllers::PreviewController::previewChanged, this, &MeasurePanel::refresh);
    connect(&measurementScan, &controllers::MeasurementScan::changed, this, &MeasurePanel::refresh);
    connect(&workspace, &model::Workspace::measurementChanged, this, &MeasurePanel::refresh);
    connect(&workspace, &model::Workspace::sourcesChanged, this, &MeasurePanel::refresh);
    connect(&workspace, &model::Workspace::rulerChanged, this, [this] {
        refresh();
        ensureVisible(0, 0);
    });
}

void MeasurePanel::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void MeasurePanel::refresh()
{
    if (!isVisible())
        return;
    for (MeasureCard* card : cards_) {
        card->setVisible(card->applies());
        if (card->applies())
            card->refresh();
    }
    hint_->setVisible(std::ranges::none_of(cards_, &MeasureCard::applies));
}

} // namespace ocellus::panels
