#pragma once

#include "ui/style/elided_combo_box.h"
#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// Chooses the device that the work runs on.
class DevicePicker : public ElidedComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(EngineBridge& engine);
};

/// As in "NVIDIA H100 (GPU)".
QString labelOf(const DeviceInfo& device);

} // namespace ocellus
