#pragma once

#include "ui/workspace/workspace.h"

#include <QWidget>

class QLabel;

namespace ocellus {

class Slider;

/// Chooses the channel and the time point. It shows only for a hyperstack.
class PlaneBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaneBar(Workspace& workspace);

private:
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
