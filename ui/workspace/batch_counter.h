#pragma once

#include "ui/workspace/source_runner.h"
#include "ui/workspace/workspace.h"

#include <deque>
#include <map>
#include <stop_token>

namespace ocellus {

/// What the pipeline makes of one source.
struct SourceCounts {
    int frames = 0; ///< Done, or skipped
    int skipped = 0;
    std::map<Layer, std::size_t> found;
    QString problem; ///< That ended the source, or else that of the first frame to be skipped
    bool hasFailed = false;
    bool isComplete = false;

    void count(const Detections& detections);
};

/// Runs the pipeline over all the sources in the background, and counts the findings of each. It writes no file. A
/// change to the pipeline or the protocol ends it, and drops the counts.
class BatchCounter : public QObject {
    Q_OBJECT

public:
    BatchCounter(Workspace& workspace, SourceRunner::Submit submit);
    ~BatchCounter() override { stop_.request_stop(); }

    void start();

    /// The counts of the sources that are complete stay.
    void cancel();

    bool isRunning() const { return !waiting_.empty(); }

    /// Null while it is not known.
    const SourceCounts* countsOf(int sourceId) const;

    /// For a source whose only frame was previewed.
    void note(int sourceId, const Detections& detections);

Q_SIGNALS:
    void countsChanged(int sourceId);
    void cleared();

    /// In frames. It ends with a total of 0.
    void progressChanged(int done, int total);

private:
    void clear();
    void invalidateSource(int row);
    void runNext();
    void run(const Source& source);
    void record(int sourceId, const SourceCounts& counts);

    Workspace& workspace_;
    std::map<int, SourceCounts> counts_;
    std::vector<SourceEntry> known_; ///< What the tallies are of
    std::deque<int> waiting_;        ///< The first is under way
    int done_ = 0, total_ = 0;
    std::stop_source stop_;
    SourceRunner runner_;
};

} // namespace ocellus
