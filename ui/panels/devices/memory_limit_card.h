#pragma once

#include "ui/controllers/device_controller.h"
#include "ui/controllers/preview_controller.h"

#include <QFrame>

class QComboBox;
class QLabel;

namespace ocellus::panels {

/// Card that sets the device memory limit and saves it in QSettings.
class MemoryLimitCard : public QFrame {
    Q_OBJECT

public:
    explicit MemoryLimitCard(controllers::DeviceController& devices, controllers::PreviewController& previews);

private:
    void apply();
    void refresh();

    controllers::DeviceController& devices_;
    controllers::PreviewController& previews_;
    QComboBox* box_;
    QLabel* hint_;
};

} // namespace ocellus::panels
