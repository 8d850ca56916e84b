#include "ui/controllers/source_runner.h"

#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

SourceRunner::SourceRunner(Submit submit) : submit_(std::move(submit)) {}

void SourceRunner::run(runtime::Job job, const model::Source& source)
{
    opener_.post([this, job = std::move(job), id = source.id(), input = source.input()]() mutable {
        try {
            job.source = std::make_shared<io::Inputs>(std::span(&input, 1), io::OpenErrorPolicy::Defer);
            if (job.frames.end == 0)
                job.frames.end = job.source->frameCount();
            model::postTo(this, [this, job, id] { submit_(job, id); });
        } catch (...) {
            job.onEnd({.error = currentError()});
        }
    });
}

} // namespace ocellus::controllers
