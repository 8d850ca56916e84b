#pragma once

#include "ui/model/workspace.h"
#include "ui/panels/display/colour_button.h"

#include <QWidget>

class QCheckBox;
class QDoubleSpinBox;

namespace ocellus::panels {

/// Row of controls for one overlay layer: visibility, colour and line width.
class LayerRow : public QWidget {
    Q_OBJECT

public:
    LayerRow(model::Workspace& workspace, const Layer& layer);

private:
    void refresh();

    template <typename Type>
    void change(Type LayerStyle::*member, Type value);

    model::Workspace& workspace_;
    const Layer& layer_;
    QCheckBox* shown_;
    ColourButton* colour_;
    QDoubleSpinBox* width_;
};

} // namespace ocellus::panels
