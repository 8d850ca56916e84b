#pragma once

#include "ui/controllers/preview_controller.h"
#include "ui/panels/results/detections_model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableView;

namespace ocellus::panels {

/// Summary and table of the current frame's detections. It shares its selection and hover with the viewer.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    ResultsView(model::Workspace& workspace, controllers::PreviewController& previews);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    std::span<const Table> tables() const;
    void refresh();
    void showChosenKind();
    void publishSelection();
    void syncSelection();
    void syncHover();

    model::Workspace& workspace_;
    model::SelectionModel& selectionModel_;
    controllers::PreviewController& previews_;
    bool isSyncing_ = false; ///< Prevents a feedback loop between the table and the selection model

    QComboBox* kinds_;
    QLabel* summary_;
    QLabel* detail_;
    QTableView* table_;
    DetectionsModel* model_;
};

} // namespace ocellus::panels
