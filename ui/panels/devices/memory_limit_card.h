#pragma once

#include "ui/controllers/engine_bridge.h"

#include <QFrame>

class QComboBox;
class QLabel;

namespace ocellus::panels {

/// Card that sets the device memory limit and saves it in QSettings.
class MemoryLimitCard : public QFrame {
    Q_OBJECT

public:
    explicit MemoryLimitCard(controllers::EngineBridge& engine);

private:
    void apply();
    void refresh();

    controllers::EngineBridge& engine_;
    QComboBox* box_;
    QLabel* hint_;
};

} // namespace ocellus::panels
