#pragma once

#include "ui/controllers/source_scanner.h"
#include "ui/model/workspace.h"

#include <deque>
#include <map>
#include <stop_token>

namespace ocellus::controllers {

/// The number of detections in one source, summed over its frames.
struct SourceCounts {
    int frames = 0; ///< Processed or skipped
    int skipped = 0;
    std::vector<std::pair<const Schema*, std::size_t>> rows; ///< The row count of each kind of detection
    QString problem;         ///< The error that stopped the source, or else that of the first skipped frame
    bool hasFailed = false;  ///< It was stopped, or every frame was skipped
    bool isComplete = false; ///< Counting has ended, even if by failure

    static SourceCounts of(const Detections& detections);
    void addRowsOf(const SourceCounts& other);
};

/// Implements "Run all": runs the pipeline over every source in the background and counts the detections, without
/// writing files. Changing the pipeline or the measurement settings cancels it and clears the counts.
class BatchCounter : public QObject {
    Q_OBJECT

public:
    BatchCounter(model::Workspace& workspace, DeviceController& devices);

    /// Discards all counts, and starts again.
    void start();

    /// Keeps the counts of completed sources.
    void cancel();

    bool isRunning() const { return !waiting_.empty(); }

    /// Null if the source has not been counted.
    const SourceCounts* countsOf(int sourceId) const;

    /// Takes the counts of a single-frame source from its preview, with no further run.
    void setFromPreview(int sourceId, const Detections& detections);

Q_SIGNALS:
    void countsChanged(int sourceId);
    void cleared();

    /// In frames. A total of 0 signals the end.
    void progressChanged(int done, int total);

private:
    void clear();
    void invalidateSource(int row);
    void runNext();
    void run(const model::Source& source);
    void finish(int sourceId, const runtime::JobEnd& end);

    model::Workspace& workspace_;
    std::map<int, SourceCounts> counts_;
    std::vector<model::SourceEntry> entries_; ///< The sources that the counts refer to
    std::deque<int> waiting_;                 ///< Source IDs; the first is running
    SourceCounts running_;                    ///< Of that source
    int done_ = 0, total_ = 0;

    SourceScanner scanner_;
};

} // namespace ocellus::controllers
