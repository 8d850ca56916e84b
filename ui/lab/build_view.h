#pragma once

#include "ui/workspace/kernel_manager.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPlainTextEdit;
class QTabBar;

namespace ocellus {

class ElidedLabel;

/// What the compiler made of a kernel: its messages, its limits and its assembly.
class BuildView : public QWidget {
    Q_OBJECT

public:
    BuildView();

    /// While `build` is null, the last one stays in view, and `status` says why.
    void present(const KernelBuild* build, const QString& status);
    bool showsAssembly() const;

Q_SIGNALS:
    void messageActivated(const ocellus::BuildDiagnostic& diagnostic);
    void pageChanged();

private:
    void listMessages(const KernelBuildReport& report);

    QTabBar* tabs_;
    ElidedLabel* status_;
    QListWidget* messages_;
    QPlainTextEdit *limits_, *assembly_;
    std::vector<BuildDiagnostic> notes_;
};

} // namespace ocellus
