#include "engine/diagnostics/bench/bench_validator.h"

#include "engine/diagnostics/verify/reference_check.h"

namespace ocellus::bench {

BenchValidator::BenchValidator(const BenchCase& benchCase, const Image& image) : input_(image)
{
    const ops::Operation& operation = ops::operationOf(benchCase.step);
    const Settings& settings = benchCase.step.settings;
    const Box whole = Box::of(image.shape().size());
    constexpr std::size_t maxCheckedPixels = 1 << 21;
    if (operation.info.role == OperationInfo::Role::Detector ||
        (!benchCase.isLocalFilter && image.shape().pixels() > maxCheckedPixels))
        input_ = benchCase.validationImage ? benchCase.validationImage()
                                           : image.cropped(Box::of({960, 540}).intersected(whole));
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
