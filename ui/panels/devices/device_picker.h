#pragma once

#include "ui/widgets/elided_combo_box.h"
#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// Combo box that selects the OpenCL device to run on.
class DevicePicker : public ElidedComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(EngineBridge& engine);
};

/// For example, "NVIDIA H100 (GPU)".
QString labelOf(const DeviceInfo& device);

} // namespace ocellus
