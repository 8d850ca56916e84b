#include "ui/results/findings_model.h"

#include "ui/style/theme.h"
#include "ui/workspace/qt_support.h"

#include <cmath>
#include <numeric>

namespace ocellus {

void FindingsModel::setList(SharedPreview preview, FindingList list)
{
    beginResetModel();
    quantities_ = quantitiesOf(layerIn(list), preview && preview->result.measures.isTracked);
    scale_ = preview ? Scale::of(preview->result) : Scale();
    if (list.index() != list_.index() || sortColumn_ >= columnCount())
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
    const auto inPixels = [&](int column) { return quantityIn(column).of(preview_->result, finding, {}).value_or(0); };
    return layer() == Layer::Lines ? std::nullopt : std::optional(QPointF(inPixels(1), inPixels(2)));
}

QString FindingsModel::asText(std::span<const int> findings) const
{
    std::string text = "number";
    for (int column = 1; column < columnCount(); ++column)
        text += fmt::format("\t{}{}", quantityIn(column).name, scale_.suffix(quantityIn(column).dimension));
    for (const int finding : findings) {
        text += fmt::format("\n{}", finding + 1);
        for (int column = 1; column < columnCount(); ++column) {
            const std::optional<double> value = valueOf(finding, column);
            text += value ? fmt::format("\t{}", static_cast<float>(*value)) : "\t";
        }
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
    return 1 + static_cast<int>(quantities_.size());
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
    if (cell.column() == 0) {
        const bool isManual = layer() == Layer::Circles && preview_->result.measures.factsOf(finding).isManual;
        return (isManual ? "*" : "") + QString::number(finding + 1);
    }
    const std::optional<double> value = valueOf(finding, cell.column());
    return value ? QString::number(*value, 'f', decimalsIn(cell.column())) : QString();
}

QVariant FindingsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    const QString arrow = sortOrder_ == Qt::AscendingOrder ? "↑ " : "↓ ";
    if (section == 0)
        return "#";
    const Quantity& quantity = quantityIn(section);
    const bool hasUnits = scale_.isCalibrated() || quantities_.back().dimension == Dimension::Speed;
    return (section == sortColumn_ ? arrow : QString()) + translated(quantity.name) +
           (hasUnits ? '\n' + toQt(scale_.symbol(quantity.dimension)) : QString());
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
        std::vector<std::pair<double, int>> keyed(order_.size());
        std::ranges::transform(order_, keyed.begin(), [this](int finding) {
            return std::pair(valueOf(finding, sortColumn_).value_or(-INFINITY), finding);
        });
        std::ranges::sort(keyed);
        std::ranges::transform(keyed, order_.begin(), &std::pair<double, int>::second);
    }
    if (sortOrder_ == Qt::DescendingOrder)
        std::ranges::reverse(order_);
    rows_.resize(order_.size());
    for (int row = 0; row < std::ssize(order_); ++row)
        rows_[order_[row]] = row;
}

std::optional<double> FindingsModel::valueOf(int finding, int column) const
{
    return quantityIn(column).of(preview_->result, finding, scale_);
}

int FindingsModel::decimalsIn(int column) const
{
    // A place or a length is shown to about a hundredth of a pixel, or a tenth where there are many of them.
    const int ofLengths = (layer() == Layer::Circles || layer() == Layer::Lines ? 2 : 1) -
                          static_cast<int>(std::lround(std::log10(scale_.x)));
    const Quantity& quantity = quantityIn(column);
    switch (quantity.dimension) {
    case Dimension::Whole:
        return 0;
    case Dimension::Length:
        return std::max(ofLengths, 0);
    case Dimension::Area:
        return std::max(2 * (ofLengths - 2), 0);
    case Dimension::Speed:
        return std::max(ofLengths - (scale_.isTimed ? 1 : 0), 0);
    default:
        return quantity.name == "response" ? 4 : 1 + int{quantity.name != "angle"};
    }
}

} // namespace ocellus
