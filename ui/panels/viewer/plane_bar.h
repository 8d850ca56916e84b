#pragma once

#include "ui/model/workspace.h"

#include <QWidget>

class QLabel;

namespace ocellus::widgets {
class Slider;
}

namespace ocellus::panels {

/// Sliders that select the channel and the time point. Visible only for a hyperstack.
class PlaneBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaneBar(model::Workspace& workspace);

private:
    /// The controls for one axis of the hyperstack.
    struct Chooser {
        std::optional<int> PlaneSelection::*chosen;
        int io::Hyperstack::*count;
        QWidget* box;
        widgets::Slider* slider;
        QLabel* position;
    };

    Chooser makeChooser(const QString& name, std::optional<int> PlaneSelection::*chosen, int io::Hyperstack::*count);
    void refresh();

    model::Workspace& workspace_;
    std::vector<Chooser> choosers_;
};

} // namespace ocellus::panels
