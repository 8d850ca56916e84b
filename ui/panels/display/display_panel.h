#pragma once

#include "ui/controllers/preview_controller.h"

#include <QScrollArea>

class QComboBox;
class QLineEdit;

namespace ocellus::panels {

class ChannelRow;
class HistogramView;

/// Panel of display settings: contrast, colour map, channels and overlay layers.
class DisplayPanel : public QScrollArea {
    Q_OBJECT

public:
    DisplayPanel(model::Workspace& workspace, controllers::PreviewController& previews);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeContrastCard();
    QWidget* makeLayersCard();
    QLineEdit* makeField(const QString& name, float DisplayRange::*point);
    render::DisplayMapping displayMapping() const;
    void setFixedRange(DisplayRange range);
    void refreshChannels();
    void refresh();

    model::Workspace& workspace_;
    controllers::PreviewController& previews_;
    HistogramView* histogram_;
    QLineEdit* black_;
    QLineEdit* white_;
    QComboBox* contrast_;
    QComboBox* colours_;
    QWidget* contrastCard_;
    QFrame* channelsCard_;
    std::vector<ChannelRow*> channelRows_;
};

} // namespace ocellus::panels
