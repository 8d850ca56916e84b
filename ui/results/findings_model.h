#pragma once

#include "engine/measure/quantities.h"
#include "ui/workspace/preview.h"

#include <QAbstractTableModel>
#include <QItemSelection>

namespace ocellus {

/// One of a preview's lists. The preview must outlive it.
using FindingList = std::variant<std::span<const Circle>, std::span<const Line>, std::span<const Segment>,
                                 std::span<const Keypoint>, std::span<const Object>>;

inline Layer layerIn(const FindingList& list)
{
    return std::visit([]<typename Finding>(std::span<const Finding>) { return layerOf<Finding>; }, list);
}

/// One kind of finding as a sortable table: its number, and then what exports have, in the unit of the frame.
class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setList(SharedPreview preview, FindingList list);
    Layer layer() const { return layerIn(list_); }

    /// Between rows and the findings' places in their list.
    int findingIn(int row) const { return order_[row]; }
    int rowOf(int finding) const { return rows_[finding]; }
    std::vector<int> findingsIn(const QItemSelection& selection) const;
    QItemSelection selectionOf(std::span<const int> findings) const;

    /// Where it is in the frame. A line is at no one place.
    std::optional<QPointF> placeOf(int finding) const;

    /// With their headings, parted by tabs, for a spreadsheet.
    QString asText(std::span<const int> findings) const;

    void setHovered(std::optional<int> finding);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& cell, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void putInOrder();
    const Quantity& quantityIn(int column) const { return quantities_[column - 1]; }
    std::optional<double> valueOf(int finding, int column) const;
    int decimalsIn(int column) const;

    SharedPreview preview_;
    FindingList list_;
    std::span<const Quantity> quantities_;
    Scale scale_;
    std::vector<int> order_, rows_;
    std::optional<int> hovered_;
    int sortColumn_ = 0;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace ocellus
