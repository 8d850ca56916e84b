#pragma once

#include "engine/pipeline/matrix.h"

#include <QDialog>

class QLabel;
class QSpinBox;

namespace ocellus::panels {

class WeightsModel;

/// Dialog for typing or pasting a matrix of filter weights. It signals every change at once, so that the preview
/// updates live. Deletes itself on close.
class WeightsDialog : public QDialog {
    Q_OBJECT

public:
    WeightsDialog(const Matrix& start, QWidget* parent);

Q_SIGNALS:
    void weightsChanged(const ocellus::Matrix& weights);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paste();
    void describe();

    WeightsModel* model_;
    QSpinBox* columns_;
    QSpinBox* rows_;
    QLabel* hint_;
};

} // namespace ocellus::panels
