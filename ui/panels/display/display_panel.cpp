#include "ui/panels/display/display_panel.h"

#include "engine/base/text.h"
#include "ui/panels/display/channel_row.h"
#include "ui/panels/display/histogram_view.h"
#include "ui/panels/display/layer_row.h"
#include "ui/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

#include <cmath>

namespace ocellus::panels {

DisplayPanel::DisplayPanel(model::Workspace& workspace, controllers::PreviewController& previews)
    : workspace_(workspace), previews_(previews), histogram_(new HistogramView),
      black_(makeField(tr("Black point"), &DisplayRange::black)),
      white_(makeField(tr("White point"), &DisplayRange::white)), contrast_(new QComboBox), colours_(new QComboBox),
      contrastCard_(makeContrastCard()), channelsCard_(new QFrame)
{
    widgets::layOutCard(*channelsCard_, tr("Channels"));
    widgets::stackCards(*this, {contrastCard_, channelsCard_, makeLayersCard()});
    connect(histogram_, &HistogramView::grabbed, &workspace, &model::Workspace::beginUndoGroup);
    connect(histogram_, &HistogramView::rangeDragged, this, &DisplayPanel::setFixedRange);
    connect(histogram_, &HistogramView::released, &workspace, &model::Workspace::endUndoGroup);
    connect(contrast_, &QComboBox::activated, this, [this](int index) {
        workspace_.changeAppearance([&](Appearance& appearance) {
            appearance.contrast = static_cast<Contrast>(index);
            appearance.range = displayMapping().range;
        });
    });
    connect(colours_, &QComboBox::activated, this, [this](int index) {
        workspace_.changeAppearance(
            [&](Appearance& appearance) { appearance.colours = static_cast<ColourMap>(index); });
    });
    connect(&workspace, &model::Workspace::appearanceChanged, this, &DisplayPanel::refresh);
    connect(&previews, &controllers::PreviewController::previewChanged, this, &DisplayPanel::refresh);
}

QWidget* DisplayPanel::makeContrastCard()
{
    contrast_->addItems({tr("Default"), tr("Automatic"), tr("Fixed")});
    contrast_->setToolTip(
        tr("Default shows an 8-bit image from 0 to 255, and any other as Automatic does.\n"
           "Automatic stretches each frame over 99.8% of its values.\nFixed keeps the same range for every frame."));
    colours_->addItems(
        {tr("Automatic"), tr("Grey or original"), tr("Inverted"), tr("Viridis"), tr("Inferno"), tr("Diverging")});
    colours_->setToolTip(
        tr("Automatic is diverging for values of both signs, and else grey or the image's own colours."));
    auto* points = new QHBoxLayout;
    points->addWidget(black_);
    points->addStretch();
    points->addWidget(white_);
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(24);
    for (const auto& [label, box] : {std::pair(tr("Contrast"), contrast_), std::pair(tr("Colours"), colours_)}) {
        box->setAccessibleName(label);
        form->addRow(label, box);
    }

    auto* card = new QFrame;
    QVBoxLayout* layout = widgets::layOutCard(*card, tr("Image"));
    layout->addWidget(histogram_);
    layout->addLayout(points);
    layout->addLayout(form);
    return card;
}

QWidget* DisplayPanel::makeLayersCard()
{
    auto* card = new QFrame;
    QVBoxLayout* layout = widgets::layOutCard(*card, tr("Layers"));
    for (const Layer* layer : layersOf(ops::catalogue()))
        layout->addWidget(new LayerRow(workspace_, *layer));
    return card;
}

QLineEdit* DisplayPanel::makeField(const QString& name, float DisplayRange::*point)
{
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setToolTip(name);
    field->setAlignment(Qt::AlignCenter);
    field->setFixedWidth(92);
    field->setAcceptDrops(false);
    connect(field, &QLineEdit::editingFinished, this, [this, field, point] {
        DisplayRange range = displayMapping().range;
        std::invoke(point, range) = static_cast<float>(parseNumber(field->text().toStdString()).value_or(NAN));
        const bool isValid = field->isModified() && std::isfinite(range.*point) && range.black < range.white;
        field->setModified(false);
        if (isValid)
            setFixedRange(range);
        refresh();
    });
    return field;
}

render::DisplayMapping DisplayPanel::displayMapping() const
{
    static const render::IntensityStats none;
    return render::DisplayMapping::of(previews_.preview() ? previews_.preview()->after->intensityStats : none,
                                      workspace_.appearance());
}

void DisplayPanel::setFixedRange(DisplayRange range)
{
    workspace_.changeAppearance([&](Appearance& appearance) {
        appearance.contrast = Contrast::Fixed;
        appearance.range = range;
    });
}

void DisplayPanel::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void DisplayPanel::refreshChannels()
{
    const std::vector<render::ChannelMapping> channels = displayMapping().channels;
    contrastCard_->setVisible(channels.empty());
    channelsCard_->setVisible(!channels.empty());
    for (int channel = 0; channel < std::max(std::ssize(channels), std::ssize(channelRows_)) && isVisible();
         ++channel) {
        if (channel == std::ssize(channelRows_))
            channelsCard_->layout()->addWidget(channelRows_.emplace_back(new ChannelRow(workspace_, channel)));
        channelRows_[channel]->setVisible(channel < std::ssize(channels));
        if (channel < std::ssize(channels))
            channelRows_[channel]->showMapping(channels[channel],
                                               previews_.preview()->after->intensityStats.stretchedChannels[channel]);
    }
}

void DisplayPanel::refresh()
{
    refreshChannels();
    histogram_->setImage(isVisible() && previews_.preview() ? previews_.preview()->after : nullptr, displayMapping());
    contrast_->setCurrentIndex(static_cast<int>(workspace_.appearance().contrast));
    colours_->setCurrentIndex(static_cast<int>(workspace_.appearance().colours));
    for (const auto& [field, value] :
         {std::pair(black_, displayMapping().range.black), std::pair(white_, displayMapping().range.white)}) {
        if (!field->isModified())
            field->setText(QString::number(value, 'g', 5));
    }
}

} // namespace ocellus::panels
