#pragma once

#include "engine/analysis/measurer.h"
#include "engine/analysis/slice_objects.h"
#include "engine/analysis/trails.h"
#include "engine/base/ordered_queue.h"
#include "engine/batch/batch_files.h"

namespace ocellus::batch {

/// Takes each frame from the device to the files, in four stages that overlap: measure (in parallel), track (in order),
/// draw and encode (in parallel), and write (in order). The outputs do not depend on the number of threads.
class FrameStages {
public:
    FrameStages(const Batch& batch, const BatchObserver& observer, BatchFiles& files);

    /// Blocks while the stages are full. Throws the error of an earlier frame.
    void add(const FrameResult& found);

    /// Calls `task` in the last stage, after the frames added so far. So the observer is called in order, and on one
    /// thread at a time.
    void afterEarlierFrames(std::function<void()> task);

    /// For such a task: removes and returns the spans of the frames that have been written.
    std::vector<Span> takeSpans() { return std::exchange(writtenSpans_, {}); }

    void finish();

private:
    enum class Stage { Measure, Track, Draw, Write };
    struct Work;

    void run(Stage stage, Work& work, const std::function<void()>& task) const;
    void track(Work& work);
    void write(const Work& work);

    const Batch& batch_;
    const BatchObserver& observer_;
    BatchFiles& files_;
    analysis::Measurer measurer_;
    analysis::Trails trails_;
    analysis::SliceObjects slices_;
    bool warnsOfMissingScale_;
    std::vector<Span> writtenSpans_;
    OrderedQueue output_, measuring_; ///< In this order, since the second feeds the first
};

} // namespace ocellus::batch
