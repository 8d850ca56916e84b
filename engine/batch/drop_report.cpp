#include "engine/batch/drop_report.h"

namespace ocellus::batch {

DropReport::DropReport(const std::string& path, io::CsvStyle style, std::function<void(const std::string&)> warn)
    : csv_(style), warn_(std::move(warn))
{
    if (!path.empty())
        file_.emplace(path).append(io::CsvBuilder::header(style, "before_frame,time,dropped,by_camera,by_pipeline"));
}

void DropReport::add(const Frame& frame, const io::FrameCounts& counts)
{
    if (file_ && counts.dropped() > logged_.dropped()) {
        csv_.addDouble(frame.index);
        csv_.addDouble(frame.time);
        for (const std::int64_t count :
             {counts.dropped() - logged_.dropped(), counts.lost - logged_.lost, counts.skipped - logged_.skipped})
            csv_.addDouble(static_cast<double>(count));
        csv_.endRow();
        file_->append(csv_.take());
    }
    logged_ = counts;
    if (!warn_ || counts.dropped() == warnedOf_ || frame.time < nextWarning_)
        return;
    warn_(fmt::format("Up to frame {}, at {:.3f} s: {}.", frame.index, frame.time,
                      counts.describeDropped("the pipeline")));
    warnedOf_ = counts.dropped();
    nextWarning_ = frame.time + 1;
}

void DropReport::commit()
{
    if (file_)
        file_->commit();
}

} // namespace ocellus::batch
