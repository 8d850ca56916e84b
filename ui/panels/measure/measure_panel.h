#pragma once

#include "ui/controllers/measurement_scan.h"
#include "ui/controllers/preview_controller.h"

#include <QScrollArea>

namespace ocellus::panels {

class MeasureCard;

/// Panel for calibration, size statistics, the score threshold and regions of interest. It does no work while hidden.
class MeasurePanel : public QScrollArea {
    Q_OBJECT

public:
    MeasurePanel(model::Workspace& workspace, controllers::PreviewController& previews,
                 controllers::MeasurementScan& measurementScan);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    std::vector<MeasureCard*> cards_;
    QWidget* hint_;
};

} // namespace ocellus::panels
