#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QScrollArea>

namespace ocellus {

/// A card for each device, and the reasons for any that are missing.
class DeviceDetails : public QScrollArea {
    Q_OBJECT

public:
    explicit DeviceDetails(EngineBridge& engine);
};

} // namespace ocellus
