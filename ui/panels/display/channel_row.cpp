#include "ui/panels/display/channel_row.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/slider.h"
#include "ui/widgets/widgets.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>

namespace ocellus::panels {
namespace {

constexpr int sliderSteps = 400;

} // namespace

ChannelRow::ChannelRow(model::Workspace& workspace, int channel)
    : workspace_(workspace), channel_(channel), shown_(new QCheckBox),
      colour_(new ColourButton(tr("channel %1").arg(channel))), numbers_(widgets::makeLabel({}, widgets::Role::Dim)),
      reset_(new QToolButton), black_(makeSlider(tr("Black point of channel %1").arg(channel), &DisplayRange::black)),
      white_(makeSlider(tr("White point of channel %1").arg(channel), &DisplayRange::white))
{
    shown_->setAccessibleName(tr("Channel %1").arg(channel));
    shown_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    reset_->setText(tr("Auto"));
    reset_->setAccessibleName(tr("Automatic contrast of channel %1").arg(channel));
    reset_->setCheckable(true);

    auto* heading = new QHBoxLayout;
    heading->setSpacing(6);
    heading->addWidget(shown_, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{numbers_, reset_, colour_})
        heading->addWidget(widget);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(0);
    layout->addLayout(heading, 0, 0, 1, 2);
    layout->addWidget(black_, 1, 0);
    layout->addWidget(white_, 1, 1);

    connect(shown_, &QCheckBox::clicked, this,
            [this](bool on) { change([on](ChannelStyle& style) { style.isShown = on; }); });
    connect(colour_, &ColourButton::chosen, this,
            [this](std::uint32_t colour) { change([colour](ChannelStyle& style) { style.colour = colour; }); });
    connect(reset_, &QToolButton::clicked, this, [this](bool on) {
        change([&](ChannelStyle& style) { style.range = on ? std::nullopt : std::optional(range_); });
    });
}

QSlider* ChannelRow::makeSlider(const QString& name, float DisplayRange::*point)
{
    auto* slider = new widgets::Slider;
    slider->setAccessibleName(name);
    slider->setToolTip(name);
    slider->setRange(0, sliderSteps);
    connect(slider, &widgets::Slider::grabbed, &workspace_, &model::Workspace::beginUndoGroup);
    connect(slider, &widgets::Slider::released, &workspace_, &model::Workspace::endUndoGroup);
    connect(slider, &QSlider::valueChanged, this, [this, point](int position) {
        DisplayRange range = range_;
        std::invoke(point, range) =
            std::lerp(sliderRange_.black, sliderRange_.white, static_cast<float>(position) / sliderSteps);
        if (range.black < range.white)
            change([range](ChannelStyle& style) { style.range = range; });
    });
    return slider;
}

void ChannelRow::change(const std::function<void(ChannelStyle&)>& edit)
{
    workspace_.changeAppearance([&](Appearance& appearance) { edit(appearance.channels[channel_]); });
}

void ChannelRow::showMapping(const render::ChannelMapping& mapping, DisplayRange extent)
{
    range_ = mapping.range;
    sliderRange_ = {std::min(extent.black, 0.0F), extent.white + (extent.white - extent.black)};
    const QString name = model::toQt(mapping.name).replace('&', "&&");
    shown_->setText(name.isEmpty() ? tr("Channel %1").arg(channel_) : tr("%1: %2").arg(channel_).arg(name));
    shown_->setChecked(mapping.isShown);
    colour_->setColour(mapping.colour);
    numbers_->setText(QString("%1 – %2").arg(range_.black, 0, 'g', 5).arg(range_.white, 0, 'g', 5));

    const auto style = workspace_.appearance().channels.find(channel_);
    reset_->setChecked(style == workspace_.appearance().channels.end() || !style->second.range);
    for (const auto& [slider, value] : {std::pair(black_, range_.black), std::pair(white_, range_.white)}) {
        const QSignalBlocker blocker(slider);
        const float fraction = (value - sliderRange_.black) / (sliderRange_.white - sliderRange_.black);
        slider->setValue(qRound(sliderSteps * std::clamp(fraction, 0.0F, 1.0F)));
    }
}

} // namespace ocellus::panels
