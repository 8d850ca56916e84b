#pragma once

#include "ui/controllers/device_controller.h"
#include "ui/controllers/preview_controller.h"

#include <QScrollArea>

namespace ocellus::panels {

/// Scrollable list with a card for each OpenCL device, and the reasons why any are missing.
class DeviceDetails : public QScrollArea {
    Q_OBJECT

public:
    explicit DeviceDetails(controllers::DeviceController& devices, controllers::PreviewController& previews);
};

} // namespace ocellus::panels
