#pragma once

#include "engine/lab/variant_comparison.h"

#include <QWidget>

namespace ocellus {

/// A bar for each variant's median time, with a whisker over the middle half of its times.
class ComparisonChart : public QWidget {
    Q_OBJECT

public:
    ComparisonChart();

    void present(VariantComparison comparison);
    const VariantComparison& comparison() const { return comparison_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const;
    QString remarksOn(const VariantResult& result) const;
    void paintRow(QPainter& painter, const VariantResult& result, const QRect& row) const;

    VariantComparison comparison_;
};

} // namespace ocellus
