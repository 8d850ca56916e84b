#pragma once

#include "ui/workspace/workspace.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QMenu;

namespace ocellus {

class SettingEditor;

/// One step of the pipeline, with a form made from its operation's declared settings.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Workspace& workspace, int index);

    /// Shows the step as the workspace now has it.
    void refresh();

    void showTime(double milliseconds);

    /// An empty message clears it.
    void showProblem(const QString& message);

private:
    const Step& step() const { return workspace_.pipeline().at(index_); }
    QMenu* makeMenu();

    template <typename Change>
    void changeStep(Change change);

    Workspace& workspace_;
    int index_;
    QCheckBox* enabled_;
    QLabel* time_;
    QLabel* problem_;
    std::vector<SettingEditor*> editors_;
};

} // namespace ocellus
