#pragma once

#include "ui/controllers/engine_bridge.h"

#include <QScrollArea>

class QComboBox;
class QLineEdit;

namespace ocellus {

class HistogramView;

/// Panel of display settings: contrast, colour map and overlay layers.
class DisplayPanel : public QScrollArea {
    Q_OBJECT

public:
    DisplayPanel(Workspace& workspace, EngineBridge& engine);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeContrastCard();
    QWidget* makeLayersCard();
    QLineEdit* makeField(const QString& name, float DisplayRange::*point);
    DisplayMapping displayMapping() const;
    void setFixedRange(DisplayRange range);
    void refresh();

    Workspace& workspace_;
    EngineBridge& engine_;
    HistogramView* histogram_;
    QLineEdit* black_;
    QLineEdit* white_;
    QComboBox* contrast_;
    QComboBox* colours_;
};

} // namespace ocellus
