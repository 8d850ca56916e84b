#include "engine/io/results_writer.h"

#include "engine/core/text.h"
#include "engine/io/json_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace ocellus {
namespace {

constexpr std::array<std::string_view, 13> csvFields{"x",  "y",  "radius", "rho",   "theta",    "x1",   "y1",
                                                     "x2", "y2", "size",   "angle", "response", "score"};

/// A spreadsheet would run text that starts as a formula does.
std::string csvText(std::string_view text)
{
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0;
    const std::string safe = (looksLikeFormula ? "'" : "") + std::string(text);
    return safe.find_first_of(",;\"\t\r\n") == std::string::npos ? safe : '"' + replaced(safe, "\"", "\"\"") + '"';
}

template <typename Finding>
void appendJsonList(std::string& text, const std::vector<Finding>& list, const Descriptors& descriptors)
{
    const auto out = std::back_inserter(text);
    fmt::format_to(out, ",\n   \"{}\": [", Schema<Finding>::many);
    for (std::size_t i = 0; i < list.size(); ++i) {
        std::string_view separator = i == 0 ? "\n    {" : ",\n    {";
        for (const auto& [name, member] : Schema<Finding>::fields)
            fmt::format_to(out, "{}\"{}\": {}", std::exchange(separator, ", "), name, list[i].*member);
        if (std::is_same_v<Finding, Keypoint> && descriptors.length > 0) {
            const auto values = std::span(descriptors.values).subspan(i * descriptors.length, descriptors.length);
            fmt::format_to(out, ", \"descriptor\": [{}]", fmt::join(values, ","));
        }
        text += '}';
    }
    text += ']';
}

class JsonWriter : public Writer {
public:
    JsonWriter(const std::string& path, const Provenance& provenance) : Writer(path)
    {
        file().append(
            fmt::format("{{\"format\": \"ocellus-results\", \"version\": 1,\n \"devices\": [{{\"name\": {}}}],\n"
                        " \"pipeline\": {},\n \"frames\": [",
                        jsonString(provenance.device), provenance.pipelineJson));
    }

    void write(const FrameResult& result) override
    {
        const Frame& frame = result.frame;
        std::string text = fmt::format(R"({}  {{"source": {}, "index": {}, "time": {}, "width": {}, "height": {})",
                                       std::exchange(separator_, ",\n"), jsonString(frame.source), frame.index,
                                       frame.time, frame.image.shape().width, frame.image.shape().height);
        result.findings.forEachList([&](const auto& list) { appendJsonList(text, list, result.findings.descriptors); });
        file().append(text + "}");
    }

private:
    void finish() override { file().append("]}\n"); }

    std::string_view separator_ = "\n";
};

class CsvWriter : public Writer {
public:
    explicit CsvWriter(const std::string& path) : Writer(path) { file().append(csvHeader()); }
    void write(const FrameResult& result) override { file().append(csvRows(result)); }
};

} // namespace

ResultsFormat resultsFormatOf(const std::string& path)
{
    const std::string ending = extensionOf(path);
    if (ending != ".json" && ending != ".csv")
        throw Error(Fault::Usage, "\"{}\" must end in .json or .csv", path);
    return ending == ".json" ? ResultsFormat::Json : ResultsFormat::Csv;
}

std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance)
{
    if (resultsFormatOf(path) == ResultsFormat::Json)
        return std::make_unique<JsonWriter>(path, provenance);
    return std::make_unique<CsvWriter>(path);
}

std::string csvHeader()
{
    return "source,frame,time,kind," + joined(csvFields, ",") + "\n";
}

std::string csvRows(const FrameResult& result)
{
    const std::string start =
        fmt::format("{},{},{},", csvText(result.frame.source), result.frame.index, result.frame.time);
    std::string text;
    result.findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        constexpr auto& fields = Schema<Finding>::fields;
        for (const Finding& finding : list) {
            text.append(start).append(Schema<Finding>::one);
            for (const std::string_view name : csvFields) {
                text += ',';
                if (const auto field = std::ranges::find(fields, name, &Field<Finding>::name); field != fields.end())
                    fmt::format_to(std::back_inserter(text), "{}", finding.*field->member);
            }
            text += '\n';
        }
    });
    return text;
}

} // namespace ocellus
