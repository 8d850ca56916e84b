#include "engine/io/csv.h"

#include "engine/core/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace ocellus {

std::string CsvText::header(CsvStyle style, std::string_view names)
{
    return (style == CsvStyle::Plain ? "" : "\uFEFF") + replaced(names, ",", style == CsvStyle::Semicolon ? ";" : ",") +
           '\n';
}

void CsvText::text(std::string_view text)
{
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0;
    const std::string safe = (looksLikeFormula ? "'" : "") + std::string(text);
    beginCell();
    text_ += safe.find_first_of(",;\"\t\r\n") == std::string::npos ? safe : '"' + replaced(safe, "\"", "\"\"") + '"';
}

void CsvText::measure(std::optional<double> value)
{
    addNumber(value ? fmt::to_string(static_cast<float>(*value)) : "");
}

void CsvText::exact(double value)
{
    addNumber(fmt::to_string(value));
}

void CsvText::endRow()
{
    text_ += '\n';
    isRowEmpty_ = true;
}

std::string CsvText::take()
{
    return std::exchange(text_, {});
}

void CsvText::beginCell()
{
    if (!std::exchange(isRowEmpty_, false))
        text_ += style_ == CsvStyle::Semicolon ? ';' : ',';
}

void CsvText::addNumber(std::string digits)
{
    if (style_ == CsvStyle::Semicolon)
        std::ranges::replace(digits, '.', ',');
    beginCell();
    text_ += digits;
}

} // namespace ocellus
