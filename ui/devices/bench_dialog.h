#pragma once

#include "engine/cl/device_info.h"
#include "ui/tasks/task_dialog.h"

class QComboBox;

namespace ocellus {

class SpeedChart;

/// Runs the benchmark or the tuning, and charts the result.
class BenchDialog : public TaskDialog {
    Q_OBJECT

public:
    BenchDialog(DeviceInfo device, QWidget* parent);

Q_SIGNALS:
    /// Only an executor that starts afterwards uses the new shapes.
    void tuned();

private:
    void runCases();
    void tuneDevice();

    DeviceInfo device_;
    QComboBox* cases_;
    SpeedChart* chart_;
};

} // namespace ocellus
