#pragma once

#include "engine/core/pipeline.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QListWidget;

namespace ocellus {

/// A pop-up list of the operations, which typing narrows down. It deletes itself.
class StepPicker : public QFrame {
    Q_OBJECT

public:
    /// It opens below `anchor`.
    explicit StepPicker(QWidget& anchor);

Q_SIGNALS:
    void chosen(const ocellus::OperationInfo& operation);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fill();
    void describeCurrent();
    void choose();

    /// Null if nothing is listed.
    const OperationInfo* current() const;

    QLineEdit* search_;
    QListWidget* list_;
    QLabel* summary_;
};

} // namespace ocellus
