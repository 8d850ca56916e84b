#include "engine/batch/frame_stages.h"

#include "engine/batch/measurement_setup.h"
#include "engine/platform/host_limits.h"

namespace ocellus::batch {
namespace {

constexpr int maxStageThreads = 32;

/// None for one frame that goes to no file: passing it from thread to thread would take longer than the stages.
int stageThreads(const Batch& batch)
{
    if (batch.frames.size() == 1 && batch.outputs.framePaths().empty())
        return 0;
    return std::min(platform::coreCount(), maxStageThreads);
}

std::size_t stageBytes()
{
    constexpr std::size_t max = std::size_t{512} << 20;
    return std::min(max, platform::hostMemory().bytes / 16);
}

std::size_t imageBytesOf(const FrameResult& result)
{
    return result.frame.image.bytes().size() + result.image.bytes().size();
}

} // namespace

struct FrameStages::Work {
    FrameResult result, shown;
    double sourceTime = 0;
    BatchFiles::Images images;
    std::vector<Span> spans;
};

FrameStages::FrameStages(const Batch& batch, const BatchObserver& observer, BatchFiles& files)
    : batch_(batch), observer_(observer), files_(files),
      measurer_(measurerFor(batch.pipeline, batch.measurementSettings)),
      warnsOfMissingScale_(batch.appearance.hasScaleBar && !(batch.outputs.annotated + batch.outputs.overlay).empty()),
      output_(stageThreads(batch), stageBytes()), measuring_(stageThreads(batch), stageBytes())
{
}

void FrameStages::add(const FrameResult& found)
{
    const auto work = std::make_shared<Work>(Work{found});
    work->sourceTime = batch_.inputs->sourceOf(found.frame.index).series.frames->frameRate() ? found.frame.time : 0;

    const auto drawThenWrite = [this, work] {
        run(Stage::Draw, *work, [&] { work->images = files_.encode(work->result, work->shown, work->sourceTime); });
        return [this, work] {
            run(Stage::Write, *work, [&] { write(*work); });
            if (observer_.onSpans || !batch_.outputs.trace.empty())
                writtenSpans_.insert(writtenSpans_.end(), work->spans.begin(), work->spans.end());
        };
    };
    measuring_.push(imageBytesOf(found), [this, work, drawThenWrite] {
        run(Stage::Measure, *work, [&] { work->result = measurer_.measureWithoutTracking(std::move(work->result)); });
        return [this, work, drawThenWrite] {
            run(Stage::Track, *work, [&] { track(*work); });
            // Drawing holds about as much again.
            output_.push(2 * imageBytesOf(work->result), drawThenWrite);
        };
    });
}

void FrameStages::afterEarlierFrames(std::function<void()> task)
{
    measuring_.pushInOrder([this, task = std::move(task)] { output_.pushInOrder(task); });
}

void FrameStages::finish()
{
    try {
        measuring_.finish();
    } catch (...) {
        output_.finish(); // Its frames, and so its error, are the earlier ones.
        throw;
    }
    output_.finish();
}

void FrameStages::run(Stage stage, Work& work, const std::function<void()>& task) const
{
    constexpr std::array<std::string_view, 4> names{"measure", "track", "draw and encode", "write"};
    const Clock::time_point start = Clock::now();
    try {
        task();
    } catch (...) {
        if (observer_.onFailure)
            observer_.onFailure();
        throw;
    }
    // The executor's own threads come first in the lane.
    const int thread = (2 + static_cast<int>(stage)) * maxStageThreads + TaskQueue::currentSlot();
    work.spans.push_back({Lane::Encode, names.at(static_cast<std::size_t>(stage)), start, Clock::now(),
                          work.result.frame.index, -1, thread});
}

void FrameStages::track(Work& work)
{
    FrameResult& result = work.result;
    if (!batch_.part)
        measurer_.track(result);
    for (const analysis::ColumnFilter& filter : batch_.measurementSettings.filters)
        filter.check(result);
    if (!batch_.outputs.drawsFrames())
        return;
    trails_.extend(result);
    result.measurements.trails = trails_.of(result);
    work.shown = slices_.withVolumeRows(result);
}

void FrameStages::write(const Work& work)
{
    const FrameResult& result = work.result;
    files_.write(result, work.images);
    if (observer_.onWarning && !result.warning.empty())
        observer_.onWarning(result.warning);
    if (observer_.onWarning && !UnitScale::of(result).isCalibrated() && std::exchange(warnsOfMissingScale_, false))
        observer_.onWarning(fmt::format("\"{}\" has no pixel size, so it gets no scale bar.", result.frame.source));
    if (observer_.onFrame)
        observer_.onFrame(result);
}

} // namespace ocellus::batch
