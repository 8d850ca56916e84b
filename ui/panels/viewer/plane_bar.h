#pragma once

#include "ui/model/workspace.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace ocellus::panels {

/// Sliders that select the series, the channel and the time point. Each is visible only if the source has that choice.
/// The player bar moves through the remaining axis.
class PlaneBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaneBar(model::Workspace& workspace);

private:
    /// The controls for one axis.
    struct Chooser {
        std::optional<int> PlaneSelection::*chosen;
        QWidget* box;
        QSlider* slider;
        QLabel* position;
    };

    Chooser makeChooser(const QString& name, std::optional<int> PlaneSelection::*chosen);

    /// `first` is -1 for an axis that can be left whole.
    void showChooser(const Chooser& chooser, int first, int count, const std::string& name);
    void refresh();

    model::Workspace& workspace_;
    Chooser series_, channel_, time_;
};

} // namespace ocellus::panels
