#pragma once

#include "engine/diagnostics/verify/verify.h"
#include "ui/controllers/device_controller.h"
#include "ui/controllers/kernel_manager.h"
#include "ui/tasks/task_dialog.h"

class QListWidget;

namespace ocellus::panels {

/// Dialog that checks each step against its CPU reference on the current frame, and shows where they differ.
class VerifyDialog : public tasks::TaskDialog {
    Q_OBJECT

public:
    VerifyDialog(model::Workspace& workspace, controllers::DeviceController& devices,
                 controllers::KernelManager& kernels, QWidget* parent);

private:
    class DifferenceView;

    void showVerdicts(const std::vector<verify::StepVerdict>& verdicts);
    void saveDifference();

    QListWidget* steps_;
    DifferenceView* view_;
    std::vector<verify::StepVerdict> verdicts_;
};

} // namespace ocellus::panels
