#include "engine/shards/sharding.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/batch/batch_plan.h"
#include "engine/document/workspace_file.h"
#include "engine/ops/operation.h"
#include "engine/sandbox/kernel_text.h"

namespace ocellus::shards {
namespace {

std::string sampleOf(const std::string& path)
{
    constexpr std::uint64_t sampleBytes = 4096;
    try {
        const platform::InputFile file(path);
        std::string sample(std::min(sampleBytes, file.size()), '\0');
        file.read((file.size() - sample.size()) / 2, std::as_writable_bytes(std::span(sample)));
        return fmt::format("{} {}", file.size(), digestOf(sample));
    } catch (const Error&) {
        return "unreadable"; // The error is reported when its frame is read.
    }
}

/// A file that a setting refers to is identified by its content, including its includes, not by its path. Label
/// images may be many files, so their name stands for them.
std::string describe(const Pipeline& pipeline)
{
    std::string text;
    for (const Step& step : pipeline) {
        if (!step.enabled)
            continue;
        text.append("\n").append(step.operation->name);
        for (const Setting& setting : step.allSettings()) {
            const Value& value = step.settings.valueOf(setting);
            const auto* file = setting.holdsLabels ? nullptr : std::get_if<FileName>(&value);
            const auto content = [&] {
                return digestOf(
                    setting.kind == Setting::Kind::KernelFile
                        ? sandbox::KernelSource({file->path, sandbox::readKernelText(file->path)}, step.settings).text()
                        : platform::InputFile(file->path).all(SIZE_MAX));
            };
            text += fmt::format(" {}={}", setting.name,
                                file ? platform::whileReading(file->path, content) : formatValue(value));
        }
    }
    return text;
}

std::string describe(analysis::MeasurementSettings measurementSettings)
{
    for (analysis::Correction& correction : measurementSettings.corrections)
        correction.file.path = fileNameOf(correction.file.path);
    for (Calibration& calibration : measurementSettings.calibrations)
        calibration.source.path = fileNameOf(calibration.source.path);
    for (analysis::GroupMember& member : measurementSettings.groups)
        member.path = fileNameOf(member.path);
    return document::formatMeasurementSettings(measurementSettings, "here");
}

std::string describe(const io::Inputs& inputs)
{
    std::string text;
    for (const auto& [path, planes] : inputs.given())
        text += fmt::format("\n{} {} {} {}", planes.series.value_or(-1), planes.channel.value_or(-1),
                            planes.time.value_or(-1), planes.axes);
    for (const std::string& path : inputs.files())
        text += fmt::format("\n{} {}", fileNameOf(path), sampleOf(path));
    return text;
}

void checkNeedsNoTracks(const batch::Batch& shard)
{
    const std::vector<std::string> names = shard.outputs.framePaths();
    const auto tracked = std::ranges::find_if(names, [&](const std::string& name) {
        return name != shard.outputs.pixels && name != shard.outputs.regionStatistics;
    });
    if (ops::stepIndexOf("track", shard.pipeline) && tracked != names.end())
        throw Error(ErrorKind::Usage,
                    "\"{}\" would have no tracks, since they are made only when the shards' .json results are merged.",
                    *tracked);
}

/// Each shard plans the whole run, since it cannot see what the others write. A name without a pattern is assumed to be
/// unique to this shard.
void checkShardsShareNoFile(batch::Batch whole, int shards)
{
    for (const auto path : batch::Outputs::allFramePaths) {
        if (std::string& name = whole.outputs.*path; !name.empty() && !io::isNamePattern(name))
            whole.otherOutputs.push_back(std::exchange(name, {}));
    }
    for (const io::PlannedFile& file : batch::planAndCheck(whole).all())
        shardWriting(file, whole.frames, shards);
}

batch::Batch makeShard(batch::Batch whole, ShardInfo label, std::string partPath)
{
    whole.frames = label.frames();
    whole.part = std::move(label);
    whole.partPath = std::move(partPath);
    checkNeedsNoTracks(whole);
    return whole;
}

} // namespace

ShardInfo partLabelOf(const batch::Batch& whole, int shards)
{
    if (ops::outputKindOf(whole.pipeline) != ops::OutputKind::Frames)
        throw Error(ErrorKind::Usage, "A volume needs all its slices together, so its run cannot be cut into shards.");
    const io::Inputs& inputs = *whole.inputs;
    const std::string run =
        fmt::format("{} {}:{}/{}{}\n{}{}", version(), whole.frames.begin, whole.frames.end, shards,
                    describe(whole.pipeline), describe(whole.measurementSettings), describe(inputs));
    return {{0, shards}, digestOf(run), whole.frames, inputs.isCalibrated(), inputs.statedRate().has_value()};
}

int shardWriting(const io::PlannedFile& file, FrameRange whole, int shards)
{
    // The inverse of Shard::of: the last shard that starts at or before the frame.
    const auto shardHolding = [&](std::int64_t frame) {
        return static_cast<int>(((frame - whole.begin + 1) * shards - 1) / whole.size());
    };
    const int first = shardHolding(file.frames.begin);
    if (first != shardHolding(file.frames.end - 1))
        throw Error(ErrorKind::Usage,
                    "\"{}\" cannot hold the frames of several shards, since each would replace the file. Put {{index}} "
                    "in its name, for one file per frame.",
                    file.path);
    return first;
}

batch::Batch shardOf(batch::Batch whole, Shard shard)
{
    ShardInfo label = partLabelOf(whole, shard.count);
    label.shard = shard;
    std::string partPath = platform::extensionOf(whole.outputs.results) == ".json" ? whole.outputs.results : "";
    if (io::isNamePattern(partPath))
        throw Error(ErrorKind::Usage,
                    "A shard's results are one file, so \"{}\" cannot hold {{name}} or {{index}}. merge can.",
                    partPath);
    checkShardsShareNoFile(whole, shard.count);
    if (!partPath.empty())
        whole.outputs.results.clear();
    return makeShard(std::move(whole), std::move(label), std::move(partPath));
}

batch::Batch shardOf(batch::Batch whole, Shard shard, std::string partPath)
{
    ShardInfo label = partLabelOf(whole, shard.count);
    label.shard = shard;
    whole.outputs = whole.outputs.withoutTables();
    checkShardsShareNoFile(whole, shard.count);
    return makeShard(std::move(whole), std::move(label), std::move(partPath));
}

batch::Batch shardOf(batch::Batch whole, ShardInfo label, std::string partPath)
{
    whole.outputs = whole.outputs.withoutTables();
    return makeShard(std::move(whole), std::move(label), std::move(partPath));
}

} // namespace ocellus::shards
