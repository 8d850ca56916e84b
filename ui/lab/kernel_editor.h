#pragma once

#include "engine/sandbox/build_log.h"
#include "engine/sandbox/kernel_text.h"

#include <Qsci/qsciscintilla.h>

namespace ocellus {

/// An editor for OpenCL C that shows the compiler's messages under their lines.
class KernelEditor : public QsciScintilla {
    Q_OBJECT

public:
    KernelEditor();

    /// Keeps the view and the caret where they are, and emits nothing. It can be undone, unless it is another file.
    void present(const QString& source, bool isAnotherFile);

    void mark(std::span<const BuildDiagnostic> diagnostics);
    void goTo(const BuildDiagnostic& diagnostic);

Q_SIGNALS:
    void typed();
    void saveRequested();

protected:
    bool event(QEvent* event) override;

private:
    void applyColours();

    /// The note's place, counted as Scintilla does.
    long positionOf(const BuildDiagnostic& diagnostic) const;

    bool isPresenting_ = false;
};

} // namespace ocellus
