#pragma once

#include "ui/controllers/engine_bridge.h"

#include <QScrollArea>

namespace ocellus {

/// Scrollable list with a card for each OpenCL device, and the reasons why any are missing.
class DeviceDetails : public QScrollArea {
    Q_OBJECT

public:
    explicit DeviceDetails(EngineBridge& engine);
};

} // namespace ocellus
