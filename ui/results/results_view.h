#pragma once

#include "ui/results/detections_model.h"
#include "ui/workspace/engine_bridge.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableView;

namespace ocellus {

/// What was found in the frame in view: a summary, and a table that lights up together with the picture.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView(Workspace& workspace, EngineBridge& engine);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void showChosenKind();
    void publishSelection();
    void followSelection();
    void followHover();

    Workspace& workspace_;
    SelectionModel& selectionModel_;
    EngineBridge& engine_;
    bool isFollowing_ = false; ///< The table and the focus tell each other of changes, but not back again
    std::vector<DetectionList> lists_;
    QComboBox* kinds_;
    QLabel* summary_;
    QLabel* detail_;
    QTableView* table_;
    DetectionsModel* model_;
};

} // namespace ocellus
