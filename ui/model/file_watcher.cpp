#include "ui/model/file_watcher.h"

#include "engine/platform/file_version.h"
#include "ui/model/qt_support.h"

#include <QElapsedTimer>

#include <algorithm>

namespace ocellus::model {

FileWatcher::FileWatcher()
{
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &FileWatcher::poll);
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
        std::ranges::transform(paths, versions.begin(), platform::fileVersionOf);

        // Poll large or slow folders less often, to keep the disk mostly idle.
        constexpr qint64 minPauseMs = 400;
        constexpr qint64 pausePerWork = 20;
        const std::chrono::milliseconds pause(std::max(minPauseMs, pausePerWork * stopwatch.elapsed()));
        postTo(this, [this, paths, versions, pause] {
            timer_.start(pause);
            for (std::size_t i = 0; i < paths.size(); ++i)
                Q_EMIT polled(paths[i], versions[i]);
        });
    });
}

} // namespace ocellus::model
