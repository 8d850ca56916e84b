#include "engine/pipeline/matrix.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ocellus::inline pipeline {
namespace {

constexpr auto npos = std::string_view::npos;

struct Row {
    int line = 0;
    std::vector<std::string> cells;
};

bool isNumber(std::string_view cell)
{
    return parseNumber(cell).has_value();
}

std::vector<std::string> wordsOf(std::string_view text, std::string_view separators)
{
    std::vector<std::string> words;
    for (std::size_t start = text.find_first_not_of(separators); start != npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

/// Splits as a spreadsheet does, and drops the empty cells at both ends.
std::vector<std::string> cellsOf(std::string_view line, char separator)
{
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"')
            quoted = !quoted;
        else if (c == separator && !quoted)
            cells.emplace_back();
        else
            cells.back() += c;
    }
    for (std::string& cell : cells)
        cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    cells.erase(cells.begin(), std::ranges::find_if_not(cells, &std::string::empty));
    return cells;
}

/// A comma is a decimal mark wherever something else already separates the cells.
std::vector<std::string> cellsOf(std::string_view line)
{
    for (const char separator : {';', '\t', '|'}) {
        if (trimmed(line).find(separator) != npos && line.find(",\t") == npos)
            return cellsOf(line, separator);
    }
    std::vector<std::string> words = wordsOf(line, " \t\"");
    const auto isCompleteNumber = [](const std::string& word) {
        return !word.starts_with(',') && !word.ends_with(',') && isNumber(word);
    };
    if (line.find(',') == npos || (words.size() > 1 && std::ranges::all_of(words, isCompleteNumber)))
        return words;
    return cellsOf(line, ',');
}

/// Whether semicolons separate rows, as in "1 2; 3 4", rather than cells, as in "1;2;3".
bool semicolonsEndRows(std::string_view line)
{
    return line.find(';') != npos && std::ranges::any_of(split(line, ';'), [](std::string_view part) {
               const std::vector<std::string> words = wordsOf(part, " \t,");
               return !isNumber(part) && words.size() > 1 && std::ranges::all_of(words, isNumber);
           });
}

std::vector<Row> tableRows(std::string_view text)
{
    std::vector<Row> rows;
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (!semicolonsEndRows(line)) {
            rows.push_back({number, cellsOf(line)});
            continue;
        }
        for (const std::string_view part : split(line, ';'))
            rows.push_back({number, wordsOf(part, " \t,")});
    }
    return rows;
}

/// Rows as Python, NumPy, MATLAB and C write them. Inside nested brackets a row may run over several lines.
std::vector<Row> bracketedRows(std::string_view text, std::size_t open)
{
    int line = 1 + static_cast<int>(std::ranges::count(text.substr(0, open), '\n'));
    std::vector<Row> rows;
    std::string pending;
    int depth = 0;
    for (const char c : text.substr(open)) {
        const bool opens = c == '[' || c == '{';
        const bool closes = c == ']' || c == '}';
        if (opens || closes || c == ';' || (c == '\n' && depth <= 1)) {
            rows.push_back({line, wordsOf(pending, " \t\n,")});
            pending.clear();
        } else if (depth > 0) {
            pending += c;
        }
        depth += int{opens} - int{closes};
        line += int{c == '\n'};
    }
    if (depth != 0)
        throw Error(ErrorKind::Usage, "line {}: the brackets are unbalanced", rows.back().line);
    return rows;
}

/// Finds the first bracket that opens a list of numbers, skipping those in "Blur [px]" or "k[3][3] =".
std::size_t findList(std::string_view text)
{
    for (std::size_t open = text.find_first_of("[{"); open != npos; open = text.find_first_of("[{", open + 1)) {
        const std::size_t first = text.find_first_not_of("[{ \t\n", open);
        const bool followsName = open > 0 && std::string_view(" \t\n=(").find(text[open - 1]) == npos;
        if (first != npos && !followsName &&
            isNumber(text.substr(first, text.find_first_of(" \t\n,;]}", first) - first)))
            return open;
    }
    return npos;
}

std::string withoutComments(std::string_view text)
{
    std::string result;
    for (const std::string_view line : split(text, '\n')) {
        // "#N/A" and the like are spreadsheet errors, not comments, and must be reported.
        const std::string_view content = trimmed(line);
        const bool isComment = content.starts_with('%') || content.starts_with("//") || content.starts_with("# ");
        result.append(isComment ? "" : line.substr(0, line.find(" # "))).append("\n");
    }
    return result;
}

/// A title, header or footnote is mostly words. A row with a typo is mostly numbers, so it is not a caption.
bool isCaption(const Row& row)
{
    const auto meantAsNumber = [](const std::string& cell) {
        const std::string word = toLower(cell);
        const bool startsAsNumber = word.find_first_of("0123456789") == word.find_first_not_of("+-.") &&
                                    word.find_first_of(" x") == npos && !word.empty();
        return isNumber(word) || startsAsNumber || word == "nan" || word.ends_with("inf") || word.ends_with('!');
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(row.cells, meantAsNumber)) < row.cells.size();
}

void appendRow(Matrix& matrix, const Row& row, bool hasDecimalPoints)
{
    for (const std::string& cell : row.cells) {
        const std::optional<double> value = parseNumber(cell);
        if (cell.empty())
            throw Error(ErrorKind::Usage, "line {}: a cell is empty; write 0 for no weight", row.line);
        if (!value)
            throw Error(ErrorKind::Usage, "line {}: \"{:.40}\" is not a number", row.line, cell);
        if (hasDecimalPoints && hasAmbiguousComma(cell))
            throw Error(ErrorKind::Usage, "line {}: \"{}\" could mean two numbers; write it with no comma", row.line,
                        cell);
        matrix.values.push_back(*value);
    }
    if (std::ssize(row.cells) != matrix.columns) {
        throw Error(ErrorKind::Usage, "line {}: this row has {} numbers, but the first has {}", row.line,
                    row.cells.size(), matrix.columns);
    }
    ++matrix.rows;
}

} // namespace

void checkMatrix(const Matrix& matrix)
{
    if (matrix.values.empty() || matrix.values.size() != static_cast<std::size_t>(matrix.rows) * matrix.columns)
        throw Error(ErrorKind::Usage, "the weights must be rows of numbers, all of one length");
    if (std::max(matrix.rows, matrix.columns) > Matrix::maxSide) {
        throw Error(ErrorKind::Usage, "there are {}×{} weights, and the limit is {} on a side", matrix.columns,
                    matrix.rows, Matrix::maxSide);
    }
    const auto fits = [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); };
    if (!std::ranges::all_of(matrix.values, fits))
        throw Error(ErrorKind::Usage, "a weight is not a finite number that a float can hold");
}

Matrix parseMatrix(std::string_view text)
{
    const std::string plain = withoutComments(replaced(replaced(text, "\u00A0", " "), "\u202F", " "));
    const std::size_t list = findList(plain);
    std::vector<Row> rows = list == npos ? tableRows(plain) : bracketedRows(plain, list);
    std::erase_if(rows, [](const Row& row) { return row.cells.empty(); });

    const auto first = std::ranges::find_if_not(rows, isCaption);
    if (first == rows.end())
        throw Error(ErrorKind::Usage, "line {}: there are no rows of numbers", rows.empty() ? 1 : rows.front().line);
    const auto last = std::find_if_not(rows.rbegin(), rows.rend(), isCaption).base();

    const bool hasDecimalPoints = std::any_of(first, last, [](const Row& row) {
        return std::ranges::any_of(
            row.cells, [](const std::string& cell) { return cell.find('.') != npos && cell.find(',') == npos; });
    });
    Matrix matrix{.columns = static_cast<int>(first->cells.size())};
    std::for_each(first, last, [&](const Row& row) { appendRow(matrix, row, hasDecimalPoints); });
    checkMatrix(matrix);
    return matrix;
}

std::string formatMatrix(const Matrix& matrix)
{
    std::string text = "[";
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
        if (i > 0)
            text += i % matrix.columns == 0 ? "; " : " ";
        text += fmt::format("{}", matrix.values[i]);
    }
    return text + "]";
}

} // namespace ocellus::inline pipeline
