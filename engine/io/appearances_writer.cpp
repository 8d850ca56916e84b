#include "engine/io/appearances_writer.h"

#include "engine/io/results_writer.h"

namespace ocellus {
namespace {

class AppearancesWriter : public Writer {
public:
    explicit AppearancesWriter(const std::string& path) : Writer(path)
    {
        file().append("source,first_frame,last_frame,start,end,most_copies,most_inliers\n");
    }

    void write(const FrameResult& result) override
    {
        const Frame& frame = result.frame;
        const bool isThere = result.findings.objects && !result.findings.objects->empty();
        // Stills, each a file of its own, run on; videos do not.
        if (!isThere || (run_ && (frame.index != run_->last + 1 || frame.time < run_->end)))
            finish();
        if (!isThere)
            return;
        if (!run_)
            run_ = {.source = frame.source, .first = frame.index, .start = frame.time};
        run_->last = frame.index;
        run_->end = frame.time;
        run_->copies = std::max(run_->copies, result.findings.objects->size());
        run_->inliers =
            std::max(run_->inliers, std::ranges::max(*result.findings.objects, {}, &Object::inliers).inliers);
    }

private:
    struct Run {
        std::string source;
        int first = 0, last = 0;
        double start = 0, end = 0;
        std::size_t copies = 0;
        float inliers = 0;
    };

    void finish() override
    {
        if (run_)
            file().append(fmt::format("{},{},{},{},{},{},{}\n", csvText(run_->source), run_->first, run_->last,
                                      run_->start, run_->end, run_->copies, run_->inliers));
        run_.reset();
    }

    std::optional<Run> run_;
};

} // namespace

std::unique_ptr<Writer> openAppearancesWriter(const std::string& path)
{
    if (extensionOf(path) != ".csv")
        throw Error(Fault::Usage, "\"{}\" must end in .csv", path);
    return std::make_unique<AppearancesWriter>(path);
}

} // namespace ocellus
