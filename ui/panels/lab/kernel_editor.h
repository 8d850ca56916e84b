#pragma once

#include "engine/sandbox/build_log.h"
#include "engine/sandbox/kernel_text.h"

#include <Qsci/qsciscintilla.h>

namespace ocellus::panels {

/// Code editor for OpenCL C that shows compiler diagnostics under the lines they refer to.
class KernelEditor : public QsciScintilla {
    Q_OBJECT

public:
    KernelEditor();

    /// Replaces the text without emitting edited(). For the same file, keeps the scroll position, the caret and the
    /// undo history.
    void setSource(const QString& source, bool isAnotherFile);

    void showDiagnostics(std::span<const sandbox::BuildDiagnostic> diagnostics);
    void goTo(const sandbox::BuildDiagnostic& diagnostic);

Q_SIGNALS:
    void edited();
    void saveRequested();

protected:
    bool event(QEvent* event) override;

private:
    void applyColours();

    /// Converts the diagnostic's line and column to a Scintilla position.
    long positionOf(const sandbox::BuildDiagnostic& diagnostic) const;

    bool isUpdating_ = false;
};

} // namespace ocellus::panels
