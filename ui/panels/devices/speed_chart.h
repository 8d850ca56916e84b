#pragma once

#include "engine/diagnostics/bench/benchmark.h"

#include <QWidget>

namespace ocellus::panels {

/// Bar chart of benchmark times, Ocellus against OpenCV. Each case is a row with its own scale.
class SpeedChart : public QWidget {
    Q_OBJECT

public:
    SpeedChart();

    void add(bench::BenchResult result);
    void clear();
    const std::vector<bench::BenchResult>& results() const { return results_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const;
    void paintRow(QPainter& painter, const bench::BenchResult& result, const QRect& row) const;

    std::vector<bench::BenchResult> results_;
};

} // namespace ocellus::panels
