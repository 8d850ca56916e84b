#pragma once

#include "ui/workspace/source_runner.h"
#include "ui/workspace/workspace.h"

#include <deque>
#include <map>
#include <stop_token>

namespace ocellus {

/// What the pipeline makes of one source.
struct Tally {
    int frames = 0; ///< Done, or skipped
    int skipped = 0;
    std::map<Layer, std::size_t> found;
    QString problem; ///< That ended the source, or else that of the first frame to be skipped
    bool hasFailed = false;
    bool isComplete = false;

    void count(const Findings& findings);
};

/// Runs the pipeline over all the sources in the background, and counts the findings of each. It writes no file. A
/// change to the pipeline or the protocol ends it, and drops the counts.
class Survey : public QObject {
    Q_OBJECT

public:
    Survey(Workspace& workspace, SourceRunner::Send send);
    ~Survey() override { stop_.request_stop(); }

    void start();

    /// The counts of the sources that are complete stay.
    void cancel();

    bool isRunning() const { return !waiting_.empty(); }

    /// Null while it is not known.
    const Tally* tallyOf(int sourceId) const;

    /// For a source whose only frame was previewed.
    void note(int sourceId, const Findings& findings);

Q_SIGNALS:
    void tallied(int sourceId);
    void forgot();

    /// In frames. It ends with a total of 0.
    void progressed(int done, int total);

private:
    void forget();
    void forgetSource(int row);
    void runNext();
    void run(const Source& source);
    void record(int sourceId, const Tally& tally);

    Workspace& workspace_;
    std::map<int, Tally> tallies_;
    std::vector<SourceEntry> known_; ///< What the tallies are of
    std::deque<int> waiting_;        ///< The first is under way
    int done_ = 0, total_ = 0;
    std::stop_source stop_;
    SourceRunner runner_;
};

} // namespace ocellus
