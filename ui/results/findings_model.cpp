#include "ui/results/findings_model.h"

#include "ui/workspace/qt_support.h"

#include <numeric>

namespace ocellus {

void FindingsModel::setList(FindingList list)
{
    beginResetModel();
    if (list.index() != list_.index())
        sortColumn_ = 0;
    list_ = std::move(list);
    putInOrder();
    endResetModel();
}

Findings FindingsModel::findingsIn(const QModelIndexList& rows) const
{
    Findings findings;
    std::visit(
        [&]<typename Finding>(const std::vector<Finding>& list) {
            std::vector<Finding>& chosen = (findings.*Schema<Finding>::list).emplace();
            for (const QModelIndex& row : rows)
                chosen.push_back(list[order_[row.row()]]);
        },
        list_);
    return findings;
}

int FindingsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int FindingsModel::columnCount(const QModelIndex& /*parent*/) const
{
    return 1 +
           std::visit([]<typename Finding>(const std::vector<Finding>&) { return int{Schema<Finding>::fields.size()}; },
                      list_);
}

QVariant FindingsModel::data(const QModelIndex& cell, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    const int finding = order_[cell.row()];
    if (cell.column() == 0)
        return QString::number(finding + 1);
    if (nameOf(cell.column()) == "inliers")
        return QString::number(valueOf(finding, cell.column()));
    const int decimals = nameOf(cell.column()) == "response" ? 4 : 1 + int{columnCount() <= 5};
    return QString::number(valueOf(finding, cell.column()), 'f',
                           nameOf(cell.column()) == "score" || nameOf(cell.column()) == "scale" ? 2 : decimals);
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    const QString arrow = sortOrder_ == Qt::AscendingOrder ? "↑ " : "↓ ";
    return section == 0 ? "#" : (section == sortColumn_ ? arrow : QString()) + toQt(nameOf(section));
}

void FindingsModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    sortColumn_ = std::max(column, 0);
    sortOrder_ = order;
    putInOrder();
    endResetModel();
}

void FindingsModel::putInOrder()
{
    order_.resize(std::visit([](const auto& list) { return list.size(); }, list_));
    std::iota(order_.begin(), order_.end(), 0);
    if (sortColumn_ > 0)
        std::ranges::stable_sort(order_, {}, [this](int finding) { return valueOf(finding, sortColumn_); });
    if (sortOrder_ == Qt::DescendingOrder)
        std::ranges::reverse(order_);
}

float FindingsModel::valueOf(int finding, int column) const
{
    return std::visit(
        [=]<typename Finding>(const std::vector<Finding>& list) {
            return list[finding].*Schema<Finding>::fields.at(column - 1).member;
        },
        list_);
}

std::string_view FindingsModel::nameOf(int column) const
{
    return std::visit(
        [=]<typename Finding>(const std::vector<Finding>&) { return Schema<Finding>::fields.at(column - 1).name; },
        list_);
}

} // namespace ocellus
