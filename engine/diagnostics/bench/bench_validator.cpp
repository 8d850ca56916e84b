#include "engine/diagnostics/bench/bench_validator.h"

#include "engine/data/opencv_view.h"
#include "engine/diagnostics/bench/bench_images.h"
#include "engine/diagnostics/verify/reference_check.h"
#include "engine/diagnostics/verify/verify.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/memory_frame_source.h"

#include <opencv2/core.hpp>

namespace ocellus::bench {

BenchValidator::BenchValidator(const BenchCase& benchCase, const Image& image)
    : steps_(benchCase.earlierSteps), input_(image)
{
    steps_.push_back(benchCase.step);
    const ops::Operation& operation = ops::operationOf(benchCase.step);
    const Settings& settings = benchCase.step.settings;
    const Box whole = Box::of(image.shape().size());
    constexpr std::size_t maxCheckedPixels = 1 << 21;
    if (operation.info.role == OperationInfo::Role::Detector ||
        (!benchCase.isLocalFilter && image.shape().pixels() > maxCheckedPixels))
        input_ = benchCase.validationImage ? benchCase.validationImage()
                                           : image.cropped(Box::of({960, 540}).intersected(whole));
    if (benchCase.input == BenchCase::Input::Volume)
        input_ = benchCase.validationImage ? benchCase.validationImage()
                                           : image.cropped(Box::of({96, 64}).intersected(whole));
    if (ops::outputKindOf(steps_) != ops::OutputKind::Frames || benchCase.completeStep || operation.info.furtherInput)
        return;
    if (!benchCase.isLocalFilter) {
        const verify::ReferenceCheck::Reference reference =
            verify::ReferenceCheck::referenceOf(benchCase.step, std::array{Frame()});
        parts_.push_back({{}, std::make_shared<verify::ReferenceCheck>(operation, std::vector{input_}, reference)});
        return;
    }

    // Strips in two opposite corners cover all four borders, and the seams between any kernel's tiles.
    constexpr int height = 72;
    constexpr double maxMultiplyAdds = 2e8;
    const Size halo = operation.footprint(settings, image.shape()).halo;
    const auto width = static_cast<int>(std::clamp(
        maxMultiplyAdds / (std::max(benchCase.multiplyAddsPerSample, 1.0) * (height + halo.height)), 16.0, 1100.0));
    for (const Box& corner :
         {Box{0, 0, width, height}, Box{whole.right - width, whole.bottom - height, whole.right, whole.bottom}}) {
        const Box box = corner.intersected(whole);
        const Box area =
            Box{box.left - halo.width, box.top - halo.height, box.right + halo.width, box.bottom + halo.height}
                .intersected(whole);
        const auto reference = [step = benchCase.step,
                                inArea = box.translated(-area.left, -area.top)](std::span<const Image> inputs) {
            return std::vector<ops::ReferenceResult>{
                {ops::operationOf(step).reference(step.settings, inputs[0]).image.cropped(inArea)}};
        };
        parts_.push_back(
            {box, std::make_shared<verify::ReferenceCheck>(operation, std::vector{image.cropped(area)}, reference)});
    }
}

std::optional<std::string> BenchValidator::mismatchOn(runtime::Executor& executor, const std::stop_token& stop) const
{
    std::vector<Image> frames{input_};
    if (!parts_.empty()) {
        std::string mismatch;
        const bool hasRun = executor.run({.source = std::make_shared<runtime::MemoryFrameSource>(frames),
                                          .frames = {0, 1},
                                          .pipeline = steps_,
                                          .wantsPixels = true,
                                          .stop = stop,
                                          .onFrame = [&](const FrameResult& result) { mismatch = mismatchIn(result); },
                                          .poisonsMemory = true});
        return hasRun ? std::optional(mismatch) : std::nullopt;
    }
    const bool stitches = steps_.back().operation->joinsTiles;
    if (stitches)
        frames = tilesOf(input_, 2);
    for (int flip = -1; flip <= 1 && !stitches && ops::outputKindOf(steps_) != ops::OutputKind::Frames; ++flip) {
        frames.push_back(input_.clone());
        cv::flip(asMat(input_), asMat(frames.back()), flip);
    }
    const auto verdicts = verify::verify(executor, {.source = std::make_shared<runtime::MemoryFrameSource>(frames),
                                                    .frames = {0, static_cast<int>(frames.size())},
                                                    .pipeline = steps_,
                                                    .stop = stop});
    if (!verdicts)
        return std::nullopt;
    return verdicts->back().outcome == verify::StepVerdict::Outcome::Differs ? verdicts->back().detail : "";
}

std::string BenchValidator::mismatchIn(const FrameResult& result) const
{
    for (const auto& [box, check] : parts_) {
        if (check->expected().front().image.empty()) {
            const verify::DetectionDifference difference = check->compare(result.detections);
            return difference.agrees() ? "" : difference.description;
        }
        const verify::ImageDifference difference = check->compare(box ? result.image.cropped(*box) : result.image);
        if (!difference.agrees)
            return difference.describe();
    }
    return "";
}

} // namespace ocellus::bench
