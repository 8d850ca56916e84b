#include "engine/shards/split_run.h"

#include "engine/core/text.h"
#include "engine/run/batch_plan.h"
#include "engine/shards/sharding.h"

#include <filesystem>

namespace ocellus {
namespace {

namespace fs = std::filesystem;

void checkOutputsCanBeShared(const Outputs& outputs)
{
    if (outputs.ofFrames().empty())
        throw Error(Fault::Usage, "A run in shards needs an output, such as --results.");
    if (!outputs.report.empty() || !outputs.trace.empty())
        throw Error(Fault::Usage, "A report or a trace is of one whole run, so a run in shards cannot make it.");
}

/// The pictures that each shard writes.
std::vector<std::vector<std::string>> picturesOf(const Batch& whole, int shards)
{
    std::vector<std::vector<std::string>> pictures(shards);
    const PlannedFiles planned = planAndCheck(whole);
    for (const std::vector<PlannedFile>* files : {&planned.pixels, &planned.annotated, &planned.overlay}) {
        for (const PlannedFile& file : *files)
            pictures[shardWriting(file, whole.frames, shards)].push_back(file.path);
    }
    return pictures;
}

std::string describe(const Appearance& look)
{
    std::string text =
        fmt::format("{} {} {} {} {} {}", static_cast<int>(look.contrast), look.range.black, look.range.white,
                    static_cast<int>(look.colours), look.hasScaleBar, look.hasTimeStamp);
    for (const LayerStyle& layer : look.layers)
        text += fmt::format(" {} {} {}", layer.colour, layer.width, layer.isShown);
    return text;
}

/// Of all that the shards' own files depend on.
std::string digestOfWork(const Batch& whole, const PartLabel& label)
{
    const Outputs& outputs = whole.outputs;
    std::string text = fmt::format("{}\n{}\n{}\n{}\n", label.run, outputs.pixels, outputs.annotated, outputs.overlay);
    if (!outputs.annotated.empty() || !outputs.overlay.empty())
        text += describe(whole.appearance);
    for (const std::string& path : whole.inputs->files())
        text += fmt::format("\n{} {}", path, stampOf(path));
    return digestOf(text);
}

std::string folderOf(const Batch& whole, const PartLabel& label)
{
    const std::vector<std::string> tables = whole.outputs.tables().ofFrames();
    fs::path first = tables.empty() ? whole.outputs.ofFrames().front() : tables.front();
    const auto isPattern = [](const fs::path& path) { return path.string().find('{') != std::string::npos; };
    while (isPattern(first.parent_path()))
        first = first.parent_path();
    const std::string stem = isPattern(first) ? "run" : first.stem().string();
    return fs::absolute(first).replace_filename(fmt::format("{}-{:.8}.parts", stem, digestOfWork(whole, label)));
}

} // namespace

SplitRun::SplitRun(Batch whole, int shards) : whole_(std::move(whole)), label_(labelOf(whole_, shards))
{
    checkOutputsCanBeShared(whole_.outputs);
    pictures_ = picturesOf(whole_, shards);
    folder_ = folderOf(whole_, label_);
    shard(0); // Throws for a picture that needs tracks.
}

std::string SplitRun::partPath(const std::string& folder, int shard)
{
    return fs::path(folder) / fmt::format("part-{}.json", shard);
}

std::vector<int> SplitRun::missing() const
{
    std::vector<int> indices;
    for (int index = 0; index < shardCount(); ++index) {
        std::error_code absent;
        const fs::file_time_type finished = fs::last_write_time(partPath(folder_, index), absent);
        const auto isNotItsOwn = [&](const std::string& path) {
            return fs::last_write_time(path, absent) > finished || absent;
        };
        if (absent || std::ranges::any_of(pictures_[index], isNotItsOwn))
            indices.push_back(index);
    }
    return indices;
}

Batch SplitRun::shard(int index) const
{
    PartLabel label = label_;
    label.shard.index = index;
    return shardOf(whole_, std::move(label), partPath(folder_, index));
}

Merge SplitRun::merging() const
{
    Merge request{.tables = whole_.outputs.tables(), .csvStyle = whole_.csvStyle};
    for (int index = 0; index < shardCount(); ++index)
        request.parts.push_back(partPath(folder_, index));
    return request;
}

void SplitRun::makeFolder() const
{
    std::error_code error;
    fs::create_directory(folder_, error);
    if (error)
        throw Error(Fault::File, "Cannot write \"{}\": {}", folder_, error.message());

    // The merge may be hours away, so a table that it could not write is reported now.
    for (const std::string& path : whole_.outputs.tables().ofFrames()) {
        if (path.find('{') == std::string::npos)
            const StagedFile canBeWritten(path);
    }
}

std::optional<Merged> SplitRun::finishOn(const Fleet& fleet, const BatchObserver& observer,
                                         const std::stop_token& stop) const
{
    makeFolder();
    BatchObserver ofShard = observer;
    for (const int index : missing()) {
        const Batch batch = shard(index);
        ofShard.onHeadway = [&](const Headway& headway) {
            if (observer.onHeadway && headway.unit == Headway::Unit::Frames)
                observer.onHeadway(
                    {headway.unit, batch.frames.begin - whole_.frames.begin + headway.done, whole_.frames.size()});
        };
        if (!runBatch(fleet, batch, ofShard, stop))
            return std::nullopt;
        ofShard.onEstimate = nullptr;
        ofShard.onBuildLog = nullptr;
    }
    const std::optional<Merged> merged = merge(merging(), stop);
    std::error_code ignored;
    if (merged)
        fs::remove_all(folder_, ignored);
    return merged;
}

int shardsToResume(FrameRange frames)
{
    constexpr int leastFrames = 25;
    constexpr int mostShards = 100;
    return std::clamp(frames.size() / leastFrames, 1, mostShards);
}

} // namespace ocellus
