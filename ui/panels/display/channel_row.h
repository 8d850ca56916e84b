#pragma once

#include "ui/model/workspace.h"
#include "ui/panels/display/colour_button.h"
#include "ui/render/display.h"

class QCheckBox;
class QLabel;
class QSlider;

namespace ocellus::panels {

/// Row of controls for one channel of a composite: visibility, colour and contrast.
class ChannelRow : public QWidget {
    Q_OBJECT

public:
    ChannelRow(model::Workspace& workspace, int channel);

    /// `extent` is the channel's range of values without outliers, which the sliders cover with room to spare.
    void showMapping(const render::ChannelMapping& mapping, DisplayRange extent);

private:
    QSlider* makeSlider(const QString& name, float DisplayRange::*point);
    void change(const std::function<void(ChannelStyle&)>& edit);

    model::Workspace& workspace_;
    int channel_;
    DisplayRange range_, sliderRange_;
    QCheckBox* shown_;
    ColourButton* colour_;
    QLabel* numbers_;
    QToolButton* reset_;
    QSlider *black_, *white_;
};

} // namespace ocellus::panels
