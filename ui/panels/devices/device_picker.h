#pragma once

#include "ui/controllers/engine_bridge.h"
#include "ui/widgets/elided_combo_box.h"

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
