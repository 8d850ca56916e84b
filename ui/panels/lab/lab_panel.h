#pragma once

#include "ui/controllers/device_controller.h"
#include "ui/controllers/kernel_manager.h"

#include <QStackedWidget>

class QComboBox;
class QMenu;

namespace ocellus::lab {
struct KernelExample;
}
namespace ocellus::widgets {
class Notice;
}

namespace ocellus::panels {

class BuildView;
class KernelEditor;

/// Panel for editing the pipeline's user kernels, which are rebuilt as the user types.
class LabPanel : public QStackedWidget {
    Q_OBJECT

public:
    LabPanel(model::Workspace& workspace, controllers::DeviceController& devices, controllers::KernelManager& kernels);

    QMenu* menu() const { return menu_; }

private:
    void createActions();
    QWidget* makeEmptyPage();
    QWidget* makeEditorPage();

    /// The step being edited; null if no step has a kernel file.
    const Step* step() const;
    void listKernels();
    void refresh();
    void openExample(const lab::KernelExample& example);
    void startNewKernel();

    /// `make` runs on a worker thread.
    void addKernel(std::function<Step()> make, const QString& input = {});

    model::Workspace& workspace_;
    controllers::DeviceController& devices_;

    controllers::KernelManager& kernelManager_;
    QMenu *menu_, *examples_ = nullptr;
    QAction *new_ = nullptr, *open_ = nullptr, *save_ = nullptr, *compare_ = nullptr;
    QComboBox* kernels_;
    widgets::Notice* conflictNotice_;
    KernelEditor* editor_;
    BuildView* build_;
    int stepIndex_ = 0; ///< Of the step being edited
    std::string shownPath_;
    model::SerialTaskQueue writer_{workspace_};
};

} // namespace ocellus::panels
