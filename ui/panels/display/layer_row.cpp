#include "ui/panels/display/layer_row.h"

#include "ui/controllers/layer_labels.h"
#include "ui/widgets/spin_box.h"

#include <QCheckBox>
#include <QHBoxLayout>

namespace ocellus::panels {

template <typename Type>
void LayerRow::change(Type LayerStyle::*member, Type value)
{
    const auto changed = [&](LayerStyle style) {
        style.*member = value;
        return style;
    };
    workspace_.changeAppearance(
        [&](Appearance& appearance) { appearance.setStyle(layer_, changed(appearance.styleOf(layer_))); });
}

LayerRow::LayerRow(model::Workspace& workspace, const Layer& layer)
    : workspace_(workspace), layer_(layer), shown_(new QCheckBox(controllers::labelOf(layer))),
      colour_(new ColourButton(controllers::labelOf(layer))), width_(new widgets::SpinBox)
{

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
    if (layer.name == nearMissLayer.name || layer.name == labelLayer.name) {
        shown_->setToolTip(layer.name == labelLayer.name
                               ? tr("Fills each particle with a colour of its own.")
                               : tr("What a filter or the score limit excludes, drawn faintly. No export has it."));
        colour_->hide();
        width_->hide();
    }

    connect(colour_, &ColourButton::chosen, this,
            [this](std::uint32_t colour) { change(&LayerStyle::colour, colour); });
    connect(shown_, &QCheckBox::clicked, this, [this](bool on) { change(&LayerStyle::isShown, on); });
    connect(width_, &QDoubleSpinBox::valueChanged, this, [this](double width) { change(&LayerStyle::width, width); });
    connect(&workspace, &model::Workspace::appearanceChanged, this, &LayerRow::refresh);
    refresh();
}

void LayerRow::refresh()
{
    const LayerStyle style = workspace_.appearance().styleOf(layer_);
    const QSignalBlocker blocker(width_);
    shown_->setChecked(style.isShown);
    colour_->setColour(style.colour);
    width_->setValue(style.width);
}

} // namespace ocellus::panels
