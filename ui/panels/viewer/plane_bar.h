#pragma once

#include "ui/model/workspace.h"

#include <QWidget>

class QLabel;

namespace ocellus {

class Slider;

/// Sliders that select the channel and the time point. Visible only for a hyperstack.
class PlaneBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaneBar(Workspace& workspace);

private:
    /// The controls for one axis of the hyperstack.
    struct Chooser {
        std::optional<int> PlaneSelection::*chosen;
        int Hyperstack::*count;
        QWidget* box;
        Slider* slider;
        QLabel* position;
    };

    Chooser makeChooser(const QString& name, std::optional<int> PlaneSelection::*chosen, int Hyperstack::*count);
    void refresh();

    Workspace& workspace_;
    std::vector<Chooser> choosers_;
};

} // namespace ocellus
