#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QComboBox>

namespace ocellus {

/// Chooses the device that the work runs on.
class DevicePicker : public QComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(EngineBridge& engine);
};

/// As in "NVIDIA H100 (GPU)".
QString labelOf(const DeviceInfo& device);

} // namespace ocellus
