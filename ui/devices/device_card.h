#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QFrame>

#include <thread>

class QLabel;
class QPushButton;

namespace ocellus {

/// One device: its driver, its limits, how fast it is, and whether it passes the self-test.
class DeviceCard : public QFrame {
    Q_OBJECT

public:
    DeviceCard(EngineBridge& engine, DeviceInfo device);

private:
    enum class Action { Measure, TestAndMeasure };

    void examine(Action action);
    void showRecords();

    DeviceInfo device_;
    QLabel *bandwidth_, *launch_, *health_;
    QPushButton *measure_, *test_;
    std::jthread thread_; ///< Last, so that it ends before the rest goes
};

} // namespace ocellus
