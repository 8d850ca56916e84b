#pragma once

#include "ui/controllers/kernel_manager.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPlainTextEdit;
class QTabBar;

namespace ocellus::widgets {
class ElidedLabel;
}

namespace ocellus::panels {

/// Tabs that show a user kernel's build output: compiler messages, resource limits and assembly.
class BuildView : public QWidget {
    Q_OBJECT

public:
    BuildView();

    /// If `build` is null, keeps showing the previous build, with `status` as the explanation.
    void setBuild(const controllers::KernelBuild* build, const QString& status);
    bool showsAssembly() const;

Q_SIGNALS:
    void messageActivated(const ocellus::sandbox::BuildDiagnostic& diagnostic);
    void pageChanged();

private:
    void listMessages(const sandbox::KernelBuildReport& report);

    QTabBar* tabs_;
    widgets::ElidedLabel* status_;
    QListWidget* messages_;
    QPlainTextEdit *limits_, *assembly_;
    std::vector<sandbox::BuildDiagnostic> diagnostics_;
};

} // namespace ocellus::panels
