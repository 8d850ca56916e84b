#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace ocellus::io {

/// The CSV dialect.
enum class CsvStyle {
    Plain,
    Spreadsheet, ///< With a byte order mark, without which Excel garbles names that are not ASCII
    Semicolon,   ///< Like Spreadsheet, with semicolon separators and decimal commas
};
constexpr std::array<std::string_view, 3> csvStyleNames{"plain", "spreadsheet", "semicolon"};

/// Builds the text of a CSV file, cell by cell.
class CsvBuilder {
public:
    explicit CsvBuilder(CsvStyle style) : style_(style) {}

    /// The start of a file, with its header row. `names` is comma-separated.
    static std::string header(CsvStyle style, std::string_view names);

    /// Adds a text cell, escaped so that spreadsheets do not evaluate it as a formula.
    void text(std::string_view text);

    /// Adds a number at float precision, which all detections have. None leaves the cell empty.
    void addFloat(std::optional<double> value);
    /// Adds a number at full precision.
    void addDouble(double value);

    void endRow();

    /// Returns the text built so far, and clears it.
    std::string take();

private:
    void beginCell();
    void addNumber(std::string digits);

    CsvStyle style_;
    std::string text_;
    bool isRowEmpty_ = true;
};

} // namespace ocellus::io
