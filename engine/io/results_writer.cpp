#include "engine/io/results_writer.h"

#include "engine/core/text.h"
#include "engine/io/json_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace ocellus {
namespace {

constexpr std::array<std::string_view, 13> csvFields{"x",  "y",  "radius", "rho",   "theta",    "x1",   "y1",
                                                     "x2", "y2", "size",   "angle", "response", "score"};

constexpr std::string_view objectColumns = ",scale,inliers,x3,y3,x4,y4,h11,h12,h13,h21,h22,h23,h31,h32,h33";

template <typename Finding>
std::optional<float> fieldOf(const Finding& finding, std::string_view name)
{
    constexpr auto& fields = Schema<Finding>::fields;
    if (const auto field = std::ranges::find(fields, name, &Field<Finding>::name); field != fields.end())
        return finding.*field->member;
    if constexpr (std::is_same_v<Finding, Object>) {
        if (name.size() == 2)
            return finding.corners.at(name[1] - '1').*(name[0] == 'x' ? &Point::x : &Point::y);
    }
    return std::nullopt;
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
        if constexpr (std::is_same_v<Finding, Object>) {
            const auto& [a, b, c, d] = list[i].corners;
            fmt::format_to(out, R"(, "homography": [{}], "corners": [[{}, {}], [{}, {}], [{}, {}], [{}, {}]])",
                           fmt::join(list[i].homography, ", "), a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
        }
        text += '}';
    }
    text += ']';
}

class JsonWriter : public Writer {
public:
    JsonWriter(const std::string& path, const Provenance& provenance)
        : Writer(path), devices_(provenance.devices), runs_(devices_.size())
    {
        file().append(
            fmt::format("{{\"format\": \"ocellus-results\", \"version\": 1,\n \"pipeline\": {},\n \"frames\": [",
                        provenance.pipelineJson));
    }

    void write(const FrameResult& result) override
    {
        const Frame& frame = result.frame;
        std::string text = fmt::format(R"({}  {{"source": {}, "index": {}, "time": {}, "width": {}, "height": {})",
                                       std::exchange(separator_, ",\n"), jsonString(frame.source), frame.index,
                                       frame.time, frame.image.shape().width, frame.image.shape().height);
        result.findings.forEachList([&](const auto& list) { appendJsonList(text, list, result.findings.descriptors); });
        file().append(text + "}");

        std::vector<FrameRange>& runs = runs_.at(result.device);
        if (runs.empty() || runs.back().end != frame.index)
            runs.push_back({frame.index, frame.index});
        ++runs.back().end;
    }

private:
    /// Only at the end is it known which devices had a part.
    void finish() override
    {
        std::vector<std::string> entries;
        for (std::size_t i = 0; i < devices_.size(); ++i) {
            std::string ranges;
            for (const auto [begin, end] : runs_[i])
                ranges += fmt::format("{}[{}, {}]", ranges.empty() ? "" : ", ", begin, end);
            const auto& [name, index, platform, driver] = devices_[i];
            if (!ranges.empty() || devices_.size() == 1)
                entries.push_back(
                    fmt::format(R"({{"name": {}, "index": {}, "platform": {}, "driver": {}, "ran": [{}]}})",
                                jsonString(name), index, jsonString(platform), jsonString(driver), ranges));
        }
        file().append(fmt::format("],\n \"devices\": [{}]}}\n", fmt::join(entries, ",\n  ")));
    }

    std::vector<Provenance::Device> devices_;
    std::vector<std::vector<FrameRange>> runs_; ///< Of each device

    std::string_view separator_ = "\n";
};

class CsvWriter : public Writer {
public:
    CsvWriter(const std::string& path, CsvColumns columns) : Writer(path), columns_(columns)
    {
        file().append(csvHeader(columns));
    }
    void write(const FrameResult& result) override { file().append(csvRows(result, columns_)); }

private:
    CsvColumns columns_;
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
    return std::make_unique<CsvWriter>(path, provenance.columns);
}

std::string csvText(std::string_view text)
{
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0;
    const std::string safe = (looksLikeFormula ? "'" : "") + std::string(text);
    return safe.find_first_of(",;\"\t\r\n") == std::string::npos ? safe : '"' + replaced(safe, "\"", "\"\"") + '"';
}

std::string csvHeader(CsvColumns columns)
{
    return "source,frame,time,kind," + joined(csvFields, ",") +
           std::string(columns == CsvColumns::WithObjects ? objectColumns : "") + "\n";
}

std::string csvRows(const FrameResult& result, CsvColumns columns)
{
    const std::string start =
        fmt::format("{},{},{},", csvText(result.frame.source), result.frame.index, result.frame.time);
    std::string text;
    result.findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        for (const Finding& finding : list) {
            text.append(start).append(Schema<Finding>::one);
            for (const std::string_view name : csvFields) {
                text += ',';
                if (const std::optional<float> value = fieldOf(finding, name))
                    fmt::format_to(std::back_inserter(text), "{}", *value);
            }
            if constexpr (std::is_same_v<Finding, Object>) {
                const auto& [a, b, c, d] = finding.corners;
                text += fmt::format(",{},{},{},{},{},{},{}", finding.scale, finding.inliers, c.x, c.y, d.x, d.y,
                                    fmt::join(finding.homography, ","));
            } else if (columns == CsvColumns::WithObjects) {
                text.append(std::ranges::count(objectColumns, ','), ',');
            }
            text += '\n';
        }
    });
    return text;
}

} // namespace ocellus
