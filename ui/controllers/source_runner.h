#pragma once

#include "ui/model/source_list.h"

namespace ocellus::runtime {
struct Job;
}

namespace ocellus::controllers {

/// Starts background jobs on sources. Each job reopens its source, so that scrubbing does not seek its video decoder.
class SourceRunner : public QObject {
public:
    /// Queues a job on the engine. The engine's threads must stop before this object is destroyed.
    using Submit = std::function<void(runtime::Job, int sourceId)>;

    explicit SourceRunner(Submit submit);

    /// An empty frame range means all frames. `job.onEnd` must be set, and receives any error.
    void run(runtime::Job job, const model::Source& source);

private:
    Submit submit_;
    TaskQueue opener_;
};

} // namespace ocellus::controllers
