#include "engine/io/tables/csv.h"

#include "engine/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace ocellus::io {

std::string CsvBuilder::header(CsvStyle style, std::string_view names)
{
    return (style == CsvStyle::Plain ? "" : "\uFEFF") + replaced(names, ",", style == CsvStyle::Semicolon ? ";" : ",") +
           '\n';
}

void CsvBuilder::text(std::string_view text)
{
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0;
    const std::string safe = (looksLikeFormula ? "'" : "") + std::string(text);
    beginCell();
    text_ += safe.find_first_of(",;\"\t\r\n") == std::string::npos ? safe : '"' + replaced(safe, "\"", "\"\"") + '"';
}

void CsvBuilder::addFloat(std::optional<double> value)
{
    addNumber(value ? fmt::to_string(static_cast<float>(*value)) : "");
}

void CsvBuilder::addDouble(double value)
{
    addNumber(fmt::to_string(value));
}

void CsvBuilder::endRow()
{
    text_ += '\n';
    isRowEmpty_ = true;
}

std::string CsvBuilder::take()
{
    return std::exchange(text_, {});
}

void CsvBuilder::beginCell()
{
    if (!std::exchange(isRowEmpty_, false))
        text_ += style_ == CsvStyle::Semicolon ? ';' : ',';
}

void CsvBuilder::addNumber(std::string digits)
{
    if (style_ == CsvStyle::Semicolon)
        std::ranges::replace(digits, '.', ',');
    beginCell();
    text_ += digits;
}

} // namespace ocellus::io
