#include "ui/model/source_list.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/diagnostics/samples/samples.h"
#include "engine/platform/file_version.h"
#include "ui/model/qt_support.h"

#include <QDir>
#include <QFileInfo>

#include <map>

namespace ocellus::model {
namespace {

std::string framesVersionOf(const io::Inputs& frames)
{
    std::string all;
    for (const std::string& file : frames.files())
        all += fmt::format("{} {}\n", file, platform::fileVersionOf(file));
    return digestOf(all);
}

/// A file opens on its first series, and a stack of several time points on the first, unless others were chosen.
void openFrames(Source& source)
{
    const auto& [path, given] = source.entry.input;
    samples::cacheIfSample(path);
    source.diskVersion = platform::fileVersionOf(path);
    source.isMissing = !QFileInfo::exists(toQt(path));

    // One unreadable image must not prevent the rest of its folder from opening.
    const io::OpenErrorPolicy onOpenError =
        QFileInfo(toQt(path)).isDir() ? io::OpenErrorPolicy::Defer : io::OpenErrorPolicy::Throw;
    const auto open = [&] { return std::make_shared<io::Inputs>(std::array{source.input()}, onOpenError); };
    source.frames = open();
    const io::Inputs::Source& first = source.frames->sources().front();
    if (first.seriesInFile > 1)
        source.planes.series = given.series.value_or(0);
    if (first.series.all.slices > 1 && first.series.all.times > 1)
        source.planes.time = given.time.value_or(0);
    if (source.planes != given)
        source.frames = open();

    const std::string version = framesVersionOf(*source.frames);
    const bool changedMeanwhile = platform::fileVersionOf(path) != source.diskVersion;
    source.framesVersion = changedMeanwhile ? "" : version;
}

} // namespace

SourceList::SourceList()
{
    connect(&watcher_, &FileWatcher::polled, this, &SourceList::reloadIfChanged);
}

std::vector<SourceEntry> SourceList::entries() const
{
    std::vector<SourceEntry> entries(sources_.size());
    std::ranges::transform(sources_, entries.begin(), &Source::entry);
    return entries;
}

int SourceList::rowOf(int id) const
{
    const auto found = std::ranges::find(sources_, id, &Source::id);
    return found == sources_.end() ? -1 : static_cast<int>(found - sources_.begin());
}

void SourceList::assign(std::span<const SourceEntry> entries)
{
    std::map<int, Source> previous;
    for (Source& source : std::exchange(sources_, {}))
        previous.emplace(source.id(), std::move(source));
    for (const SourceEntry& entry : entries) {
        Source& source = sources_.emplace_back(std::move(previous[entry.id]));
        if (source.entry == entry)
            continue;
        const bool isSameFile = source.entry.input.path == entry.input.path;
        source = {entry, QFileInfo(QDir::cleanPath(toQt(entry.input.path))).fileName(), entry.input.planes,
                  isSameFile ? source.frames : nullptr};
        if (const std::optional<std::string> camera = cameraIdOf(entry.input.path))
            source.name = toQt(*camera);
        else
            startOpening(source, OpenReason::Added);
    }
    std::vector<std::string> paths(entries.size());
    std::ranges::transform(entries, paths.begin(), [](const SourceEntry& entry) { return entry.input.path; });
    watcher_.watch(std::move(paths));

    // Close on a worker, since closing a video joins its decoder's threads.
    openers_.post([closed = std::move(previous)] {});
}

void SourceList::setCameraFrames(int id, std::shared_ptr<io::Inputs> frames)
{
    if (const int row = rowOf(id); row >= 0 && !std::exchange(sources_[row].frames, std::move(frames)))
        Q_EMIT opened(id);
}

void SourceList::startOpening(const Source& source, OpenReason reason)
{
    openers_.post([this, reason, ready = Source{source.entry, source.name, source.entry.input.planes}]() mutable {
        if (closing_)
            return;
        try {
            openFrames(ready);
        } catch (...) {
            ready.problem = currentError().what();
        }
        postTo(this, [this, ready, reason] { finishOpening(ready, reason); });
    });
}

void SourceList::finishOpening(Source ready, OpenReason reason)
{
    // The entry may have changed while it was opening. If so, this result is stale.
    const int id = ready.id();
    const int row = rowOf(id);
    if (row < 0 || sources_[row].entry != ready.entry)
        return;

    // Do not recompute just because an unrelated file, such as an exported table, changed in the folder.
    Source& source = sources_[row];
    const bool isSame =
        reason == OpenReason::Changed && !ready.framesVersion.empty() && ready.framesVersion == source.framesVersion;
    if (isSame)
        source.diskVersion = ready.diskVersion;
    else
        std::swap(source, ready);
    openers_.post([closed = std::move(ready)] {});
    if (isSame)
        return;
    if (reason == OpenReason::Changed)
        Q_EMIT reloaded(id);
    Q_EMIT opened(id);
}

void SourceList::reloadIfChanged(const std::string& path, const std::string& version)
{
    for (Source& source : sources_) {
        if (source.entry.input.path == path && source.diskVersion && source.diskVersion != version) {
            source.diskVersion.reset();
            startOpening(source, OpenReason::Changed);
        }
    }
}

} // namespace ocellus::model
