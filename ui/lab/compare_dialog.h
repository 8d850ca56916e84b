#pragma once

#include "engine/lab/comparison.h"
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
    CompareDialog(Workspace& workspace, EngineBridge& engine, int place, QWidget* parent);

private:
    void chooseRival(int row);
    std::vector<Variant> variantsOf(const Step& step) const;
    void compare();

    Workspace& workspace_;
    EngineBridge& engine_;
    int place_;
    QLineEdit *defines_, *groups_;
    QComboBox* rival_;
    ComparisonChart* chart_;
};

} // namespace ocellus
