#pragma once

#include "ui/controllers/controllers.h"

#include <QStatusBar>

#include <deque>

class QLabel;

namespace ocellus::panels {
class AbstractView;
}

namespace ocellus::shell {

/// Status bar with the pixel value under the cursor, the zoom, the frame rate and the memory needed. Also shows the
/// progress of kernel compilation, volume loading, exports and "Run all".
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(controllers::Controllers& controllers, std::span<panels::AbstractView* const> views);

private:
    void addCompileProgress();
    void addPreviewProgress();
    void addExportProgress();
    void addBatchProgress();
    void countFrame();

    controllers::Controllers& controllers_;
    QLabel* rate_;
    QTimer rateExpiry_;
    std::deque<Clock::time_point> frameTimes_;
};

} // namespace ocellus::shell
