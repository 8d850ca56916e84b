#pragma once

#include "engine/pipeline/pipeline.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QListWidget;

namespace ocellus::panels {

/// Searchable pop-up list of the operations, for adding a step. Deletes itself on close.
class StepPicker : public QFrame {
    Q_OBJECT

public:
    /// Opens below `anchor`.
    explicit StepPicker(QWidget& anchor);

Q_SIGNALS:
    void chosen(const ocellus::OperationInfo& operation);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fill();
    void describeCurrent();
    void choose();

    /// The highlighted operation, or null if the list is empty.
    const OperationInfo* current() const;

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* summary_;
};

} // namespace ocellus::panels
