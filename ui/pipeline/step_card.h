#pragma once

#include "ui/workspace/workspace.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QMenu;
class QToolButton;

namespace ocellus {

class KernelManager;
class KernelForm;
class SettingEditor;

/// One step of the pipeline, with a form made from its operation's declared settings. A click on it shows the step's
/// output, and it can be dragged to another place.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Workspace& workspace, const KernelManager& kernels, int index);

    /// As it was last shown.
    const Step& step() const { return step_; }

    /// Shows the step that the workspace now has at that place, which must be of the same operation.
    void showStep(int index);

    void showTime(double milliseconds);

    /// Its lengths follow the unit of that result.
    void updateLengthUnit(const FrameResult& result);

    /// An empty message clears it.
    void showProblem(const QString& message);

Q_SIGNALS:
    /// Both in the coordinates of its parent.
    void dragged(QPoint place);
    void dropped(QPoint place);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QMenu* makeMenu();
    void connectEditor(SettingEditor* editor);
    void addKernelForm(const KernelManager& kernels);
    void toggleOutput();
    void markShownStep();

    template <typename Change>
    void changeStep(Change change);

    Workspace& workspace_;
    int index_;
    std::pair<LengthUnit, double> pixel_{LengthUnit::Pixel, 1}; ///< Of the picture that the step gets
    Step step_;
    QCheckBox* enabled_;
    QLabel* time_;
    QToolButton* output_;
    QLabel* problem_;
    std::vector<SettingEditor*> editors_;
    KernelForm* kernelForm_ = nullptr;
    std::optional<QPoint> pressedAt_;
    bool isDragged_ = false;
};

} // namespace ocellus
