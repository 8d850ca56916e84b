#include "ui/panels/measure/measure_panel.h"

#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

namespace ocellus::panels {

MeasurePanel::MeasurePanel(model::Workspace& workspace, controllers::PreviewController& previews,
                           controllers::MeasurementScan& measurementScan)
    : hint_(widgets::makeWrappedLabel(tr("Open an image or a video, to measure what is in it."), widgets::Role::Dim))
{
    setAccessibleName(tr("Measure"));
    QList<QWidget*> column{hint_};
    cards_ = {makeRulerCard(workspace, previews),
              makeScaleCard(workspace, previews),
              makeDriftCard(workspace, previews, measurementScan),
              makeSizesCard(workspace, previews, measurementScan),
              makeScoresCard(workspace, previews),
              makeRegionsCard(workspace, previews)};
    std::ranges::copy(cards_, std::back_inserter(column));
    widgets::stackCards(*this, column);

    connect(&previews, &controllers::PreviewController::previewChanged, this, &MeasurePanel::refresh);
    connect(&measurementScan, &controllers::MeasurementScan::changed, this, &MeasurePanel::refresh);
    connect(&workspace, &model::Workspace::measurementChanged, this, &MeasurePanel::refresh);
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
