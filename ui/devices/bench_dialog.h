#pragma once

#include "engine/cl/device_info.h"

#include <QDialog>

#include <thread>

class QComboBox;
class QLabel;
class QProgressBar;

namespace ocellus {

class SpeedChart;

/// Runs the benchmark or the tuning on a thread of its own, and charts the result. It deletes itself once that has
/// ended.
class BenchDialog : public QDialog {
    Q_OBJECT

public:
    BenchDialog(DeviceInfo device, QWidget* parent);

    void done(int result) override;

Q_SIGNALS:
    /// Only an executor that starts afterwards uses the new shapes.
    void tuned();

private:
    using Work = std::function<QString(const std::stop_token&)>;

    void runCases();
    void tuneDevice();

    /// `work` runs on the thread, and returns what to say at its end.
    void start(int steps, Work work);
    void finish(const QString& words, bool hasFailed);
    void setBusy(bool busy);

    DeviceInfo device_;
    QComboBox* cases_;
    SpeedChart* chart_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton *run_, *tune_, *stop_;
    bool isClosed_ = false;
    std::jthread thread_; ///< Last, so that it ends before the rest goes
};

} // namespace ocellus
