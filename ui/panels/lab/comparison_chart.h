#pragma once

#include "engine/diagnostics/lab/variant_comparison.h"

#include <QWidget>

namespace ocellus::panels {

/// Bar chart of each kernel variant's median time, with a whisker for the interquartile range.
class ComparisonChart : public QWidget {
    Q_OBJECT

public:
    ComparisonChart();

    void setComparison(lab::VariantComparison comparison);
    const lab::VariantComparison& comparison() const { return comparison_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int rowHeight() const;
    QString detailsOf(const lab::VariantResult& result) const;
    void paintRow(QPainter& painter, const lab::VariantResult& result, const QRect& row) const;

    lab::VariantComparison comparison_;
};

} // namespace ocellus::panels
