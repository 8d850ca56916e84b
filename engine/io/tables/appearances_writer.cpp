#include "engine/io/tables/appearances_writer.h"

namespace ocellus::io {
namespace {

class AppearancesWriter : public Writer {
public:
    AppearancesWriter(const std::string& path, CsvStyle style) : Writer(path), csv_(style)
    {
        file().append(CsvBuilder::header(style, "source,first_frame,last_frame,start,end,most_copies,most_inliers"));
    }

    void write(const FrameResult& result) override
    {
        const Frame& frame = result.frame;
        const Table* objects = result.detections.findWith(Role::Matches);
        const bool isThere = objects && !objects->empty();
        // A run continues across consecutive still images, but not into the next video.
        if (!isThere || (run_ && (frame.index != run_->last + 1 || frame.time < run_->end)))
            finish();
        if (!isThere)
            return;
        if (!run_)
            run_ = {.source = frame.source, .first = frame.index, .start = frame.time};
        run_->last = frame.index;
        run_->end = frame.time;
        run_->copies = std::max(run_->copies, objects->size());
        for (std::size_t row = 0; row < objects->size(); ++row)
            run_->inliers = std::max(run_->inliers, objects->number(Role::Score, row).value_or(0));
    }

private:
    struct Run {
        std::string source;
        int first = 0, last = 0;
        double start = 0, end = 0;
        std::size_t copies = 0;
        double inliers = 0;
    };

    void finish() override
    {
        if (!run_)
            return;
        csv_.text(run_->source);
        for (const double value : {1.0 * run_->first, 1.0 * run_->last, run_->start, run_->end,
                                   static_cast<double>(run_->copies), run_->inliers})
            csv_.addDouble(value);
        csv_.endRow();
        file().append(csv_.take());
        run_.reset();
    }

    CsvBuilder csv_;
    std::optional<Run> run_;
};

} // namespace

std::unique_ptr<Writer> openAppearancesWriter(const std::string& path, CsvStyle style)
{
    return std::make_unique<AppearancesWriter>(path, style);
}

} // namespace ocellus::io
