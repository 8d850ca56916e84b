#include "ui/panels/results/detections_model.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/theme.h"

#include <cmath>
#include <numeric>

namespace ocellus::panels {

void DetectionsModel::setTable(controllers::SharedPreview preview, const Table* table)
{
    beginResetModel();
    quantities_ = table ? analysis::quantitiesOf(*table) : std::vector<analysis::Quantity>();
    scale_ = preview ? UnitScale::of(preview->result) : UnitScale();
    if (!table || &table->schema() != schema() || sortColumn_ >= columnCount())
        sortColumn_ = 0;
    preview_ = std::move(preview);
    table_ = table;
    hovered_.reset();
    sortRows();
    endResetModel();
}

std::vector<int> DetectionsModel::columnsByImportance() const
{
    const auto rankOf = [this](int column) {
        const analysis::Quantity& quantity = quantityIn(column);
        const std::array isOfRank{quantity.role == Role::Size, quantity.name == "area" || quantity.name == "volume",
                                  quantity.role == Role::Count || quantity.name == "inliers",
                                  quantity.role == Role::ChannelMean && schema()->shape == ShapeKind::Particle};
        return std::ranges::find(isOfRank, true) - isOfRank.begin();
    };
    std::vector<int> columns(columnCount());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(columns.begin() + 1, columns.end(), {}, rankOf);
    return columns;
}

std::vector<int> DetectionsModel::detectionsIn(const QItemSelection& selection) const
{
    std::vector<int> detections;
    for (const QItemSelectionRange& range : selection)
        detections.insert(detections.end(), order_.begin() + range.top(), order_.begin() + range.bottom() + 1);
    return detections;
}

QItemSelection DetectionsModel::selectionOf(std::span<const int> detections) const
{
    // Merge adjacent rows into one range, since Qt is slow with many ranges.
    std::vector<bool> isChosen(order_.size());
    for (const int detection : detections)
        isChosen[rowOf(detection)] = true;
    QItemSelection selection;
    for (auto first = std::find(isChosen.begin(), isChosen.end(), true); first != isChosen.end();) {
        const auto end = std::find(first, isChosen.end(), false);
        selection.select(index(static_cast<int>(first - isChosen.begin()), 0),
                         index(static_cast<int>(end - isChosen.begin()) - 1, columnCount() - 1));
        first = std::find(end, isChosen.end(), true);
    }
    return selection;
}

std::optional<QPointF> DetectionsModel::positionOf(int detection) const
{
    const std::vector<Point> centre = table_->selected({&detection, 1}).centres();
    return centre.empty() ? std::nullopt : std::optional(QPointF(centre.front().x, centre.front().y));
}

QString DetectionsModel::asText(std::span<const int> detections) const
{
    std::string text = "number";
    for (int column = 1; column < columnCount(); ++column)
        text += fmt::format("\t{}{}", quantityIn(column).name, scale_.suffix(quantityIn(column).dimension));
    for (const int detection : detections) {
        text += fmt::format("\n{}", detection + 1);
        for (int column = 1; column < columnCount(); ++column) {
            const std::optional<double> value = valueOf(detection, column);
            text += value ? fmt::format("\t{}", static_cast<float>(*value)) : "\t";
        }
    }
    return model::toQt(text + '\n');
}

void DetectionsModel::setHovered(std::optional<int> detection)
{
    for (const std::optional<int> changed : {std::exchange(hovered_, detection), detection}) {
        if (changed)
            Q_EMIT dataChanged(index(rowOf(*changed), 0), index(rowOf(*changed), columnCount() - 1),
                               {Qt::BackgroundRole});
    }
}

int DetectionsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int DetectionsModel::columnCount(const QModelIndex& /*parent*/) const
{
    return 1 + static_cast<int>(quantities_.size());
}

QVariant DetectionsModel::data(const QModelIndex& cell, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role == Qt::BackgroundRole && order_[cell.row()] == hovered_)
        return widgets::colours().hover;
    if (role != Qt::DisplayRole)
        return {};
    const int detection = order_[cell.row()];
    if (cell.column() == 0) {
        const bool isManual = table_->number(Role::Manual, detection) == 1;
        return (isManual ? "*" : "") + QString::number(detection + 1);
    }
    const std::optional<double> value = valueOf(detection, cell.column());
    return value ? QString::number(*value, 'f', decimalsIn(cell.column())) : QString();
}

QVariant DetectionsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    const QString arrow = sortOrder_ == Qt::AscendingOrder ? "↑ " : "↓ ";
    if (section == 0)
        return "#";
    const analysis::Quantity& quantity = quantityIn(section);
    const bool hasUnits = scale_.isCalibrated() || table_->find(Role::Motion);
    return (section == sortColumn_ ? arrow : QString()) + model::translated(quantity.name) +
           (hasUnits ? '\n' + model::toQt(scale_.symbol(quantity.dimension)) : QString());
}

void DetectionsModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    sortColumn_ = std::max(column, 0);
    sortOrder_ = order;
    sortRows();
    endResetModel();
}

void DetectionsModel::sortRows()
{
    order_.resize(table_ ? table_->size() : 0);
    std::iota(order_.begin(), order_.end(), 0);
    if (sortColumn_ > 0) {
        std::vector<std::pair<double, int>> keyed(order_.size());
        std::ranges::transform(order_, keyed.begin(), [this](int detection) {
            return std::pair(valueOf(detection, sortColumn_).value_or(-INFINITY), detection);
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

std::optional<double> DetectionsModel::valueOf(int detection, int column) const
{
    return quantityIn(column).of(detection, scale_);
}

int DetectionsModel::decimalsIn(int column) const
{
    // Fitted shapes are accurate to about 0.01 pixel, and the others to 0.1.
    const bool isFitted = schema()->isRound() || schema()->has(Role::Rho);
    const int ofLengths = (isFitted ? 2 : 1) - static_cast<int>(std::lround(std::log10(scale_.x)));
    const analysis::Quantity& quantity = quantityIn(column);
    switch (quantity.dimension) {
    case Dimension::Count:
        return 0;
    case Dimension::Length:
        return std::max(ofLengths, 0);
    case Dimension::Area:
        return std::max(2 * (ofLengths - 2), 0);
    case Dimension::Volume:
        return std::max(3 * (ofLengths - 2), 0);
    case Dimension::Speed:
        return std::max(ofLengths - (scale_.isTimed ? 1 : 0), 0);
    default:
        if (quantity.role == Role::Intensity && quantity.name.starts_with("sum"))
            return 0;
        return quantity.name == "response" ? 4 : 1 + int{quantity.name != "angle"};
    }
}

} // namespace ocellus::panels
