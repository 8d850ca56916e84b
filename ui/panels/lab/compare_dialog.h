#pragma once

#include "engine/diagnostics/lab/variant_comparison.h"
#include "ui/controllers/device_controller.h"
#include "ui/controllers/kernel_manager.h"
#include "ui/tasks/task_dialog.h"

class QComboBox;
class QLineEdit;

namespace ocellus::panels {

class ComparisonChart;

/// Dialog that times a user kernel with several macro definitions and work-group sizes. Its input is the current frame,
/// run through the earlier steps.
class CompareDialog : public tasks::TaskDialog {
    Q_OBJECT

public:
    CompareDialog(const model::Workspace& workspace, controllers::DeviceController& devices,
                  controllers::KernelManager& kernels, int stepIndex, QWidget* parent);

private:
    void chooseBaseline(int row);
    std::vector<lab::VariantSpec> variantsOf(const Step& step) const;
    void compare();

    controllers::DeviceController& devices_;
    controllers::KernelManager& kernels_;

    // Copied when the dialog opens, because background work can change the workspace while it is open.
    std::shared_ptr<io::Inputs> source_;
    int frame_;
    Pipeline steps_; ///< Ends with the kernel's step
    opencl::DeviceInfo device_;

    QLineEdit *defines_, *groups_;
    QComboBox* baseline_;
    ComparisonChart* chart_;
};

} // namespace ocellus::panels
