#include "ui/panels/measure/measure_panel.h"

#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>

namespace ocellus::panels {

MeasurePanel::MeasurePanel(model::Workspace& workspace, controllers::Controllers& controllers)
    : hint_(widgets::makeWrappedLabel(tr("Open an image or a video, to measure what is in it."), widgets::Role::Dim)),
      scale_(makeScaleCard(workspace, controllers.previews)),
      sizes_(makeSizesCard(workspace, controllers.previews, controllers.measurementScan))
{
    setAccessibleName(tr("Measure"));
    auto& previews = controllers.previews;
    auto& measurementScan = controllers.measurementScan;
    QList<QWidget*> column{hint_};
    cards_ = {makeRulerCard(workspace, previews),
              scale_,
              makeCrossingsCard(workspace, previews, measurementScan),
              makeGroupsCard(workspace, previews, controllers.groupScan),
              makeDriftCard(workspace, previews, measurementScan),
              sizes_,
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
    connect(&workspace, &model::Workspace::currentSourceChanged, this,
            [this, &measurementScan] { placeScaleCard(measurementScan.isRolling()); });
    connect(&workspace, &model::Workspace::rulerChanged, this, [this] {
        refresh();
        ensureVisible(0, 0);
    });
}

// A camera's sizes and their trend must be in view without scrolling.
void MeasurePanel::placeScaleCard(bool isBelowSizes)
{
    auto* column = static_cast<QBoxLayout*>(widget()->layout());
    column->removeWidget(scale_);
    column->insertWidget(column->indexOf(isBelowSizes ? sizes_ : cards_.front()) + 1, scale_);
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
