#pragma once

#include "ui/workspace/source_list.h"

namespace ocellus {

struct Job;

/// Starts background jobs on sources. It opens each afresh, so that scrubbing does not pull a video's decoder away.
class SourceRunner : public QObject {
public:
    /// Queues a job on the engine, whose threads must be gone before this is.
    using Submit = std::function<void(Job, int sourceId)>;

    explicit SourceRunner(Submit submit);

    /// A job that names no frames gets all. It must have an `onEnd`, which hears of any failure.
    void run(Job job, const Source& source);

private:
    Submit submit_;
    WorkerPool opener_{1};
};

} // namespace ocellus
