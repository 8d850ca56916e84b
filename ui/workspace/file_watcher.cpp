#include "ui/workspace/file_watcher.h"

#include "engine/core/file_version.h"
#include "ui/workspace/qt_support.h"

#include <QElapsedTimer>

#include <algorithm>

namespace ocellus {

FileWatcher::FileWatcher()
{
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &FileWatcher::poll);
}

void FileWatcher::watch(std::vector<std::string> paths)
{
    paths_ = std::move(paths);
    if (!isRunning_)
        poll();
}

void FileWatcher::poll()
{
    isRunning_ = !paths_.empty();
    if (!isRunning_)
        return;
    worker_.post([this, paths = paths_] {
        QElapsedTimer stopwatch;
        stopwatch.start();
        std::vector<std::string> versions(paths.size());
        std::ranges::transform(paths, versions.begin(), fileVersionOf);

        // A large or slow folder is polled less often, so that it keeps the disk busy for only a small share of the
        // time.
        constexpr qint64 minPauseMs = 400;
        constexpr qint64 pausePerWork = 20;
        const std::chrono::milliseconds pause(std::max(minPauseMs, pausePerWork * stopwatch.elapsed()));
        postTo(this, [this, paths, versions, pause] {
            pause_.start(pause);
            for (std::size_t i = 0; i < paths.size(); ++i)
                Q_EMIT polled(paths[i], versions[i]);
        });
    });
}

} // namespace ocellus
