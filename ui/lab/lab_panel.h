#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QStackedWidget>

class QComboBox;
class QMenu;

namespace ocellus {

class BuildView;
class KernelEditor;
class Notice;
struct KernelExample;

/// The source of one of the pipeline's kernels, which is built as it is typed.
class LabPanel : public QStackedWidget {
    Q_OBJECT

public:
    LabPanel(Workspace& workspace, EngineBridge& engine);

    QMenu* menu() const { return menu_; }

private:
    void addCommands();
    QWidget* makeEmptyPage();
    QWidget* makeEditorPage();

    /// Null if the pipeline has no kernel with a file.
    const Step* step() const;
    void listKernels();
    void refresh();
    void openExample(const KernelExample& example);
    void startNewKernel();

    /// `make` runs on a worker.
    void addKernel(std::function<Step()> make, const QString& input = {});

    Workspace& workspace_;
    EngineBridge& engine_;
    KernelManager& kernelManager_;
    QMenu *menu_, *examples_ = nullptr;
    QAction *new_ = nullptr, *open_ = nullptr, *save_ = nullptr, *compare_ = nullptr;
    QComboBox* kernels_;
    Notice* conflictNotice_;
    KernelEditor* editor_;
    BuildView* build_;
    int place_ = 0; ///< Of the step in view
    std::string shownPath_;
    SerialTaskQueue writer_{workspace_};
};

} // namespace ocellus
