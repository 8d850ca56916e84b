#include "ui/controllers/source_runner.h"

#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus {

SourceRunner::SourceRunner(Submit submit) : submit_(std::move(submit)) {}

void SourceRunner::run(Job job, const Source& source)
{
    opener_.post([this, job = std::move(job), id = source.id(), input = source.input()]() mutable {
        try {
            job.source = std::make_shared<Inputs>(std::span(&input, 1), OpenErrorPolicy::Defer);
            if (job.frames.end == 0)
                job.frames.end = job.source->frameCount();
            postTo(this, [this, job, id] { submit_(job, id); });
        } catch (...) {
            job.onEnd({.error = currentError()});
        }
    });
}

} // namespace ocellus
