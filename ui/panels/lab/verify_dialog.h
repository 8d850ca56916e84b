#pragma once

#include "engine/diagnostics/verify/verify.h"
#include "ui/controllers/engine_bridge.h"
#include "ui/tasks/task_dialog.h"

class QListWidget;

namespace ocellus {

/// Dialog that checks each step against its CPU reference on the current frame, and shows where they differ.
class VerifyDialog : public TaskDialog {
    Q_OBJECT

public:
    VerifyDialog(Workspace& workspace, EngineBridge& engine, QWidget* parent);

private:
    class DifferenceView;

    void showVerdicts(const std::vector<StepVerdict>& verdicts);
    void saveDifference();

    QListWidget* steps_;
    DifferenceView* view_;
    std::vector<StepVerdict> verdicts_;
};

} // namespace ocellus
