#include "engine/io/findings_csv.h"

namespace ocellus {
namespace {

constexpr std::array<std::string_view, 13> usualColumns{"x",  "y",  "radius", "rho",   "theta",    "x1",   "y1",
                                                        "x2", "y2", "size",   "angle", "response", "score"};

/// They come between the usual ones and the rest.
constexpr std::string_view objectColumns = ",scale,inliers,x3,y3,x4,y4,h11,h12,h13,h21,h22,h23,h31,h32,h33";

/// For the usual columns x1 to y2.
std::optional<double> cornerOf(const Object& object, std::string_view column)
{
    if (column.size() != 2)
        return std::nullopt;
    const Point corner = object.corners.at(column[1] - '1');
    return column[0] == 'x' ? corner.x : corner.y;
}

void addObjectCells(CsvText& csv, const Object* object)
{
    if (!object) {
        for (auto left = std::ranges::count(objectColumns, ','); left > 0; --left)
            csv.measure({});
        return;
    }
    const auto& [a, b, c, d] = object->corners;
    for (const float value : {object->scale, object->inliers, c.x, c.y, d.x, d.y})
        csv.measure(value);
    for (const double value : object->homography)
        csv.exact(value);
}

std::vector<const Quantity*> quantitiesOf(const auto& columns, Layer layer, const Scale& scale)
{
    // Among files that have a pixel size, one that has none leaves those cells empty.
    std::vector<const Quantity*> quantities(columns.size());
    std::ranges::transform(columns, quantities.begin(), [&](const auto& column) {
        const Quantity* quantity = findQuantity(layer, column.quantity);
        return quantity && (column.suffix.empty() || column.suffix == scale.suffix(quantity->dimension)) ? quantity
                                                                                                         : nullptr;
    });
    return quantities;
}

} // namespace

FindingsCsv::FindingsCsv(const CsvLayout& layout)
    : style_(layout.style), hasObjects_(std::ranges::count(layout.kinds, Layer::Objects) > 0)
{
    const auto add = [this](std::string_view quantity, const std::string& suffix) {
        if (std::ranges::none_of(columns_,
                                 [&](const Column& any) { return any.quantity == quantity && any.suffix == suffix; }))
            columns_.push_back({quantity, suffix});
    };
    for (const std::string_view name : usualColumns)
        add(name, {});
    for (const Layer kind : layout.kinds) {
        for (const Quantity& quantity :
             kind == Layer::Objects ? std::span<const Quantity>() : quantitiesOf(kind, layout.isTracked))
            add(quantity.name, {});
    }
    for (const Layer kind : layout.kinds) {
        for (const Quantity& quantity : quantitiesOf(kind, layout.isTracked)) {
            if (const std::string suffix = layout.units.suffix(quantity.dimension); !suffix.empty())
                add(quantity.name, suffix);
        }
    }
}

std::string FindingsCsv::header() const
{
    std::string names = "source,frame,time,kind";
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        names.append(",").append(columns_[i].quantity).append(columns_[i].suffix);
        if (hasObjects_ && i + 1 == usualColumns.size())
            names += objectColumns;
    }
    return CsvText::header(style_, names);
}

template <typename Finding>
void FindingsCsv::addRows(CsvText& csv, const FrameResult& result, const std::vector<Finding>& list) const
{
    const Scale scale = Scale::of(result);
    const std::vector<const Quantity*> quantities = quantitiesOf(columns_, layerOf<Finding>, scale);
    for (std::size_t row = 0; row < list.size(); ++row) {
        const Object* object = nullptr;
        if constexpr (std::is_same_v<Finding, Object>)
            object = &list[row];
        csv.text(result.frame.source);
        csv.exact(result.frame.index);
        csv.exact(result.frame.time);
        csv.text(Schema<Finding>::one);
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (quantities[i])
                csv.measure(quantities[i]->of(result, row, columns_[i].suffix.empty() ? Scale() : scale));
            else
                csv.measure(object && i < usualColumns.size() ? cornerOf(*object, columns_[i].quantity) : std::nullopt);
            if (hasObjects_ && i + 1 == usualColumns.size())
                addObjectCells(csv, object);
        }
        csv.endRow();
    }
}

std::string FindingsCsv::rows(const FrameResult& result) const
{
    CsvText csv(style_);
    result.findings.forEachList([&](const auto& list) { this->addRows(csv, result, list); });
    return csv.take();
}

} // namespace ocellus
