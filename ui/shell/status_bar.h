#pragma once

#include "ui/workspace/engine_bridge.h"

#include <QStatusBar>

#include <deque>

class QLabel;

namespace ocellus {

class View;

/// The value under the cursor, the zoom, the rate and the memory; and progress while kernels compile, volumes fill or
/// files export.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(EngineBridge& engine, std::span<View* const> views);

private:
    void showCompiling();
    void showPreviewing();
    void showExporting();
    void showSurveying();
    void countFrame();

    EngineBridge& engine_;
    QLabel* rate_;
    QTimer rateExpiry_;
    std::deque<Clock::time_point> frameTimes_;
};

} // namespace ocellus
