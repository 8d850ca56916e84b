#pragma once

#include "engine/analysis/quantities.h"
#include "ui/controllers/preview.h"

#include <QAbstractTableModel>
#include <QItemSelection>

namespace ocellus::panels {

/// Sortable table model of one kind of detection. The first column numbers them; the others are the exported columns,
/// in the frame's calibrated unit.
class DetectionsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// `table` is one of the preview's, or null.
    void setTable(controllers::SharedPreview preview, const Table* table);
    /// The columns in the order in which to show them: sizes and counts first, since a narrow panel has room for few.
    std::vector<int> columnsByImportance() const;

    const Schema* schema() const { return table_ ? &table_->schema() : nullptr; }

    /// These convert between table rows and indices into the detection list.
    int detectionInRow(int row) const { return order_[row]; }
    int rowOf(int detection) const { return rows_[detection]; }
    std::vector<int> detectionsIn(const QItemSelection& selection) const;
    QItemSelection selectionOf(std::span<const int> detections) const;

    /// The detection's position in frame coordinates; none for an infinite line.
    std::optional<QPointF> positionOf(int detection) const;

    /// Tab-separated text with a header row, for pasting into a spreadsheet.
    QString asText(std::span<const int> detections) const;

    void setHovered(std::optional<int> detection);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& cell, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void sortRows();
    const analysis::Quantity& quantityIn(int column) const { return quantities_[column - 1]; }
    std::optional<double> valueOf(int detection, int column) const;
    int decimalsIn(int column) const;

    controllers::SharedPreview preview_;
    const Table* table_ = nullptr;
    std::vector<analysis::Quantity> quantities_;
    UnitScale scale_;
    std::vector<int> order_, rows_;
    std::optional<int> hovered_;
    int sortColumn_ = 0;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace ocellus::panels
