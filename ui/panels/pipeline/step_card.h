#pragma once

#include "ui/model/workspace.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QMenu;
class QToolButton;

namespace ocellus::controllers {
class KernelManager;
}

namespace ocellus::panels {

class KernelForm;
class SettingEditor;

/// Widget for one pipeline step, with a form generated from its operation's settings. Clicking it shows the step's
/// output; dragging it reorders the pipeline.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(model::Workspace& workspace, const controllers::KernelManager& kernels, int index);

    /// The step as of the last showStep().
    const Step& step() const { return step_; }

    /// Loads the workspace's step at `index`, which must have the same operation as before.
    void showStep(int index);

    void showTime(double milliseconds);

    /// Shows lengths in the unit that `result` is calibrated in.
    void updateLengthUnit(const FrameResult& result);

    /// Shows what the step chose for its automatic settings.
    void showAutomaticValues(std::span<const AutomaticValue> values);

    /// Shows an error on the card. An empty message clears it.
    void showProblem(const QString& message);

Q_SIGNALS:
    /// Both positions are in the parent's coordinates.
    void dragged(QPoint position);
    void dropped(QPoint position);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QMenu* makeMenu();
    void connectEditor(SettingEditor* editor);
    void addKernelForm(const controllers::KernelManager& kernels);
    void toggleOutput();
    void markShownStep();

    template <typename Change>
    void changeStep(Change change);

    model::Workspace& workspace_;
    int index_;
    std::pair<LengthUnit, double> pixel_{LengthUnit::Pixel, 1}; ///< Pixel size of the step's input image
    Step step_;
    QCheckBox* enabled_;
    QLabel* time_;
    QToolButton* output_;
    QLabel* problem_;
    std::vector<SettingEditor*> editors_;
    std::vector<AutomaticValue> automaticOptions_;
    KernelForm* kernelForm_ = nullptr;
    std::optional<QPoint> pressedAt_;
    bool isDragged_ = false;
};

} // namespace ocellus::panels
