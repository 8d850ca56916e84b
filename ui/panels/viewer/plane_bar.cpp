#include "ui/panels/viewer/plane_bar.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/slider.h"
#include "ui/widgets/widgets.h"

#include <QHBoxLayout>

namespace ocellus::panels {

PlaneBar::PlaneBar(model::Workspace& workspace)
    : workspace_(workspace), series_(makeChooser(tr("Series"), &PlaneSelection::series)),
      channel_(makeChooser(tr("Channel"), &PlaneSelection::channel)),
      time_(makeChooser(tr("Time point"), &PlaneSelection::time))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 6, 14, 4);
    layout->setSpacing(28);
    layout->addWidget(series_.box, 1);
    layout->addWidget(channel_.box, 1);
    layout->addWidget(time_.box, 2);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &PlaneBar::refresh);
    refresh();
}

PlaneBar::Chooser PlaneBar::makeChooser(const QString& name, std::optional<int> PlaneSelection::*chosen)
{
    auto* slider = new widgets::Slider;
    const Chooser chooser{chosen, new QWidget, slider, widgets::makeLabel({}, widgets::Role::Dim)};
    auto* layout = new QHBoxLayout(chooser.box);
    layout->setContentsMargins({});
    layout->setSpacing(10);
    layout->addWidget(widgets::makeLabel(name));
    layout->addWidget(chooser.slider, 1);
    layout->addWidget(chooser.position);
    chooser.slider->setAccessibleName(name);
    connect(chooser.slider, &QSlider::valueChanged, this, [this, chosen](int value) {
        PlaneSelection planes = workspace_.currentSource()->planes;
        // Another series may not have the chosen channel and time point.
        if (chosen == &PlaneSelection::series)
            planes = {.axes = planes.axes};
        std::invoke(chosen, planes) = value < 0 ? std::nullopt : std::optional(value);
        workspace_.choosePlanes(planes);
    });
    connect(slider, &widgets::Slider::grabbed, &workspace_, &model::Workspace::beginUndoGroup);
    connect(slider, &widgets::Slider::released, &workspace_, &model::Workspace::endUndoGroup);
    return chooser;
}

void PlaneBar::showChooser(const Chooser& chooser, int first, int count, const std::string& name)
{
    const std::optional<int> value = workspace_.currentSource()->planes.*chooser.chosen;
    const QSignalBlocker blocker(chooser.slider);
    chooser.box->setVisible(count > 1 && (value || first < 0));
    chooser.slider->setRange(first, count - 1);
    chooser.slider->setValue(value.value_or(first));
    chooser.position->setText(value ? tr("%1 / %2").arg(*value).arg(count - 1) : tr("All"));
    chooser.box->setToolTip(widgets::plainToolTip(model::toQt(name)));
}

void PlaneBar::refresh()
{
    const model::Source* source = workspace_.currentSource();
    if (!source || !source->frames) {
        hide();
        return;
    }
    const io::Inputs::Source& first = source->frames->sources().front();
    const SeriesInfo& series = first.series.all;
    const int channel = source->planes.channel.value_or(-1);
    showChooser(series_, 0, first.seriesInFile, series.name);
    showChooser(channel_, -1, static_cast<int>(series.channels.size()),
                channel >= 0 && channel < std::ssize(series.channels) ? series.channels[channel].name : "");
    showChooser(time_, 0, series.times, {});
    setVisible(!series_.box->isHidden() || !channel_.box->isHidden() || !time_.box->isHidden());
}

} // namespace ocellus::panels
