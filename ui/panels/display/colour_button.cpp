#include "ui/panels/display/colour_button.h"

#include <QColorDialog>
#include <QMenu>
#include <QPainter>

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

ColourButton::ColourButton(const QString& subject)
{
    setAccessibleName(tr("Colour of %1").arg(subject));
    setToolTip(tr("Colour"));
    auto* menu = new QMenu(this);
    const std::initializer_list<std::pair<QString, std::uint32_t>> named{
        {tr("Orange"), 0xE69F00}, {tr("Sky blue"), 0x56B4E9},  {tr("Yellow"), 0xF0E442}, {tr("Green"), 0x00C08B},
        {tr("Pink"), 0xE07FB5},   {tr("Vermilion"), 0xD55E00}, {tr("White"), 0xFFFFFF},  {tr("Black"), 0x000000}};
    for (const auto& [name, colour] : named)
        menu->addAction(swatchOf(colour), name, this, [this, value = colour] { Q_EMIT chosen(value); });
    menu->addSeparator();
    menu->addAction(tr("Other…"), this, [this] {
        if (const QColor colour = QColorDialog::getColor(colour_, this); colour.isValid())
            Q_EMIT chosen(colour.rgb() & RGB_MASK);
    });
    setMenu(menu);
    setPopupMode(QToolButton::InstantPopup);
}

void ColourButton::setColour(std::uint32_t colour)
{
    if (std::exchange(colour_, colour) != colour || icon().isNull())
        setIcon(swatchOf(colour));
}

} // namespace ocellus::panels
