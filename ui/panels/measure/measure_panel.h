#pragma once

#include "ui/controllers/controllers.h"

#include <QScrollArea>

namespace ocellus::panels {

class MeasureCard;

/// Panel for calibration, statistics, groups, filters and regions of interest. It does no work while hidden.
class MeasurePanel : public QScrollArea {
    Q_OBJECT

public:
    MeasurePanel(model::Workspace& workspace, controllers::Controllers& controllers);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void placeScaleCard(bool isBelowSizes);

    std::vector<MeasureCard*> cards_;
    QWidget* hint_;
    MeasureCard *scale_, *sizes_;
};

} // namespace ocellus::panels
