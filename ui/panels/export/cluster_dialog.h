#pragma once

#include "ui/model/workspace.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QSpinBox;

namespace ocellus::controllers {
class KernelManager;
}

namespace ocellus::panels {

/// Dialog that exports a Slurm job: a submit script and a copy of the workspace.
class ClusterDialog : public QDialog {
    Q_OBJECT

public:
    ClusterDialog(model::Workspace& workspace, controllers::KernelManager& kernels, QWidget* parent);

    void accept() override;

private:
    void save(const QString& path, std::optional<std::size_t> memoryLimit);
    void showError(const QString& problem);

    model::Workspace& workspace_;
    controllers::KernelManager& kernels_;
    QSpinBox* shards_;
    QLineEdit* options_;
    QLineEdit* memory_;
    QLabel* hint_;
};

} // namespace ocellus::panels
