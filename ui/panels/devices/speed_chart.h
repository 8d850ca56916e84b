#pragma once

#include "engine/diagnostics/bench/benchmark.h"

#include <QWidget>

namespace ocellus {

/// Bar chart of benchmark times, Ocellus against OpenCV. Each case is a row with its own scale.
class SpeedChart : public QWidget {
    Q_OBJECT

public:
    SpeedChart();

    void add(BenchResult result);
    void clear();
    const std::vector<BenchResult>& results() const { return results_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const;
    void paintRow(QPainter& painter, const BenchResult& result, const QRect& row) const;

    std::vector<BenchResult> results_;
};

} // namespace ocellus
