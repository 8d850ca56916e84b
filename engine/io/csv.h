#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace ocellus {

enum class CsvStyle {
    Plain,
    Spreadsheet, ///< With a byte order mark, without which Excel garbles names that are not ASCII
    Semicolon,   ///< That, with semicolons between cells and decimal commas
};
constexpr std::array<std::string_view, 3> csvStyleNames{"plain", "spreadsheet", "semicolon"};

/// Builds the text of a CSV file, cell by cell.
class CsvBuilder {
public:
    explicit CsvBuilder(CsvStyle style) : style_(style) {}

    /// The start of a file. The names are parted by commas.
    static std::string header(CsvStyle style, std::string_view names);

    /// In a cell that no spreadsheet takes for a formula.
    void text(std::string_view text);

    /// To the precision of a float, which is that of all findings. None leaves the cell empty.
    void measure(std::optional<double> value);
    void exact(double value);

    void endRow();

    /// All since the last call.
    std::string take();

private:
    void beginCell();
    void addNumber(std::string digits);

    CsvStyle style_;
    std::string text_;
    bool isRowEmpty_ = true;
};

} // namespace ocellus
