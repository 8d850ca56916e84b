#include "engine/io/tables/detections_csv.h"

namespace ocellus::io {
namespace {

constexpr std::array<std::string_view, 13> fixedColumns{"x",  "y",  "radius", "rho",   "theta",    "x1",   "y1",
                                                        "x2", "y2", "size",   "angle", "response", "score"};

/// These go between the fixed columns and the rest.
constexpr std::string_view objectColumns = ",scale,inliers,x3,y3,x4,y4,h11,h12,h13,h21,h22,h23,h31,h32,h33";

/// An object's corner, for the fixed columns x1 to y2.
std::optional<double> cornerOf(const ObjectMatch& object, std::string_view column)
{
    if (column.size() != 2)
        return std::nullopt;
    const Point corner = object.corners.at(column[1] - '1');
    return column[0] == 'x' ? corner.x : corner.y;
}

void addObjectCells(CsvBuilder& csv, const ObjectMatch* object)
{
    if (!object) {
        for (auto left = std::ranges::count(objectColumns, ','); left > 0; --left)
            csv.addFloat({});
        return;
    }
    const auto& [a, b, c, d] = object->corners;
    for (const float value : {object->scale, object->inliers, c.x, c.y, d.x, d.y})
        csv.addFloat(value);
    for (const double value : object->homography)
        csv.addDouble(value);
}

std::vector<const analysis::Quantity*> quantitiesOf(const auto& columns, Layer layer, const UnitScale& scale)
{
    // If only some files have a pixel size, the others leave the calibrated cells empty.
    std::vector<const analysis::Quantity*> quantities(columns.size());
    std::ranges::transform(columns, quantities.begin(), [&](const auto& column) {
        const analysis::Quantity* quantity = analysis::findQuantity(layer, column.quantity);
        return quantity && (column.suffix.empty() || column.suffix == scale.suffix(quantity->dimension)) ? quantity
                                                                                                         : nullptr;
    });
    return quantities;
}

} // namespace

DetectionsCsv::DetectionsCsv(const CsvLayout& layout)
    : style_(layout.style), hasObjects_(std::ranges::count(layout.kinds, Layer::Objects) > 0)
{
    const auto add = [this](std::string_view quantity, const std::string& suffix) {
        if (std::ranges::none_of(columns_,
                                 [&](const Column& any) { return any.quantity == quantity && any.suffix == suffix; }))
            columns_.push_back({quantity, suffix});
    };
    for (const std::string_view name : fixedColumns)
        add(name, {});
    for (const Layer kind : layout.kinds) {
        for (const analysis::Quantity& quantity : kind == Layer::Objects
                                                      ? std::span<const analysis::Quantity>()
                                                      : analysis::quantitiesOf(kind, layout.isTracked))
            add(quantity.name, {});
    }
    for (const Layer kind : layout.kinds) {
        for (const analysis::Quantity& quantity : analysis::quantitiesOf(kind, layout.isTracked)) {
            if (const std::string suffix = layout.units.suffix(quantity.dimension); !suffix.empty())
                add(quantity.name, suffix);
        }
    }
}

std::string DetectionsCsv::header() const
{
    std::string names = "source,frame,time,kind";
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        names.append(",").append(columns_[i].quantity).append(columns_[i].suffix);
        if (hasObjects_ && i + 1 == fixedColumns.size())
            names += objectColumns;
    }
    return CsvBuilder::header(style_, names);
}

template <typename Detection>
void DetectionsCsv::addRows(CsvBuilder& csv, const FrameResult& result, const std::vector<Detection>& list) const
{
    const UnitScale scale = UnitScale::of(result);
    const std::vector<const analysis::Quantity*> quantities = quantitiesOf(columns_, layerOf<Detection>, scale);
    for (std::size_t row = 0; row < list.size(); ++row) {
        const ObjectMatch* object = nullptr;
        if constexpr (std::is_same_v<Detection, ObjectMatch>)
            object = &list[row];
        csv.text(result.frame.source);
        csv.addDouble(result.frame.index);
        csv.addDouble(result.frame.time);
        csv.text(Schema<Detection>::singular);
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (quantities[i])
                csv.addFloat(quantities[i]->of(result, row, columns_[i].suffix.empty() ? UnitScale() : scale));
            else
                csv.addFloat(object && i < fixedColumns.size() ? cornerOf(*object, columns_[i].quantity)
                                                               : std::nullopt);
            if (hasObjects_ && i + 1 == fixedColumns.size())
                addObjectCells(csv, object);
        }
        csv.endRow();
    }
}

std::string DetectionsCsv::rows(const FrameResult& result) const
{
    CsvBuilder csv(style_);
    result.detections.forEachList([&](const auto& list) { this->addRows(csv, result, list); });
    return csv.take();
}

} // namespace ocellus::io
