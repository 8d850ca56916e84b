#include "engine/verify/verify.h"

#include "engine/io/picture_writer.h"
#include "engine/ops/user/kernel.h"
#include "engine/run/executor.h"
#include "engine/run/setting_files.h"
#include "engine/verify/difference.h"
#include "engine/verify/pairing.h"

namespace ocellus {
namespace {

using Outcome = StepVerdict::Outcome;

struct Stopped : std::exception {};

/// Frames that keep their indices, which noise depends on.
class HeldFrames : public FrameSource {
public:
    explicit HeldFrames(std::vector<Frame> frames) : frames_(std::move(frames)) {}

    int frameCount() const override { return static_cast<int>(frames_.size()); }
    Frame read(int index, const Allocator& /*allocate*/) override { return frames_.at(index); }

private:
    std::vector<Frame> frames_;
};

double doubtfulScoreOf(const Step& step)
{
    constexpr double margin = 1.25;
    const std::vector<Setting>& settings = step.operation->settings;
    const auto least = std::ranges::find(settings, "min-score", &Setting::name);
    return least == settings.end() ? 0 : margin * std::get<double>(step.settings.valueOf(*least));
}

class Verifier {
public:
    Verifier(Executor& executor, const Verification& request)
        : executor_(executor), request_(request), pipeline_(SettingFiles().withFilesRead(request.pipeline))
    {
        for (int place = 0; place < std::ssize(pipeline_); ++place) {
            if (pipeline_[place].enabled)
                verdicts_.push_back({.step = place, .operation = pipeline_[place].operation->name});
        }
    }

    std::vector<StepVerdict> run() &&
    {
        constexpr std::size_t modestVolume = 1 << 25;
        const bool gathers = yieldOf(pipeline_) != Yield::Frames;
        const auto [begin, end] = request_.frames;
        std::vector<Frame> frames;
        std::size_t samples = 0;
        for (int index = begin; index < end && (samples < modestVolume || frames.size() < 2); ++index) {
            if (request_.onHeadway)
                request_.onHeadway({Headway::Unit::Frames, index - begin, end - begin});
            std::optional<Frame> frame = read(index);
            if (frame && gathers)
                samples += frames.emplace_back(std::move(*frame)).image.shape().samples();
            else if (frame)
                check({std::move(*frame)});
        }
        if (!frames.empty())
            check(std::move(frames));
        return std::move(verdicts_);
    }

private:
    std::optional<Frame> read(int index) const
    {
        try {
            return request_.source->read(index, allocateOnHeap);
        } catch (const Error&) {
            if (!request_.skipsUnreadable)
                throw;
            return std::nullopt;
        }
    }

    void check(std::vector<Frame> frames)
    {
        for (StepVerdict& verdict : verdicts_) {
            Step& step = pipeline_[verdict.step];
            // Alone in a job, each frame would be aligned to itself.
            if (const Setting* reference = step.operation->pictureSetting();
                operationOf(step).sequel && !step.settings.has(reference->name))
                step.settings.set(*reference, LoadedPicture{.image = frames.front().image});
            const std::vector<FrameResult> results = runOn(executor_, verdict.step, frames);
            const std::vector<Expectation> expected = expect(verdict, frames);
            frames.clear();
            for (std::size_t i = 0; i < results.size(); ++i) {
                if (i < expected.size())
                    judge(results[i], expected[i], verdict);
                frames.push_back({results[i].picture.clone(), results[i].frame.source, results[i].frame.index, 0,
                                  results[i].pixelSizeOfPicture()});
            }
        }
    }

    std::vector<FrameResult> runOn(Executor& executor, int place, const std::vector<Frame>& frames) const
    {
        Job job{std::make_shared<HeldFrames>(frames),
                {0, static_cast<int>(frames.size())},
                pipeline_,
                true,
                Reuse::Nothing,
                request_.stop};
        for (Step& step : job.pipeline)
            step.enabled = &step == &job.pipeline[place];
        std::vector<FrameResult> results;
        job.onFrame = [&](const FrameResult& result) { results.push_back(result); };
        if (!executor.run(job))
            throw Stopped();
        return results;
    }

    std::vector<Expectation> expect(StepVerdict& verdict, const std::vector<Frame>& frames)
    {
        const Step& step = pipeline_[verdict.step];
        if (isKernelStep(step))
            return expectOfCpuDevice(verdict, frames);
        const Operation& operation = operationOf(step);
        std::vector<Expectation> expected;
        for (const Frame& frame : frames) {
            if (request_.stop.stop_requested())
                throw Stopped();
            if (operation.referenceOfFrame)
                expected.push_back(operation.referenceOfFrame(step.settings, frame.image, frame.index));
            else
                expected.push_back(operation.record ? operation.reference(step.settings, frame.image)
                                                    : Expectation{frame.image});
        }
        if (!operation.referenceOfVolume)
            return expected;
        std::vector<Image> slices(expected.size());
        std::ranges::transform(expected, slices.begin(), &Expectation::picture);
        expected.clear();
        for (const Image& slice : operation.referenceOfVolume(step.settings, slices, frames.front().pixelSize))
            expected.push_back({slice});
        return expected;
    }

    std::vector<Expectation> expectOfCpuDevice(StepVerdict& verdict, const std::vector<Frame>& frames)
    {
        const auto other = std::ranges::find_if(request_.devices, [&](const DeviceInfo& device) {
            return device.type == DeviceType::Cpu && device.index != executor_.device().index;
        });
        if (other == request_.devices.end()) {
            verdict.detail = "there is no other CPU device to run it on";
            return {};
        }
        if (!cpu_)
            cpu_ = std::make_unique<Executor>(*other);
        // What is harmless on one device may not be on another.
        const Step asGiven = pipeline_[verdict.step];
        pipeline_[verdict.step].settings.set(kernelIsTrusted, false);
        std::vector<Expectation> expected;
        try {
            for (const FrameResult& result : runOn(*cpu_, verdict.step, frames))
                expected.push_back({result.picture});
        } catch (const Error& error) {
            if (verdict.outcome != Outcome::Differs)
                verdict = {.step = verdict.step,
                           .operation = verdict.operation,
                           .detail = fmt::format("it failed on {}: {}", other->label, error.what())};
        }
        pipeline_[verdict.step] = asGiven;
        return expected;
    }

    /// On a busy picture many findings are on the brink. If the two differ, more runs tell which those are.
    FindingsDifference judgeFindings(int place, const FrameResult& result, const Findings& expected) const
    {
        const Step& step = pipeline_[place];
        const Size size = result.frame.image.shape().size();
        Doubt doubt{doubtfulScoreOf(step)};
        FindingsDifference difference = compareFindings(result.findings, expected, size, doubt);
        for (const auto& [x, y] : {std::pair(1, 1), {3, 6}, {6, 3}, {2, 9}, {9, 2}, {5, 5}}) {
            if (difference.agrees || difference.isHopeless || x >= size.width || y >= size.height)
                break;
            const Image moved = result.frame.image.cut({x, y, size.width, size.height});
            const Mapping back{1, 1.0 * x, 1.0 * y};
            doubt.got.push_back(back.carry(runOn(executor_, place, {{moved}}).at(0).findings));
            doubt.expected.push_back(back.carry(operationOf(step).reference(step.settings, moved).findings));
            difference = compareFindings(result.findings, expected, size, doubt);
        }
        return difference;
    }

    void judge(const FrameResult& result, const Expectation& expected, StepVerdict& verdict) const
    {
        const Step& step = pipeline_[verdict.step];
        StepVerdict latest{verdict.step, verdict.operation, Outcome::Agrees, result.frame.index};
        bool agrees = true;
        if (expected.picture.empty()) {
            const FindingsDifference difference = judgeFindings(verdict.step, result, expected.findings);
            std::tie(agrees, latest.error, latest.detail) =
                std::tuple(difference.agrees, difference.unpaired, difference.description);
        } else {
            const PictureDifference difference =
                comparePictures(result.picture, expected.picture, operationOf(step).leeway);
            std::tie(agrees, latest.error, latest.detail) =
                std::tuple(difference.agrees, difference.largest, difference.describe());
            latest.difference = difference.picture;
            latest.worst = {static_cast<float>(difference.x), static_cast<float>(difference.y)};
        }
        if (isKernelStep(step))
            latest.detail += fmt::format(" (against {})", cpu_->device().label);
        latest.outcome = agrees ? Outcome::Agrees : Outcome::Differs;
        if (std::tie(latest.outcome, latest.error) > std::tie(verdict.outcome, verdict.error))
            verdict = std::move(latest);
    }

    Executor& executor_;
    const Verification& request_;
    Pipeline pipeline_;
    std::vector<StepVerdict> verdicts_;
    std::unique_ptr<Executor> cpu_;
};

} // namespace

std::string StepVerdict::describe() const
{
    if (outcome == Outcome::Unchecked)
        return fmt::format("Step {}, {}, is unchecked: {}.", step + 1, operation,
                           detail.empty() ? "it had no frame" : detail);
    return fmt::format("Step {}, {}, {}: on frame {}, {}.", step + 1, operation,
                       outcome == Outcome::Agrees ? "agrees" : "differs", frame, detail);
}

void StepVerdict::saveDifference(const std::string& path) const
{
    const std::unique_ptr<Writer> writer = openPictureWriter(path, PictureUse::Measured, {});
    writer->write({.frame = {.image = difference}, .picture = difference});
    writer->close()->commit();
}

std::optional<std::vector<StepVerdict>> verify(Executor& executor, const Verification& request)
{
    try {
        return Verifier(executor, request).run();
    } catch (const Stopped&) {
        return std::nullopt;
    }
}

const StepVerdict* mostTelling(std::span<const StepVerdict> verdicts)
{
    const StepVerdict* chosen = nullptr;
    for (const StepVerdict& verdict : verdicts) {
        if (verdict.outcome == Outcome::Differs && !verdict.difference.empty())
            return &verdict;
        if (!verdict.difference.empty() && (!chosen || verdict.error > chosen->error))
            chosen = &verdict;
    }
    return chosen;
}

} // namespace ocellus
