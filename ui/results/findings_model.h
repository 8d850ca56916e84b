#pragma once

#include "engine/core/findings.h"

#include <QAbstractTableModel>

#include <variant>

namespace ocellus {

using FindingList = std::variant<std::vector<Circle>, std::vector<Line>, std::vector<Segment>, std::vector<Keypoint>,
                                 std::vector<Object>>;

/// One kind of finding as a sortable table: its number, and then the fields that exports have.
class FindingsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setList(FindingList list);

    /// Only the findings in these rows.
    Findings findingsIn(const QModelIndexList& rows) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& cell, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void putInOrder();
    float valueOf(int finding, int column) const;
    std::string_view nameOf(int column) const;

    FindingList list_;
    std::vector<int> order_;
    int sortColumn_ = 0;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace ocellus
