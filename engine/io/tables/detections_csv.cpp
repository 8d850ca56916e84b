#include "engine/io/tables/detections_csv.h"

#include "engine/analysis/quantities.h"
#include "engine/base/text.h"

#include <fmt/ranges.h>

namespace ocellus::io {
namespace {

/// Every file has these, whatever its pipeline, since scripts may rely on them.
constexpr std::array constantColumns{"x",  "y",  "radius", "rho",   "theta",    "x1",   "y1",
                                     "x2", "y2", "size",   "angle", "response", "score"};

/// Writes one column's cell for a row of a table.
struct CsvCell {
    std::string name;
    std::function<void(CsvBuilder&, std::size_t row)> write;
};

/// The values in pixels, then those in the scale's unit, then the items of lists.
std::vector<CsvCell> csvCellsOf(const Table& table, const UnitScale& frameScale)
{
    std::vector<CsvCell> cells;
    const std::vector<analysis::Quantity> quantities = analysis::quantitiesOf(table);
    for (const bool isConverted : {false, true}) {
        const UnitScale scale = isConverted ? frameScale : UnitScale();
        for (const analysis::Quantity& quantity : quantities) {
            if (const std::string suffix = scale.suffix(quantity.dimension); !isConverted || !suffix.empty())
                cells.push_back(
                    {std::string(quantity.name) + suffix,
                     [quantity, scale](CsvBuilder& csv, std::size_t row) { csv.addFloat(quantity.of(row, scale)); }});
        }
    }
    for (const Column& column : table.columns()) {
        const std::vector<std::string_view> names = split(column.field.csvNames, ',');
        for (std::size_t item = 0; item < names.size() && !column.field.csvNames.empty(); ++item) {
            cells.push_back({std::string(names[item]), [&column, item](CsvBuilder& csv, std::size_t row) {
                                 const double value = column.numbers(row).at(item);
                                 column.field.type == ColumnType::DoubleList ? csv.addDouble(value)
                                                                             : csv.addFloat(value);
                             }});
        }
    }
    return cells;
}

} // namespace

DetectionsCsv::DetectionsCsv(const CsvLayout& layout)
    : units_(layout.units), style_(layout.style), hasGroups_(layout.hasGroups),
      names_(constantColumns.begin(), constantColumns.end())
{
    addColumnsOf(layout.tables);
}

std::size_t DetectionsCsv::addColumnsOf(const Detections& detections)
{
    const std::size_t before = names_.size();
    for (const Table& table : detections.tables) {
        for (const CsvCell& cell : csvCellsOf(table, units_)) {
            if (std::ranges::count(names_, cell.name) == 0)
                names_.push_back(cell.name);
        }
    }
    return names_.size() - before;
}

std::string DetectionsCsv::header() const
{
    return CsvBuilder::header(
        style_, fmt::format("source,frame,time,kind,{}{}", hasGroups_ ? "group," : "", fmt::join(names_, ",")));
}

void DetectionsCsv::addRows(CsvBuilder& csv, const FrameResult& result, const Table& table) const
{
    // If only some files have a pixel size, the others leave the calibrated cells empty.
    const std::vector<CsvCell> cells = csvCellsOf(table, UnitScale::of(result));
    std::vector<std::vector<CsvCell>::const_iterator> ofColumn;
    ofColumn.reserve(names_.size());
    for (const std::string& name : names_)
        ofColumn.push_back(std::ranges::find(cells, name, &CsvCell::name));

    for (std::size_t row = 0; row < table.size(); ++row) {
        csv.text(result.frame.source);
        csv.addDouble(result.frame.index);
        csv.addDouble(result.frame.time);
        csv.text(table.schema().singular);
        if (hasGroups_)
            csv.text(result.measurements.group);
        for (const auto cell : ofColumn)
            cell == cells.end() ? csv.addFloat({}) : cell->write(csv, row);
        csv.endRow();
    }
}

std::string DetectionsCsv::rows(const FrameResult& result) const
{
    CsvBuilder csv(style_);
    for (const Table& table : result.detections.tables)
        addRows(csv, result, table);
    return csv.take();
}

} // namespace ocellus::io
