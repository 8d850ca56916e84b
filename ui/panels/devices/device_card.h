#pragma once

#include "ui/controllers/device_controller.h"

#include <QFrame>

#include <thread>

class QLabel;
class QPushButton;

namespace ocellus::panels {

/// Card that shows one OpenCL device's driver, limits, measured speed and self-test result.
class DeviceCard : public QFrame {
    Q_OBJECT

public:
    DeviceCard(controllers::DeviceController& devices, opencl::DeviceInfo device);

private:
    enum class Action { Measure, TestAndMeasure };

    void runCheck(Action action);
    void showCachedResults();

    opencl::DeviceInfo device_;
    QLabel *bandwidth_, *launch_, *testStatus_;
    QPushButton *measure_, *test_;
    std::jthread thread_; ///< Declared last, so that it is joined before the other members are destroyed
};

} // namespace ocellus::panels
