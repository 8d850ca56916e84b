#include "ui/measure/measure_panel.h"

#include "ui/measure/card.h"
#include "ui/style/widgets.h"

#include <QVBoxLayout>

namespace ocellus {

MeasurePanel::MeasurePanel(Workspace& workspace, EngineBridge& engine)
    : hint_(makeParagraph(tr("Open a picture or a video, to measure what is in it."), Role::Dim))
{
    setWidgetResizable(true);
    setAccessibleName(tr("Measure"));
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 4, 8, 8);
    layout->setSpacing(8);
    layout->addWidget(hint_);
    for (const auto make : {makeRulerCard, makeScaleCard, makeSizesCard, makeScoresCard, makeRegionsCard})
        layout->addWidget(cards_.emplace_back(make(workspace, engine)));
    layout->addStretch();
    setWidget(content);

    connect(&engine, &EngineBridge::previewChanged, this, &MeasurePanel::refresh);
    connect(&engine.runScan(), &RunScan::changed, this, &MeasurePanel::refresh);
    connect(&workspace, &Workspace::protocolChanged, this, &MeasurePanel::refresh);
    connect(&workspace, &Workspace::rulerChanged, this, [this] {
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
    for (Card* card : cards_) {
        card->setVisible(card->applies());
        if (card->applies())
            card->refresh();
    }
    hint_->setVisible(std::ranges::none_of(cards_, &Card::applies));
}

} // namespace ocellus
