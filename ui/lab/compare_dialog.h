#pragma once

#include "engine/lab/variant_comparison.h"
#include "ui/tasks/task_dialog.h"
#include "ui/workspace/engine_bridge.h"

class QComboBox;
class QLineEdit;

namespace ocellus {

class ComparisonChart;

/// Times variants of a kernel step on what the steps before it make of the frame in view.
class CompareDialog : public TaskDialog {
    Q_OBJECT

public:
    CompareDialog(const Workspace& workspace, EngineBridge& engine, int place, QWidget* parent);

private:
    void chooseBaseline(int row);
    std::vector<VariantSpec> variantsOf(const Step& step) const;
    void compare();

    EngineBridge& engine_;

    // As they were when it opened. Work that ends in the background can change the workspace's under a dialog.
    std::shared_ptr<Inputs> source_;
    int frame_;
    Pipeline steps_; ///< The last is the kernel's
    DeviceInfo device_;

    QLineEdit *defines_, *groups_;
    QComboBox* baseline_;
    ComparisonChart* chart_;
};

} // namespace ocellus
