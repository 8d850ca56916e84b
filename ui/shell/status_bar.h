#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QStatusBar>

#include <deque>

class QLabel;

namespace ocellus {

class ImageView;

/// The value under the cursor, the zoom, the rate and the memory; and progress while kernels compile or files export.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(EngineBridge& engine, const ImageView& view);

private:
    void showCompiling();
    void showExporting();
    void countFrame();

    EngineBridge& engine_;
    QLabel* rate_;
    QTimer rateExpiry_;
    std::deque<Clock::time_point> frameTimes_;
};

} // namespace ocellus
