#pragma once

#include "engine/analysis/quantities.h"
#include "ui/controllers/preview.h"

#include <QAbstractTableModel>
#include <QItemSelection>

namespace ocellus::panels {

/// A view of a preview's detections of one kind. The preview must outlive it.
using DetectionList = std::variant<std::span<const Circle>, std::span<const Line>, std::span<const Segment>,
                                   std::span<const Keypoint>, std::span<const ObjectMatch>>;

inline Layer layerIn(const DetectionList& list)
{
    return std::visit([]<typename Detection>(std::span<const Detection>) { return layerOf<Detection>; }, list);
}

/// Sortable table model of one kind of detection. The first column numbers them; the others are the exported columns,
/// in the frame's calibrated unit.
class DetectionsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setList(controllers::SharedPreview preview, DetectionList list);
    Layer layer() const { return layerIn(list_); }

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
    DetectionList list_;
    std::span<const analysis::Quantity> quantities_;
    UnitScale scale_;
    std::vector<int> order_, rows_;
    std::optional<int> hovered_;
    int sortColumn_ = 0;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace ocellus::panels
