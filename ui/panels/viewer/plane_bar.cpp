#include "ui/panels/viewer/plane_bar.h"

#include "ui/widgets/slider.h"
#include "ui/widgets/widgets.h"

#include <QHBoxLayout>

namespace ocellus::panels {

PlaneBar::PlaneBar(model::Workspace& workspace) : workspace_(workspace)
{
    choosers_ = {makeChooser(tr("Channel"), &PlaneSelection::channel, &io::Hyperstack::channels),
                 makeChooser(tr("Time point"), &PlaneSelection::time, &io::Hyperstack::times)};
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 6, 14, 4);
    layout->setSpacing(28);
    layout->addWidget(choosers_.front().box, 1);
    layout->addWidget(choosers_.back().box, 2);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &PlaneBar::refresh);
    refresh();
}

PlaneBar::Chooser PlaneBar::makeChooser(const QString& name, std::optional<int> PlaneSelection::*chosen,
                                        int io::Hyperstack::*count)
{
    const Chooser chooser{chosen, count, new QWidget, new widgets::Slider, widgets::makeLabel({}, widgets::Role::Dim)};
    auto* layout = new QHBoxLayout(chooser.box);
    layout->setContentsMargins({});
    layout->setSpacing(10);
    layout->addWidget(widgets::makeLabel(name));
    layout->addWidget(chooser.slider, 1);
    layout->addWidget(chooser.position);
    chooser.slider->setAccessibleName(name);
    connect(chooser.slider, &QSlider::valueChanged, this, [this, chosen](int value) {
        PlaneSelection planes = workspace_.currentSource()->planes;
        std::invoke(chosen, planes) = value;
        workspace_.choosePlanes(planes);
    });
    connect(chooser.slider, &widgets::Slider::grabbed, &workspace_, &model::Workspace::beginUndoGroup);
    connect(chooser.slider, &widgets::Slider::released, &workspace_, &model::Workspace::endUndoGroup);
    return chooser;
}

void PlaneBar::refresh()
{
    const model::Source* source = workspace_.currentSource();
    const bool isHyperstack = source && source->frames && source->frames->hyperstack();
    setVisible(isHyperstack);
    if (!isHyperstack)
        return;
    for (const auto& [chosen, count, box, slider, position] : choosers_) {
        const int last = *source->frames->hyperstack().*count - 1;
        const std::optional<int> value = source->planes.*chosen;
        const QSignalBlocker blocker(slider);
        box->setVisible(value && last > 0);
        slider->setRange(0, last);
        slider->setValue(value.value_or(0));
        position->setText(tr("%1 / %2").arg(slider->value()).arg(last));
    }
}

} // namespace ocellus::panels
