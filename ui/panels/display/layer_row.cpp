#include "ui/panels/display/layer_row.h"

#include "ui/controllers/layer_labels.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

namespace ocellus::panels {
namespace {

QIcon swatchOf(std::uint32_t colour)
{
    QPixmap swatch(64, 64);
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::gray, 3));
    painter.setBrush(QColor(colour));
    painter.drawEllipse(swatch.rect().adjusted(4, 4, -4, -4));
    return swatch;
}

} // namespace

template <typename Type>
void LayerRow::change(Type LayerStyle::*member, Type value)
{
    workspace_.changeAppearance([&](Appearance& appearance) {
        LayerStyle style = appearance.styleOf(layer_);
        style.*member = value;
        appearance.setStyle(layer_, style);
    });
}

LayerRow::LayerRow(model::Workspace& workspace, const Layer& layer)
    : workspace_(workspace), layer_(layer), shown_(new QCheckBox(controllers::labelOf(layer))),
      colour_(new QToolButton), width_(new QDoubleSpinBox)
{
    colour_->setAccessibleName(tr("Colour of %1").arg(controllers::labelOf(layer)));
    colour_->setToolTip(tr("Colour"));
    width_->setAccessibleName(tr("Line width of %1").arg(controllers::labelOf(layer)));
    width_->setToolTip(tr("Line width"));
    width_->setRange(LayerStyle::minWidth, LayerStyle::maxWidth);
    width_->setSingleStep(LayerStyle::minWidth);
    width_->setDecimals(1);
    width_->setSuffix(tr(" px"));
    width_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    width_->setAlignment(Qt::AlignRight);
    width_->setKeyboardTracking(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(shown_, 1);
    layout->addWidget(colour_);
    layout->addWidget(width_);
    if (layer.name == nearMissLayer.name) {
        shown_->setToolTip(tr("Candidates just under the score limit, drawn faintly. No export has them."));
        colour_->hide();
        width_->hide();
    }

    addColourMenu();
    connect(shown_, &QCheckBox::clicked, this, [this](bool on) { change(&LayerStyle::isShown, on); });
    connect(width_, &QDoubleSpinBox::valueChanged, this, [this](double width) { change(&LayerStyle::width, width); });
    connect(&workspace, &model::Workspace::appearanceChanged, this, &LayerRow::refresh);
    refresh();
}

void LayerRow::addColourMenu()
{
    auto* menu = new QMenu(this);
    const std::initializer_list<std::pair<QString, std::uint32_t>> named{
        {tr("Orange"), 0xE69F00}, {tr("Sky blue"), 0x56B4E9},  {tr("Yellow"), 0xF0E442}, {tr("Green"), 0x00C08B},
        {tr("Pink"), 0xE07FB5},   {tr("Vermilion"), 0xD55E00}, {tr("White"), 0xFFFFFF},  {tr("Black"), 0x000000}};
    for (const auto& [name, colour] : named)
        menu->addAction(swatchOf(colour), name, this, [this, chosen = colour] { change(&LayerStyle::colour, chosen); });
    menu->addSeparator();
    menu->addAction(tr("Other…"), this, [this] {
        if (const QColor chosen = QColorDialog::getColor(workspace_.appearance().styleOf(layer_).colour, this);
            chosen.isValid())
            change(&LayerStyle::colour, chosen.rgb() & RGB_MASK);
    });
    colour_->setMenu(menu);
    colour_->setPopupMode(QToolButton::InstantPopup);
}

void LayerRow::refresh()
{
    const LayerStyle style = workspace_.appearance().styleOf(layer_);
    const QSignalBlocker blocker(width_);
    shown_->setChecked(style.isShown);
    colour_->setIcon(swatchOf(style.colour));
    width_->setValue(style.width);
}

} // namespace ocellus::panels
