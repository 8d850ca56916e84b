#pragma once

#include "ui/workspace/workspace.h"

#include <QWidget>

class QCheckBox;
class QDoubleSpinBox;
class QToolButton;

namespace ocellus {

/// Whether one layer is shown, and in what colour and width.
class LayerRow : public QWidget {
    Q_OBJECT

public:
    LayerRow(Workspace& workspace, Layer layer);

private:
    void offerColours();
    void refresh();

    template <typename Type>
    void change(Type LayerStyle::*member, Type value);

    Workspace& workspace_;
    Layer layer_;
    QCheckBox* shown_;
    QToolButton* colour_;
    QDoubleSpinBox* width_;
};

} // namespace ocellus
