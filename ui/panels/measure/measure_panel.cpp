#include "ui/panels/measure/measure_panel.h"

#include "ui/panels/measure/measure_card.h"
#include "ui/widgets/widgets.h"

namespace ocellus::panels {

MeasurePanel::MeasurePanel(model::Workspace& workspace, controllers::EngineBridge& engine)
    : hint_(widgets::makeWrappedLabel(tr("Open an image or a video, to measure what is in it."), widgets::Role::Dim))
{
    setAccessibleName(tr("Measure"));
    QList<QWidget*> column{hint_};
    for (const auto make : {makeRulerCard, makeScaleCard, makeSizesCard, makeScoresCard, makeRegionsCard})
        column << cards_.emplace_back(make(workspace, engine));
    widgets::stackCards(*this, column);

    connect(&engine, &controllers::EngineBridge::previewChanged, this, &MeasurePanel::refresh);
    connect(&engine.measurementScan(), &controllers::MeasurementScan::changed, this, &MeasurePanel::refresh);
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
