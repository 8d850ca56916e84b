#pragma once

#include "ui/results/findings_model.h"
#include "ui/workspace/engine_bridge.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableView;

namespace ocellus {

/// What was found in the frame in view: a summary, and a table whose selection lights up in the picture.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView(Workspace& workspace, EngineBridge& engine);

private:
    void refresh();
    void showChosenKind();

    EngineBridge& engine_;
    std::vector<FindingList> lists_;
    QComboBox* kinds_;
    QLabel* summary_;
    QLabel* detail_;
    QTableView* table_;
    FindingsModel* model_;
};

} // namespace ocellus
