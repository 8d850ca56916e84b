#pragma once

#include "engine/opencl/device_info.h"
#include "ui/tasks/task_dialog.h"

class QComboBox;

namespace ocellus::panels {

class SpeedChart;

/// Dialog that benchmarks a device and charts the times, or auto-tunes the kernels for it.
class BenchDialog : public tasks::TaskDialog {
    Q_OBJECT

public:
    BenchDialog(opencl::DeviceInfo device, QWidget* parent);

Q_SIGNALS:
    /// New tuning parameters were saved. Only executors created afterwards use them.
    void tuned();

private:
    void runCases();
    void tuneDevice();

    opencl::DeviceInfo device_;
    QComboBox* cases_;
    SpeedChart* chart_;
};

} // namespace ocellus::panels
