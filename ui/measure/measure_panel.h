#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QScrollArea>

namespace ocellus {

class MeasureCard;

/// The scale, the statistics, the score limit and the regions. It does no work while it is hidden.
class MeasurePanel : public QScrollArea {
    Q_OBJECT

public:
    MeasurePanel(Workspace& workspace, EngineBridge& engine);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    std::vector<MeasureCard*> cards_;
    QWidget* hint_;
};

} // namespace ocellus
