#include "engine/document/shard_file.h"

#include "engine/base/paths.h"
#include "engine/data/results_format.h"
#include "engine/document/measurement_json.h"

namespace ocellus::document {
namespace {

constexpr Range anyDouble{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};
constexpr Range anyPositive{std::numeric_limits<double>::min(), anyDouble.max};

// JsonReader is not used here: it converts each number through text, and there may be a billion.

const Json& memberOf(const Json& object, std::string_view key)
{
    const auto found = object.find(std::string(key));
    if (found == object.end())
        throw Error(ErrorKind::File, "\"{}\" is missing", key);
    return *found;
}

const Json& listOf(const Json& json, std::string_view name, std::optional<std::size_t> length = {})
{
    if (!json.is_array() || json.size() != length.value_or(json.size()))
        throw Error(ErrorKind::File, "\"{}\" must be a list{}", name, length ? fmt::format(" of {}", *length) : "");
    return json;
}

double numberOf(const Json& json, std::string_view name, Range range)
{
    if (!json.is_number() || json.get<double>() < range.min || json.get<double>() > range.max)
        throw Error(ErrorKind::File, "\"{}\" cannot be {:.40}", name, dump(json, -1));
    return json.get<double>();
}

float floatOf(const Json& json, std::string_view name)
{
    return static_cast<float>(numberOf(json, name, anyFloat));
}

int countOf(const Json& json, std::string_view name)
{
    return static_cast<int>(numberOf(json, name, {0, INT32_MAX}));
}

int countIn(const Json& object, std::string_view key)
{
    return countOf(memberOf(object, key), key);
}

FrameRange rangeOf(const Json& json, std::string_view name)
{
    return {countOf(listOf(json, name, 2).front(), name), countOf(json.back(), name)};
}

template <typename Number>
std::vector<Number> numberListOf(const Json& json, const Field& field)
{
    std::vector<Number> numbers;
    const Range range = std::is_same_v<Number, float> ? anyFloat : anyDouble;
    for (const Json& item : listOf(json, field.name)) {
        for (const Json& number : field.role == Role::Vertices ? listOf(item, field.name, 2) : item)
            numbers.push_back(static_cast<Number>(numberOf(number, field.name, range)));
    }
    const std::size_t length = field.csvNames.empty() ? numbers.size() : split(field.csvNames, ',').size();
    if (numbers.size() != length || numbers.empty())
        throw Error(ErrorKind::File, "\"{}\" has the wrong length", field.name);
    return numbers;
}

void readCell(const Json& json, const Field& field, Table& table, std::size_t row)
{
    switch (field.type) {
    case ColumnType::Float:
        table.edit(field)[row] = floatOf(json, field.name);
        return;
    case ColumnType::Integer:
        table.edit<std::int32_t>(field)[row] = countOf(json, field.name);
        return;
    case ColumnType::FloatList:
        table.edit<std::vector<float>>(field)[row] = numberListOf<float>(json, field);
        return;
    case ColumnType::DoubleList:
        table.edit<std::vector<double>>(field)[row] = numberListOf<double>(json, field);
        return;
    case ColumnType::Mask:
        return; // Masks are not among the rows.
    }
}

Mask maskOf(const Json& json)
{
    constexpr std::size_t header = 5;
    if (listOf(json, "masks").size() <= header || (json.size() - header) % 2 != 0)
        throw Error(ErrorKind::File, "a mask has the wrong length");
    const auto [width, height] = checkedShape(countOf(json[0], "masks"), countOf(json[1], "masks"), 1).size();
    std::vector<Chord> chords;
    for (std::size_t i = header; i < json.size(); i += 2) {
        const auto start = static_cast<int>(numberOf(json[i], "masks", {0, 1.0 * width * height - 1}));
        const auto length = static_cast<int>(numberOf(json[i + 1], "masks", {1, 1.0 * (width - start % width)}));
        chords.push_back({start % width, start % width + length, start / width});
    }
    constexpr Range anyOffset{-1.0 * maxSide, maxSide};
    return Mask::of({width, height}, std::move(chords),
                    {numberOf(json[2], "masks", {1.0 / maxSide, maxSide}), numberOf(json[3], "masks", anyOffset),
                     numberOf(json[4], "masks", anyOffset)});
}

/// Reads the masks, and returns the intensity columns that it added.
std::vector<Field> readParticles(const Json& frame, Table& table)
{
    std::ranges::transform(listOf(memberOf(frame, "masks"), "masks", table.size()),
                           table.edit<Mask>(fields::mask).begin(), maskOf);
    std::vector<Field> intensities;
    const auto channels = static_cast<int>(numberOf(memberOf(frame, "channels"), "channels", {1, maxChannels}));
    for (int channel = 0; channel < channels; ++channel) {
        for (const Field& field : fields::intensities(channel, channels))
            table.edit(intensities.emplace_back(field));
    }
    return intensities;
}

void checkShape(const Table& table, std::size_t row)
{
    const auto isValid = [&](Role role) { return std::abs(table.number(role, row).value_or(0)) <= 2 * maxSide; };
    const auto isSize = [&](Role role) { return isValid(role) && table.number(role, row).value_or(1) > 0; };
    if (!isValid(Role::X) || !isValid(Role::Y) ||
        !std::ranges::all_of(std::array{Role::Radius, Role::SemiAxis, Role::Size}, isSize))
        throw Error(ErrorKind::File, "a {} has an invalid size or position", table.schema().singular);
}

Table readTable(const Json& frame, const Schema& schema)
{
    const Json& rows = listOf(memberOf(frame, schema.name), schema.name);
    Table table(schema, rows.size());
    const bool isParticles = schema.shape == ShapeKind::Particle;
    const std::vector<Field> intensities = isParticles ? readParticles(frame, table) : std::vector{fields::brightness};
    for (std::size_t row = 0; row < table.size(); ++row) {
        const Json& json = rows[row];
        const auto readIfPresent = [&](const Field& field) {
            const bool isPresent = json.contains(std::string(field.name));
            if (isPresent)
                readCell(memberOf(json, field.name), field, table, row);
            return isPresent;
        };
        for (const Field& field : schema.fields) {
            if ((field.isOptional && row == 0) || (field.role == Role::Averaged && json.value("manual", Json()) == 1))
                readIfPresent(field);
            else if (field.isExported() && table.find(field.name))
                readCell(memberOf(json, field.name), field, table, row);
        }
        readIfPresent(fields::step);
        if (!schema.hasArea())
            continue;
        for (const Field& field : intensities) {
            table.edit(field);
            readIfPresent(field);
        }
        for (int channel = 0; !isParticles && readIfPresent(fields::channelMean(channel));)
            ++channel;
        readCell(memberOf(json, fields::manual.name), fields::manual, table, row);

        checkShape(table, row);
    }
    return table;
}

PlanePosition planeOf(const Json& json)
{
    return {JsonReader(json, "plane").count("channel"), countIn(json, "slice"), countIn(json, "time"),
            JsonReader(json, "plane").flag("hyperstack", false)};
}

Orientation orientationOf(const Json& json)
{
    const JsonReader fields(json, "orientation");
    return {fields.flag("transposed", false), fields.flag("mirrored-x", false), fields.flag("mirrored-y", false)};
}

FrameMotion motionOf(const Json& json)
{
    FrameMotion motion{.isPlaced = JsonReader(json, "motion").flag("placed", false)};
    std::ranges::transform(listOf(memberOf(json, "matrix"), "matrix", motion.matrix.size()), motion.matrix.begin(),
                           [](const Json& number) { return numberOf(number, "matrix", anyDouble); });
    return motion;
}

AutomaticValue automaticValueOf(const Json& json)
{
    const Json& value = memberOf(json, "value");
    return {interned(textOf(memberOf(json, "setting"))), value.is_string() ? 0 : floatOf(value, "value"),
            countIn(json, "step") - 1, value.is_string() ? interned(textOf(value)) : ""};
}

/// Its tables are in the order of `schemas`.
FrameResult resultOf(const Json& json, std::span<const Schema* const> schemas)
{
    const Shape shape = checkedShape(countIn(json, "width"), countIn(json, "height"), 1);
    FrameResult result{.frame = {Image::withoutPixels({shape}), textOf(memberOf(json, "source")),
                                 countIn(json, "index"), numberOf(memberOf(json, "time"), "time", anyDouble)}};
    if (json.contains("plane"))
        result.frame.plane = planeOf(json["plane"]);
    if (json.contains("motion"))
        result.motion = motionOf(json["motion"]);
    if (json.contains("automatic")) {
        for (const Json& each : listOf(json["automatic"], "automatic"))
            result.detections.automatic.push_back(automaticValueOf(each));
    }
    for (const Schema* schema : schemas) {
        if (json.contains(std::string(schema->name)))
            result.detections.tables.push_back(readTable(json, *schema));
    }
    return result;
}

ShardInfo shardInfoOf(const Json& json)
{
    const JsonReader fields(json, "shard");
    ShardInfo label{Shard::parse(fmt::format("{}/{}", countIn(json, "index"), countIn(json, "count"))),
                    fields.text("run"), rangeOf(memberOf(json, "of"), "of"), fields.flag("calibrated", false),
                    fields.flag("timed", false)};
    if (label.whole.size() <= 0)
        throw Error(ErrorKind::File, "its run has no frames");
    return label;
}

template <typename Value>
const Value& valueAtFrame(const std::map<int, Value>& byFirstFrame, int index, std::string_view name)
{
    const auto after = byFirstFrame.upper_bound(index);
    if (after == byFirstFrame.begin())
        throw Error(ErrorKind::File, "frame {} is not among its \"{}\"", index, name);
    return std::prev(after)->second;
}

/// Wraps the current exception. Shard files are never hand-written, so any problem is a file error, not a usage error.
Error failureToRead(const std::string& path)
{
    return {ErrorKind::File, "Cannot read \"{}\": {}", path, currentError().what()};
}

std::optional<PixelSize> pixelSizeIn(const Json& origin)
{
    if (!origin.contains("micrometres"))
        return std::nullopt;
    const Json& size = listOf(origin["micrometres"], "micrometres", 2);
    return PixelSize{numberOf(size.front(), "micrometres", anyPositive),
                     numberOf(size.back(), "micrometres", anyPositive)};
}

} // namespace

ShardFile::ShardFile(Catalogue catalogue, std::string path) : path_(std::move(path))
{
    try {
        scan(catalogue);
    } catch (...) {
        throw failureToRead(path_);
    }
}

void ShardFile::scan(Catalogue catalogue)
{
    for (const OperationInfo* operation : catalogue) {
        if (operation->schema)
            schemas_.push_back(operation->schema);
    }
    int last = -1;
    const Json json = parseJsonStreaming(path_, "frames", [&](const Json& each) {
        const Frame frame = resultOf(each, schemas_).frame;
        if (std::exchange(last, frame.index) >= frame.index)
            throw Error(ErrorKind::File, "frame {} is out of order", frame.index);
        if (sources_.empty() || sources_.rbegin()->second != frame.source)
            sources_[frame.index] = frame.source;
        ++frameCount_;
    });
    if (!json.is_object() || json.value("format", Json()) != resultsFormatName)
        throw Error(ErrorKind::File, "it is not an Ocellus results file");
    checkVersion(json, "file of results", resultsFormatName, resultsFormatVersion);
    if (!json.contains("shard"))
        throw Error(ErrorKind::File, "it is not a shard result, since it was not made with --shard");
    listOf(memberOf(json, "frames"), "frames");
    label_ = shardInfoOf(json["shard"]);
    if (frameCount_ > 0 && (sources_.begin()->first < label_.frames().begin || last >= label_.frames().end))
        throw Error(ErrorKind::File, "it has frames of another shard");

    pipeline_ = stepsFromJson(catalogue, listOf(memberOf(memberOf(json, "pipeline"), "steps"), "steps"), path_);
    schemas_.clear();
    for (const Table& table : tablesOf(pipeline_).tables)
        schemas_.push_back(&table.schema());
    measurementSettings_ =
        measurementSettingsOf(JsonReader(json, resultsFormatName).child("measuring"), folderOf(path_));
    for (const Json& each : listOf(memberOf(json, "devices"), "devices")) {
        const JsonReader device(each, "device");
        for (const Json& ran : device.list("ran"))
            deviceOfFrame_[rangeOf(ran, "ran").begin] = static_cast<int>(devices_.size());
        devices_.push_back(
            {device.text("name"), countIn(each, "index"), device.text("platform"), device.text("driver")});
    }
    for (const Json& each : listOf(memberOf(json["shard"], "origins"), "origins")) {
        FrameMetadata& metadata = metadata_[countIn(each, "from")];
        metadata = {textOf(memberOf(each, "sequence")), countIn(each, "sequence-start"), countIn(each, "file-start")};
        if (each.contains("slices"))
            metadata.slices = std::max(countIn(each, "slices"), 1);
        if (each.contains("rate"))
            metadata.rate = numberOf(each["rate"], "rate", anyPositive);
        if (each.contains("orientation"))
            metadata.tiffOrientation = orientationOf(each["orientation"]);
        metadata.pixelSize = pixelSizeIn(each);
    }
}

void ShardFile::restoreMetadata(FrameResult& result) const
{
    Frame& frame = result.frame;
    if (frame.index < label_.frames().begin || frame.index >= label_.frames().end)
        throw Error(ErrorKind::File, "it changed while it was read");
    const FrameMetadata& metadata = valueAtFrame(metadata_, frame.index, "origins");
    frame.origin = {metadata.sequence, frame.index - metadata.sequenceStart, frame.index - metadata.fileStart};
    frame.origin.slices = metadata.slices;
    frame.rate = metadata.rate;
    frame.pixelSize = metadata.pixelSize;
    frame.tiffOrientation = metadata.tiffOrientation;
    if (result.detections.tables.size() != schemas_.size())
        throw Error(ErrorKind::File, "frame {} does not match its pipeline", frame.index);
    result.device = valueAtFrame(deviceOfFrame_, frame.index, "devices");
    result.measurements.unit = measurementSettings_.outputUnit();
}

void ShardFile::forEachFrame(const std::function<void(FrameResult&)>& take) const
{
    bool isTaking = false; // Errors thrown by `take` are not blamed on this file.
    try {
        parseJsonStreaming(path_, "frames", [&](const Json& each) {
            FrameResult result = resultOf(each, schemas_);
            restoreMetadata(result);
            isTaking = true;
            take(result);
            isTaking = false;
        });
    } catch (...) {
        if (isTaking)
            throw;
        throw failureToRead(path_);
    }
}

} // namespace ocellus::document
