#pragma once

#include "ui/controllers/device_controller.h"
#include "ui/widgets/elided_combo_box.h"

namespace ocellus::panels {

/// Combo box that selects the OpenCL device to run on.
class DevicePicker : public widgets::ElidedComboBox {
    Q_OBJECT

public:
    explicit DevicePicker(controllers::DeviceController& devices);
};

/// For example, "NVIDIA H100 (GPU)".
QString labelOf(const opencl::DeviceInfo& device);

} // namespace ocellus::panels
