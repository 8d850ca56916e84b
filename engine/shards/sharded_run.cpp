#include "engine/shards/sharded_run.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/batch/batch_plan.h"
#include "engine/platform/file_system.h"
#include "engine/shards/sharding.h"

#include <filesystem>

namespace ocellus::shards {
namespace {

namespace fs = std::filesystem;

void checkOutputsCanBeShared(const batch::Outputs& outputs)
{
    if (outputs.framePaths().empty())
        throw Error(ErrorKind::Usage, "A run in shards needs an output, such as --results.");
    if (!outputs.report.empty() || !outputs.trace.empty())
        throw Error(ErrorKind::Usage, "A report or a trace is of one whole run, so a run in shards cannot make it.");
}

/// The paths of the images that each shard writes.
std::vector<std::vector<std::string>> imagesOf(const batch::Batch& whole, int shards)
{
    std::vector<std::vector<std::string>> images(shards);
    const batch::PlannedFiles planned = batch::planAndCheck(whole);
    for (const std::vector<io::PlannedFile>* files : {&planned.pixels, &planned.annotated, &planned.overlay}) {
        for (const io::PlannedFile& file : *files)
            images[shardWriting(file, whole.frames, shards)].push_back(file.path);
    }
    return images;
}

std::string describe(const Appearance& appearance)
{
    std::string text = fmt::format("{} {} {} {} {} {}", static_cast<int>(appearance.contrast), appearance.range.black,
                                   appearance.range.white, static_cast<int>(appearance.colours), appearance.hasScaleBar,
                                   appearance.hasTimeStamp);
    for (const auto& [channel, style] : appearance.channels)
        text += fmt::format(
            " {} {} {} {} {}", channel, style.colour.value_or(~0U), style.range.value_or(DisplayRange{0, 0}).black,
            style.range.value_or(DisplayRange{0, 0}).white, style.isShown ? 1 + int{*style.isShown} : 0);
    for (const auto& [name, layer] : appearance.layers)
        text += fmt::format(" {} {} {} {}", name, layer.colour, layer.width, layer.isShown);
    return text;
}

/// A hash of everything that the shards' output files depend on.
std::string digestOfWork(const batch::Batch& whole, const ShardInfo& label)
{
    const batch::Outputs& outputs = whole.outputs;
    std::string text = fmt::format("{}\n{}\n{}\n{}\n", label.run, outputs.pixels, outputs.annotated, outputs.overlay);
    if (!outputs.annotated.empty() || !outputs.overlay.empty())
        text += describe(whole.appearance);
    for (const std::string& path : whole.inputs->files())
        text += fmt::format("\n{} {}", path, platform::fileStampOf(path));
    return digestOf(text);
}

std::string partsFolderOf(const batch::Batch& whole, const ShardInfo& label)
{
    const std::vector<std::string> tables = whole.outputs.tables().framePaths();
    std::string first = tables.empty() ? whole.outputs.framePaths().front() : tables.front();
    const auto isPattern = [](const std::string& path) { return path.find('{') != std::string::npos; };
    while (isPattern(folderOf(first)))
        first = folderOf(first);
    const std::string stem = isPattern(first) ? "run" : platform::stemOf(first);
    return joinPath(folderOf(absolutePath(first)), fmt::format("{}-{:.8}.parts", stem, digestOfWork(whole, label)));
}

} // namespace

ShardedRun::ShardedRun(batch::Batch whole, int shards) : whole_(std::move(whole)), label_(partLabelOf(whole_, shards))
{
    checkOutputsCanBeShared(whole_.outputs);
    images_ = imagesOf(whole_, shards);
    folder_ = partsFolderOf(whole_, label_);
    shard(0); // Throws if an output image would need tracks.
}

std::string ShardedRun::partPath(const std::string& folder, int shard)
{
    return joinPath(folder, fmt::format("part-{}.json", shard));
}

std::vector<int> ShardedRun::missing() const
{
    std::vector<int> indices;
    for (int index = 0; index < shardCount(); ++index) {
        const auto finished = platform::modificationTimeOf(partPath(folder_, index));
        const auto isMissingOrNewer = [&](const std::string& path) {
            const auto modified = platform::modificationTimeOf(path);
            return !modified || modified > finished;
        };
        if (!finished || std::ranges::any_of(images_[index], isMissingOrNewer))
            indices.push_back(index);
    }
    return indices;
}

batch::Batch ShardedRun::shard(int index) const
{
    ShardInfo label = label_;
    label.shard.index = index;
    return shardOf(whole_, std::move(label), partPath(folder_, index));
}

MergeRequest ShardedRun::mergeRequest() const
{
    MergeRequest request{.tables = whole_.outputs.tables(), .csvStyle = whole_.csvStyle};
    for (int index = 0; index < shardCount(); ++index)
        request.parts.push_back(partPath(folder_, index));
    return request;
}

void ShardedRun::makeFolder() const
{
    std::error_code error;
    fs::create_directory(folder_, error);
    if (error)
        throw Error(ErrorKind::File, "Cannot write \"{}\": {}", folder_, error.message());

    // The merge may be hours away, so a table that it could not write is reported now.
    for (const std::string& path : whole_.outputs.tables().framePaths()) {
        if (path.find('{') == std::string::npos)
            const platform::StagedFile canBeWritten(path);
    }
}

std::optional<MergeResult> ShardedRun::finishOn(const runtime::MultiDeviceExecutor& executor,
                                                const batch::BatchObserver& observer, const std::stop_token& stop) const
{
    makeFolder();
    batch::BatchObserver ofShard = observer;
    for (const int index : missing()) {
        const batch::Batch batch = shard(index);
        ofShard.onProgress = [&](const runtime::Progress& progress) {
            if (observer.onProgress && progress.unit == runtime::Progress::Unit::Frames)
                observer.onProgress(
                    {progress.unit, batch.frames.begin - whole_.frames.begin + progress.done, whole_.frames.size()});
        };
        if (!batch::runBatch(executor, batch, ofShard, stop))
            return std::nullopt;
        ofShard.onEstimate = nullptr;
        ofShard.onBuildLog = nullptr;
    }
    const std::optional<MergeResult> merged = merge(mergeRequest(), stop);
    std::error_code ignored;
    if (merged)
        fs::remove_all(folder_, ignored);
    return merged;
}

int shardCountForResume(FrameRange frames)
{
    constexpr int minFrames = 25;
    constexpr int maxShards = 100;
    return std::clamp(frames.size() / minFrames, 1, maxShards);
}

} // namespace ocellus::shards
