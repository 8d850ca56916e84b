#pragma once

#include "ui/controllers/engine_bridge.h"

#include <QScrollArea>

namespace ocellus::panels {

/// Scrollable list with a card for each OpenCL device, and the reasons why any are missing.
class DeviceDetails : public QScrollArea {
    Q_OBJECT

public:
    explicit DeviceDetails(controllers::EngineBridge& engine);
};

} // namespace ocellus::panels
