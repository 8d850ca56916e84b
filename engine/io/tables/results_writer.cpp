#include "engine/io/tables/results_writer.h"

#include "engine/analysis/quantities.h"
#include "engine/data/mosaic.h"
#include "engine/data/results_format.h"
#include "engine/io/byte_reader.h"
#include "engine/io/tables/json_text.h"

#include <fmt/ranges.h>

#include <utility>

namespace ocellus::io {
namespace {

/// A list as JSON. Vertices are nested in pairs.
std::string jsonListOf(const Column& column, std::size_t row)
{
    if (column.field.type == ColumnType::DoubleList)
        return fmt::format("[{}]", fmt::join(column.numbers(row), ", "));
    const std::vector<float>& numbers = std::get<std::vector<std::vector<float>>>(column.values)[row];
    if (column.field.role != Role::Vertices)
        return fmt::format("[{}]", fmt::join(numbers, ","));
    std::vector<std::string> points;
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2)
        points.push_back(fmt::format("[{}, {}]", numbers[i], numbers[i + 1]));
    return fmt::format("[{}]", fmt::join(points, ", "));
}

/// Each row has its numbers in pixels, then those in the frame's unit, then its lists.
void appendJsonTable(std::string& text, const Table& table, const UnitScale& frameScale)
{
    const std::vector<analysis::Quantity> quantities = analysis::quantitiesOf(table);
    text += fmt::format(",\n   \"{}\": [", table.schema().name);
    for (std::size_t row = 0; row < table.size(); ++row) {
        std::string members;
        const auto out = std::back_inserter(members);
        const auto add = [&](const analysis::Quantity& quantity, const UnitScale& scale) {
            if (const std::optional<double> value = quantity.of(row, scale))
                fmt::format_to(out, ", \"{}{}\": {}", quantity.name, scale.suffix(quantity.dimension),
                               static_cast<float>(*value));
        };
        for (const analysis::Quantity& quantity : quantities)
            add(quantity, {});
        for (const analysis::Quantity& quantity : quantities) {
            if (!frameScale.suffix(quantity.dimension).empty())
                add(quantity, frameScale);
        }
        for (const Column& column : table.columns()) {
            if (column.field.isList() && column.field.isExported())
                fmt::format_to(out, ", \"{}\": {}", column.field.name, jsonListOf(column, row));
        }
        text.append(row == 0 ? "\n    {" : ",\n    {").append(members, 2).append("}");
    }
    text += ']';
}

std::string jsonOfMosaic(const MosaicLayout& layout)
{
    std::vector<std::string> tiles;
    tiles.reserve(layout.tiles.size());
    for (const auto& [source, corner] : layout.tiles) {
        const std::string place =
            corner ? fmt::format(R"("x": {:.3f}, "y": {:.3f})", (*corner)[0], (*corner)[1]) : R"("x": null, "y": null)";
        tiles.push_back(
            fmt::format(R"({{{}, "placed": {}, "source": {}}})", place, corner.has_value(), jsonString(source)));
    }
    std::vector<std::string> links;
    links.reserve(layout.links.size());
    for (const auto& [first, second, correlation, isUsed] : layout.links)
        links.push_back(fmt::format(R"({{"tiles": [{}, {}], "correlation": {:.3f}, "used": {}}})", first, second,
                                    correlation, isUsed));
    return fmt::format(",\n   \"tiles\": [\n    {}],\n   \"links\": [\n    {}]", fmt::join(tiles, ",\n    "),
                       fmt::join(links, ",\n    "));
}

/// What the steps chose for this frame, as members of its object.
std::string jsonOfChoices(const FrameResult& result)
{
    std::vector<std::string> values;
    for (const auto& [setting, value, step, option] : result.detections.automatic) {
        if (std::isfinite(value))
            values.push_back(
                fmt::format(R"({{"step": {}, "setting": {}, "value": {}}})", step + 1, jsonString(setting),
                            option.empty() ? fmt::to_string(static_cast<float>(value)) : jsonString(option)));
    }
    std::string text = values.empty() ? "" : fmt::format(",\n   \"automatic\": [{}]", fmt::join(values, ", "));
    if (result.motion)
        text += fmt::format(",\n   \"motion\": {{\"matrix\": [{}], \"placed\": {}}}",
                            fmt::join(result.motion->matrix, ", "), result.motion->isPlaced);
    if (result.frame.mosaic)
        text += jsonOfMosaic(result.frame.mosaic->layout);
    return text;
}

/// For a shard: each particle's grid size and mapping, followed by the start and length of each of its runs.
std::string jsonOfMasks(const FrameResult& result)
{
    const Table* particles = result.detections.find(ShapeKind::Particle);
    if (!particles)
        return {};
    std::vector<std::string> masks;
    for (const Mask& mask : particles->masks()) {
        const auto [scale, x, y] = mask.mapping();
        std::string& text = masks.emplace_back(
            fmt::format("[{}, {}, {}, {}, {}", mask.gridSize().width, mask.gridSize().height, scale, x, y));
        for (const Run run : mask.runs())
            fmt::format_to(std::back_inserter(text), ",{},{}", run.start, run.length);
        text += ']';
    }
    return fmt::format(R"(, "channels": {}, "masks": [{}])", result.frame.image.shape().channels,
                       fmt::join(masks, ",\n    "));
}

class JsonWriter : public Writer {
public:
    JsonWriter(const std::string& path, const Provenance& provenance)
        : Writer(path), devices_(provenance.devices), runs_(devices_.size())
    {
        file().append(fmt::format(
            "{{\"format\": \"{}\", \"version\": {},\n \"pipeline\": {},{}\n \"frames\": [", resultsFormatName,
            resultsFormatVersion, provenance.pipelineJson,
            provenance.measurementJson.empty() ? "" : "\n \"measuring\": " + provenance.measurementJson + ","));
    }

    void write(const FrameResult& result) override
    {
        const Frame& frame = result.frame;
        std::string text = fmt::format(R"({}  {{"source": {}, "index": {}, "time": {}, "width": {}, "height": {})",
                                       std::exchange(separator_, ",\n"), jsonString(frame.source), frame.index,
                                       frame.time, frame.image.shape().width, frame.image.shape().height);
        if (const UnitScale scale = UnitScale::of(result); scale.isCalibrated())
            text += fmt::format(R"(, "pixel-size": {{"x": {}, "y": {}, "unit": "{}"}})", scale.x, scale.y,
                                symbolOf(scale.unit));
        if (!result.measurements.group.empty())
            text += fmt::format(R"(, "group": {})", jsonString(result.measurements.group));
        text += moreFrameMembers(result) + jsonOfChoices(result);
        for (const Table& table : result.detections.tables)
            appendJsonTable(text, table, UnitScale::of(result));
        file().append(text + "}");

        std::vector<FrameRange>& runs = runs_.at(result.device);
        if (runs.empty() || runs.back().end != frame.index)
            runs.push_back({frame.index, frame.index});
        ++runs.back().end;
    }

protected:
    /// Extra members of the top-level object, each preceded by a comma.
    virtual std::string moreMembers() const { return {}; }

    /// Extra members of a frame's object, each preceded by a comma.
    virtual std::string moreFrameMembers(const FrameResult& /*result*/) const { return {}; }

private:
    /// Devices are written last, since only then is it known which took part.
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
        file().append(fmt::format("],\n \"devices\": [{}]{}}}\n", fmt::join(entries, ",\n  "), moreMembers()));
    }

    std::vector<DeviceRecord> devices_;
    std::vector<std::vector<FrameRange>> runs_; ///< The frames that each device ran

    std::string_view separator_ = "\n";
};

class ShardWriter : public JsonWriter {
public:
    ShardWriter(const std::string& path, const Provenance& provenance, ShardInfo label)
        : JsonWriter(path, provenance), label_(std::move(label))
    {
    }

    /// An origin is recorded only when it differs from the previous one.
    void write(const FrameResult& result) override
    {
        JsonWriter::write(result);
        const Frame& frame = result.frame;
        std::string origin =
            fmt::format(R"("sequence": {}, "sequence-start": {}, "file-start": {})", jsonString(frame.origin.sequence),
                        frame.sequenceStart(), frame.index - frame.origin.page);
        if (frame.origin.slices > 1)
            origin += fmt::format(R"(, "slices": {})", frame.origin.slices);
        if (frame.rate)
            origin += fmt::format(R"(, "rate": {})", *frame.rate);
        if (frame.pixelSize)
            origin += fmt::format(R"(, "micrometres": [{}, {}])", frame.pixelSize->x, frame.pixelSize->y);
        if (const Orientation& orientation = frame.tiffOrientation; orientation != Orientation{})
            origin += fmt::format(R"(, "orientation": {{"transposed": {}, "mirrored-x": {}, "mirrored-y": {}}})",
                                  orientation.transposed, orientation.mirroredX, orientation.mirroredY);
        if (origin != latest_)
            origins_.push_back(fmt::format(R"({{"from": {}, {}}})", frame.index, origin));
        latest_ = std::move(origin);
    }

private:
    std::string moreFrameMembers(const FrameResult& result) const override
    {
        const Frame& frame = result.frame;
        if (!frame.plane)
            return jsonOfMasks(result);
        return jsonOfMasks(result) +
               fmt::format(R"(, "plane": {{{}"slice": {}, "time": {}, "hyperstack": {}}})",
                           frame.plane->channel ? fmt::format(R"("channel": {}, )", *frame.plane->channel) : "",
                           frame.plane->slice, frame.plane->time, frame.plane->isInHyperstack);
    }

    std::string moreMembers() const override
    {
        return fmt::format(R"(,
 "shard": {{"index": {}, "count": {}, "run": "{}", "of": [{}, {}], "calibrated": {}, "timed": {},
  "origins": [{}]}})",
                           label_.shard.index, label_.shard.count, label_.run, label_.whole.begin, label_.whole.end,
                           label_.isCalibrated, label_.isTimed, fmt::join(origins_, ",\n   "));
    }

    ShardInfo label_;
    std::vector<std::string> origins_;
    std::string latest_;
};

class CsvWriter : public Writer {
public:
    CsvWriter(const std::string& path, const CsvLayout& layout)
        : Writer(path), csv_(layout), separator_(layout.style == CsvStyle::Semicolon ? ';' : ',')
    {
        file().append(csv_.header());
    }
    void write(const FrameResult& result) override
    {
        if (const std::size_t added = csv_.addColumnsOf(result.detections); added > 0)
            widen(added);
        file().append(csv_.rows(result));
    }

private:
    /// Rewrites the file with the new header, and with empty cells at the end of each row.
    void widen(std::size_t added)
    {
        const std::unique_ptr<platform::StagedFile> narrow = restart();
        const platform::InputFile written(narrow->stagingPath());
        std::string line = csv_.header();
        ByteReader reader(written);
        reader.skipPast('\n');
        for (bool isQuoted = false; reader.peek();) {
            const auto next = static_cast<char>(reader.next());
            isQuoted ^= next == '"';
            if (next == '\n' && !isQuoted)
                file().append(std::exchange(line, {}).append(added, separator_));
            line += next;
        }
        file().append(line);
    }

    DetectionsCsv csv_;
    char separator_;
};

} // namespace

ResultsFormat resultsFormatOf(const std::string& path)
{
    const std::string extension = platform::extensionOf(path);
    if (extension != ".json" && extension != ".csv")
        throw Error(ErrorKind::Usage, "\"{}\" must end in .json or .csv", path);
    return extension == ".json" ? ResultsFormat::Json : ResultsFormat::Csv;
}

std::unique_ptr<Writer> openResultsWriter(const std::string& path, const Provenance& provenance,
                                          const CsvLayout& layout)
{
    if (resultsFormatOf(path) == ResultsFormat::Json)
        return std::make_unique<JsonWriter>(path, provenance);
    return std::make_unique<CsvWriter>(path, layout);
}

std::unique_ptr<Writer> openShardWriter(const std::string& path, const Provenance& provenance, const ShardInfo& label)
{
    return std::make_unique<ShardWriter>(path, provenance, label);
}

} // namespace ocellus::io
