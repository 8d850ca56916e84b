#include "engine/document/shard_file.h"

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

void readRest(const Json& json, Circle& circle, FrameResult& result)
{
    constexpr float farthest = 2 * maxSide;
    if (circle.radius <= 0 || std::max({std::abs(circle.x), std::abs(circle.y), circle.radius}) > farthest)
        throw Error(ErrorKind::File, "a circle has an invalid radius or position");
    CircleAttributes& attributes = result.measurements.circles.emplace_back();
    attributes.isManual = countIn(json, "manual") > 0;
    if (json.contains("brightness"))
        attributes.brightness = floatOf(json["brightness"], "brightness");
}

void readRest(const Json& json, Keypoint& /*keypoint*/, FrameResult& result)
{
    Descriptors& descriptors = result.detections.descriptors;
    if (result.detections.keypoints->size() == 1 && json.contains("descriptor"))
        descriptors.length = json["descriptor"].size();
    if (descriptors.length == 0)
        return;
    for (const Json& value : listOf(memberOf(json, "descriptor"), "descriptor", descriptors.length))
        descriptors.values.push_back(floatOf(value, "descriptor"));
}

void readRest(const Json& json, ObjectMatch& object, FrameResult& /*result*/)
{
    std::ranges::transform(listOf(memberOf(json, "homography"), "homography", object.homography.size()),
                           object.homography.begin(),
                           [](const Json& value) { return numberOf(value, "homography", anyDouble); });
    std::ranges::transform(
        listOf(memberOf(json, "corners"), "corners", object.corners.size()), object.corners.begin(),
        [](const Json& corner) {
            return Point{floatOf(listOf(corner, "corner", 2).front(), "x"), floatOf(corner.back(), "y")};
        });
}

template <typename Detection>
void readList(const Json& frame, FrameResult& result)
{
    constexpr std::string_view key = Schema<Detection>::plural;
    if (!frame.contains(std::string(key)))
        return;
    std::vector<Detection>& list = (result.detections.*Schema<Detection>::list).emplace();
    for (const Json& json : listOf(memberOf(frame, key), key)) {
        Detection& detection = list.emplace_back();
        for (const auto& [name, member] : Schema<Detection>::fields)
            std::invoke(member, detection) = floatOf(memberOf(json, name), name);
        if constexpr (requires { readRest(json, detection, result); })
            readRest(json, detection, result);
    }
}

PlanePosition planeOf(const Json& json)
{
    return {countIn(json, "channel"), countIn(json, "slice"), countIn(json, "time"),
            JsonReader(json, "plane").flag("hyperstack", false)};
}

Orientation orientationOf(const Json& json)
{
    const JsonReader fields(json, "orientation");
    return {fields.flag("transposed", false), fields.flag("mirrored-x", false), fields.flag("mirrored-y", false)};
}

FrameResult resultOf(const Json& json)
{
    const Shape shape = checkedShape(countIn(json, "width"), countIn(json, "height"), 1);
    FrameResult result{.frame = {Image::withoutPixels({shape}), textOf(memberOf(json, "source")),
                                 countIn(json, "index"), numberOf(memberOf(json, "time"), "time", anyDouble)}};
    if (json.contains("plane"))
        result.frame.plane = planeOf(json["plane"]);
    readList<Circle>(json, result);
    readList<Line>(json, result);
    readList<Segment>(json, result);
    readList<Keypoint>(json, result);
    readList<ObjectMatch>(json, result);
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
    int last = -1;
    const Json json = parseJsonStreaming(path_, "frames", [&](const Json& each) {
        const Frame frame = resultOf(each).frame;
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
    measurementSettings_ = measurementSettingsOf(JsonReader(json, resultsFormatName).child("measuring"),
                                                 std::filesystem::path(path_).parent_path());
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
        if (each.contains("rate"))
            metadata.rate = numberOf(each["rate"], "rate", anyPositive);
        if (each.contains("orientation"))
            metadata.tiffOrientation = orientationOf(each["orientation"]);
        if (each.contains("micrometres")) {
            const Json& size = listOf(each["micrometres"], "micrometres", 2);
            metadata.pixelSize = {numberOf(size.front(), "micrometres", anyPositive),
                                  numberOf(size.back(), "micrometres", anyPositive)};
        }
    }
}

void ShardFile::restoreMetadata(FrameResult& result) const
{
    Frame& frame = result.frame;
    if (frame.index < label_.frames().begin || frame.index >= label_.frames().end)
        throw Error(ErrorKind::File, "it changed while it was read");
    const FrameMetadata& metadata = valueAtFrame(metadata_, frame.index, "origins");
    frame.origin = {metadata.sequence, frame.index - metadata.sequenceStart, frame.index - metadata.fileStart};
    frame.rate = metadata.rate;
    frame.pixelSize = metadata.pixelSize;
    frame.tiffOrientation = metadata.tiffOrientation;
    result.device = valueAtFrame(deviceOfFrame_, frame.index, "devices");
    result.measurements.unit = measurementSettings_.outputUnit();
}

void ShardFile::forEachFrame(const std::function<void(FrameResult&)>& take) const
{
    bool isTaking = false; // Errors thrown by `take` are not blamed on this file.
    try {
        parseJsonStreaming(path_, "frames", [&](const Json& each) {
            FrameResult result = resultOf(each);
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
