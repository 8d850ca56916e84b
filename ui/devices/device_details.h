#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QScrollArea>

namespace ocellus {

/// Every device with its driver and its limits.
class DeviceDetails : public QScrollArea {
    Q_OBJECT

public:
    explicit DeviceDetails(EngineBridge& engine);

private:
    void remakeCards();
    QWidget* makeCard(const DeviceInfo& device);

    EngineBridge& engine_;
    QWidget* cards_;
};

} // namespace ocellus
