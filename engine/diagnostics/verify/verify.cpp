#include "engine/diagnostics/verify/verify.h"

#include "engine/diagnostics/verify/reference_check.h"
#include "engine/io/image_writer.h"
#include "engine/ops/user/kernel.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/setting_file_cache.h"

namespace ocellus::verify {
namespace {

using Outcome = StepVerdict::Outcome;

struct Stopped : std::exception {};

/// Serves frames under their original indices, since the noise step depends on those. Each frame is a sequence of its
/// own, as it is for a reference.
class FrameListSource : public FrameSource {
public:
    explicit FrameListSource(std::vector<Frame> frames) : frames_(std::move(frames))
    {
        for (Frame& frame : frames_)
            frame.origin = {};
    }

    int frameCount() const override { return static_cast<int>(frames_.size()); }
    Frame read(int index, const Allocator& /*allocate*/) override { return frames_.at(index); }

private:
    std::vector<Frame> frames_;
};

/// A user's kernel failed on the CPU device that serves as its reference.
struct ReferenceFailed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whether a detector outputs an intermediate image (edges, votes) instead of its input. That has no reference.
bool showsDebugView(const Step& step)
{
    return step.settings.has("show") && formatValue(step.settings.given().at("show")) != "picture";
}

std::vector<Image> imagesOf(std::span<const Frame> frames)
{
    std::vector<Image> images(frames.size());
    std::ranges::transform(frames, images.begin(), &Frame::image);
    return images;
}

class Verifier {
public:
    Verifier(runtime::Executor& executor, const VerifyRequest& request)
        : executor_(executor), request_(request), pipeline_(files_.withFilesRead(request.pipeline))
    {
        for (int stepIndex = 0; stepIndex < std::ssize(pipeline_); ++stepIndex) {
            if (pipeline_[stepIndex].enabled)
                verdicts_.push_back({.step = stepIndex, .operation = pipeline_[stepIndex].operation->name});
        }
    }

    std::vector<StepVerdict> run() &&
    {
        constexpr std::size_t maxVolumeSamples = 1 << 25;
        const bool buildsVolume = ops::outputKindOf(pipeline_) != ops::OutputKind::Frames;
        const auto [begin, end] = request_.frames;
        std::vector<Frame> frames;
        std::size_t samples = 0;
        for (int index = begin; index < end && (samples < maxVolumeSamples || frames.size() < 2); ++index) {
            if (request_.onProgress)
                request_.onProgress({runtime::Progress::Unit::Frames, index - begin, end - begin});
            std::optional<Frame> frame = read(index);
            if (frame && buildsVolume)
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
            Frame frame = request_.source->read(index, allocateOnHeap);
            request_.overrides.calibrate(frame);
            frame.image = frame.image.as(deviceTypeOf(frame.image.type()));
            return frame;
        } catch (const Error&) {
            if (!request_.skipsUnreadable)
                throw;
            return std::nullopt;
        }
    }

    void check(std::vector<Frame> frames)
    {
        const Pipeline converted = files_.withFilesRead(ops::withLengthsInPixels(request_.pipeline, frames.front()));
        for (std::size_t i = 0; i < converted.size(); ++i) {
            if (ops::hasPhysicalLengths({request_.pipeline[i]}))
                pipeline_[i] = converted[i];
            pipeline_[i].hasColourInput = frames.front().isColour() || frames.front().image.shape().channels != 3;
        }

        ops::setSceneGeometry(pipeline_, frames.front());
        for (int index = 0; index < std::ssize(pipeline_); ++index) {
            if (const Setting* labels = ops::labelSettingOf(request_.pipeline[index]))
                pipeline_[index].settings.set(
                    *labels, files_.readLabels(formatValue(request_.pipeline[index].settings.valueOf(*labels)),
                                               frames.front(), searchesVolume(pipeline_, index)));
        }

        inputsOfStep_.clear();
        const bool hasFurtherInputs =
            std::ranges::any_of(pipeline_, [](const Step& step) { return step.operation->furtherInput; });
        for (StepVerdict& verdict : verdicts_) {
            Step& step = pipeline_[verdict.step];
            if (hasFurtherInputs)
                inputsOfStep_[verdict.step] = frames;
            // Each job here has one frame, which would otherwise be aligned to itself.
            if (const Setting* reference = step.operation->imageSetting();
                ops::operationOf(step).followUp && !step.settings.has(reference->name))
                step.settings.set(*reference, LoadedImage{.image = frames.front().image});
            if (!ops::operationOf(step).record && step.operation->role == OperationInfo::Role::Detector) {
                verdict.detail = "it runs on the host, and has no kernel to check";
                continue;
            }
            // A step with a further input runs together with the steps since that one.
            const std::vector<FrameResult> results = runOn(
                executor_, pipeline_, verdict.step, step.operation->furtherInput ? furtherInputsOf(step) : frames);
            compareAll(frames, results, verdict);
            frames.clear();
            for (const FrameResult& result : results)
                frames.push_back(
                    {result.image.clone(), result.frame.source, result.frame.index, 0, result.imagePixelSize()});
            for (std::size_t i = 0; i < frames.size(); ++i) {
                frames[i].series = results[i].frame.series;
                frames[i].sampleAspect = results[i].frame.sampleAspect;
            }
        }
    }

    /// The input of the first enabled step after the one whose output this step reads.
    const std::vector<Frame>& furtherInputsOf(const Step& step) const
    {
        const auto found = inputsOfStep_.lower_bound(step.settings[*step.operation->furtherInput]);
        return found == inputsOfStep_.end() ? inputsOfStep_.rbegin()->second : found->second;
    }

    std::vector<FrameResult> runOn(runtime::Executor& executor, const Pipeline& pipeline, int stepIndex,
                                   const std::vector<Frame>& frames) const
    {
        runtime::Job job{std::make_shared<FrameListSource>(frames),
                         {0, static_cast<int>(frames.size())},
                         pipeline,
                         true,
                         runtime::Reuse::Nothing,
                         request_.stop};
        job.poisonsMemory = true;
        const Step& checked = pipeline[stepIndex];
        const int first = checked.operation->furtherInput
                              ? std::min(checked.settings[*checked.operation->furtherInput], stepIndex)
                              : stepIndex;
        for (int index = 0; index < std::ssize(pipeline); ++index)
            job.pipeline[index].enabled &= index >= first && index <= stepIndex;
        if (isInVolume(pipeline, stepIndex) && ops::worksAcrossSlices(pipeline, stepIndex))
            job.pipeline.front() = {&ops::operationNamed("volume").info};
        std::vector<FrameResult> results;
        job.onFrame = [&](const FrameResult& result) { results.push_back(result); };
        if (!executor.run(job))
            throw Stopped();
        return results;
    }

    /// Null if there is no other CPU device.
    ReferenceCheck::Reference referenceOnCpuDevice(int stepIndex, const Frame& frame)
    {
        const auto other = std::ranges::find_if(request_.devices, [&](const opencl::DeviceInfo& device) {
            return device.type == opencl::DeviceType::Cpu && device.index != executor_.device().index;
        });
        if (other == request_.devices.end())
            return nullptr;
        if (!cpu_)
            cpu_ = std::make_unique<runtime::Executor>(*other);
        // Always use the sandbox here: a kernel that is safe on one device may crash another.
        Pipeline pipeline = pipeline_;
        pipeline[stepIndex].settings.set(ops::kernelIsTrusted, false);
        return [this, pipeline, stepIndex, frame](std::span<const Image> inputs) {
            Frame input = frame;
            input.image = inputs.front();
            try {
                return std::vector<ops::ReferenceResult>{
                    {runOn(*cpu_, pipeline, stepIndex, {input}).at(0).image.clone()}};
            } catch (const Error& error) {
                throw ReferenceFailed(fmt::format("it failed on {}: {}", cpu_->device().label, error.what()));
            }
        };
    }

    void compareAll(std::span<const Frame> frames, std::span<const FrameResult> results, StepVerdict& verdict)
    {
        try {
            if (searchesVolume(pipeline_, verdict.step)) {
                compareGroup(frames, results.first(1), verdict);
                return;
            }
            if (ops::worksAcrossSlices(pipeline_, verdict.step) || pipeline_[verdict.step].operation->joinsTiles) {
                compareGroup(frames, results, verdict);
                return;
            }
            for (std::size_t i = 0; i < results.size(); ++i)
                compareGroup(frames.subspan(i, 1), results.subspan(i, 1), verdict);
        } catch (const ReferenceFailed& failure) {
            if (verdict.outcome != Outcome::Differs)
                verdict = {.step = verdict.step, .operation = verdict.operation, .detail = failure.what()};
        }
    }

    /// Compares one frame, or all slices of a volume.
    void compareGroup(std::span<const Frame> frames, std::span<const FrameResult> results, StepVerdict& verdict)
    {
        const Step& step = pipeline_[verdict.step];
        ReferenceCheck::Reference reference = ops::isKernelStep(step)
                                                  ? referenceOnCpuDevice(verdict.step, frames.front())
                                                  : ReferenceCheck::referenceOf(step, frames);
        if (searchesVolume(pipeline_, verdict.step))
            reference = ReferenceCheck::referenceInVolume(step);
        if (const auto ofPair = ops::operationOf(step).referenceOfPair) {
            const std::vector<Frame>& further = furtherInputsOf(step);
            reference = [ofPair, &step, other = std::ranges::find(further, frames.front().index, &Frame::index)->image](
                            std::span<const Image> inputs) {
                return std::vector<ops::ReferenceResult>{{ofPair(step.settings, inputs.front(), other)}};
            };
        }
        if (!reference) {
            verdict.detail = "there is no other CPU device to run it on";
            return;
        }
        ReferenceCheck check(ops::operationOf(step), imagesOf(frames), [&](std::span<const Image> inputs) {
            if (request_.stop.stop_requested())
                throw Stopped();
            return reference(inputs);
        });
        for (std::size_t i = 0; i < results.size(); ++i)
            compareFrame(frames[i], results[i], check, i, verdict);
    }

    void compareFrame(const Frame& input, const FrameResult& result, ReferenceCheck& check, std::size_t index,
                      StepVerdict& verdict) const
    {
        const Step& step = pipeline_[verdict.step];
        StepVerdict latest{verdict.step, verdict.operation, Outcome::Agrees, result.frame.index};
        bool agrees = true;
        if (check.expected().at(index).image.empty()) {
            const DetectionDifference difference = check.compare(result.detections, index);
            std::tie(agrees, latest.error, latest.detail) =
                std::tuple(difference.agrees(), difference.wrong, difference.description);
            if (showsDebugView(step)) {
                latest.detail += "; the image that it shows is unchecked";
            } else if (!std::ranges::equal(result.image.bytes(), input.image.bytes())) {
                agrees = false;
                latest.detail += "; it changed the image, which a detector must not";
            }
        } else {
            const ImageDifference difference = check.compare(result.image, index);
            std::tie(agrees, latest.error, latest.detail) =
                std::tuple(difference.agrees, difference.maxError, difference.describe());
            latest.difference = difference.image;
            latest.worstPixel = {static_cast<float>(difference.x), static_cast<float>(difference.y)};
        }
        if (ops::isKernelStep(step))
            latest.detail += fmt::format(" (against {})", cpu_->device().label);
        latest.outcome = agrees ? Outcome::Agrees : Outcome::Differs;
        if (std::tie(latest.outcome, latest.error) > std::tie(verdict.outcome, verdict.error))
            verdict = std::move(latest);
    }

    runtime::Executor& executor_;
    const VerifyRequest& request_;
    runtime::SettingFileCache files_;
    Pipeline pipeline_;
    std::map<int, std::vector<Frame>> inputsOfStep_; ///< By step index, for the frames being checked
    std::vector<StepVerdict> verdicts_;
    std::unique_ptr<runtime::Executor> cpu_;
};

} // namespace

std::string StepVerdict::describe() const
{
    if (outcome == Outcome::Unchecked)
        return fmt::format("Step {}, {}, is unchecked: {}.", step + 1, operation,
                           detail.empty() ? "no frame reached it" : detail);
    return fmt::format("Step {}, {}, {}: on frame {}, {}.", step + 1, operation,
                       outcome == Outcome::Agrees ? "agrees" : "differs", frame, detail);
}

void StepVerdict::saveDifference(const std::string& path) const
{
    const std::unique_ptr<io::Writer> writer = io::openImageWriter(path, io::ImagePurpose::Analysis, {});
    writer->write({.frame = {.image = difference}, .image = difference});
    writer->close()->commit();
}

std::optional<std::vector<StepVerdict>> verify(runtime::Executor& executor, const VerifyRequest& request)
{
    try {
        return Verifier(executor, request).run();
    } catch (const Stopped&) {
        return std::nullopt;
    }
}

const StepVerdict* worstImageVerdict(std::span<const StepVerdict> verdicts)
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

} // namespace ocellus::verify
