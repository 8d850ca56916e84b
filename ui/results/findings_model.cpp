#include "ui/results/findings_model.h"

#include "ui/style/theme.h"
#include "ui/workspace/qt_support.h"

#include <numeric>

namespace ocellus {

void FindingsModel::setList(SharedPreview preview, FindingList list)
{
    beginResetModel();
    if (list.index() != list_.index())
        sortColumn_ = 0;
    preview_ = std::move(preview);
    list_ = list;
    hovered_.reset();
    putInOrder();
    endResetModel();
}

std::vector<int> FindingsModel::findingsIn(const QItemSelection& selection) const
{
    std::vector<int> findings;
    for (const QItemSelectionRange& range : selection)
        findings.insert(findings.end(), order_.begin() + range.top(), order_.begin() + range.bottom() + 1);
    return findings;
}

QItemSelection FindingsModel::selectionOf(std::span<const int> findings) const
{
    // In runs, since Qt is slow with many ranges.
    std::vector<bool> isChosen(order_.size());
    for (const int finding : findings)
        isChosen[rowOf(finding)] = true;
    QItemSelection selection;
    for (auto first = std::find(isChosen.begin(), isChosen.end(), true); first != isChosen.end();) {
        const auto end = std::find(first, isChosen.end(), false);
        selection.select(index(static_cast<int>(first - isChosen.begin()), 0),
                         index(static_cast<int>(end - isChosen.begin()) - 1, columnCount() - 1));
        first = std::find(end, isChosen.end(), true);
    }
    return selection;
}

std::optional<QPointF> FindingsModel::placeOf(int finding) const
{
    return layer() == Layer::Lines ? std::nullopt : std::optional(QPointF(valueOf(finding, 1), valueOf(finding, 2)));
}

QString FindingsModel::asText(std::span<const int> findings) const
{
    std::string text = "number";
    for (int column = 1; column < columnCount(); ++column)
        text += fmt::format("\t{}", nameOf(column));
    for (const int finding : findings) {
        text += fmt::format("\n{}", finding + 1);
        for (int column = 1; column < columnCount(); ++column)
            text += fmt::format("\t{}", valueOf(finding, column));
    }
    return toQt(text + '\n');
}

void FindingsModel::setHovered(std::optional<int> finding)
{
    for (const std::optional<int> changed : {std::exchange(hovered_, finding), finding}) {
        if (changed)
            Q_EMIT dataChanged(index(rowOf(*changed), 0), index(rowOf(*changed), columnCount() - 1),
                               {Qt::BackgroundRole});
    }
}

int FindingsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int FindingsModel::columnCount(const QModelIndex& /*parent*/) const
{
    return 1 +
           std::visit([]<typename Finding>(std::span<const Finding>) { return int{Schema<Finding>::fields.size()}; },
                      list_);
}

QVariant FindingsModel::data(const QModelIndex& cell, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::BackgroundRole && order_[cell.row()] == hovered_)
        return colours().hover;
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
    return section == 0 ? "#" : (section == sortColumn_ ? arrow : QString()) + translated(nameOf(section));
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
    if (sortColumn_ > 0) {
        std::vector<std::pair<float, int>> keyed(order_.size());
        std::ranges::transform(order_, keyed.begin(),
                               [this](int finding) { return std::pair(valueOf(finding, sortColumn_), finding); });
        std::ranges::sort(keyed);
        std::ranges::transform(keyed, order_.begin(), &std::pair<float, int>::second);
    }
    if (sortOrder_ == Qt::DescendingOrder)
        std::ranges::reverse(order_);
    rows_.resize(order_.size());
    for (int row = 0; row < std::ssize(order_); ++row)
        rows_[order_[row]] = row;
}

float FindingsModel::valueOf(int finding, int column) const
{
    return std::visit(
        [=]<typename Finding>(std::span<const Finding> list) {
            return list[finding].*Schema<Finding>::fields.at(column - 1).member;
        },
        list_);
}

std::string_view FindingsModel::nameOf(int column) const
{
    return std::visit(
        [=]<typename Finding>(std::span<const Finding>) { return Schema<Finding>::fields.at(column - 1).name; }, list_);
}

} // namespace ocellus
