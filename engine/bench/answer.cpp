#include "engine/bench/answer.h"

#include "engine/verify/reference_check.h"

namespace ocellus {

Answer::Answer(const BenchCase& benchCase, const Image& picture) : question_(picture)
{
    const Operation& operation = operationOf(benchCase.step);
    const Settings& settings = benchCase.step.settings;
    const Box whole = Box::of(picture.shape().size());
    constexpr std::size_t mostPixels = 1 << 21;
    if (operation.info.role == OperationInfo::Role::Detector ||
        (!benchCase.isLocal && picture.shape().pixels() > mostPixels))
        question_ = benchCase.plainPicture ? benchCase.plainPicture() : picture.cut(Box::of({960, 540}).within(whole));
    if (!benchCase.isLocal) {
        const ReferenceCheck::Reference reference = ReferenceCheck::referenceOf(benchCase.step, std::array{Frame()});
        parts_.push_back({{}, std::make_shared<ReferenceCheck>(operation, std::vector{question_}, reference)});
        return;
    }

    // Strips in two corners take in all four borders, and seams between any kernel's tiles.
    constexpr int height = 72;
    constexpr double affordable = 2e8;
    const Size halo = operation.footprint(settings, picture.shape()).halo;
    const auto width = static_cast<int>(
        std::clamp(affordable / (std::max(benchCase.productsPerSample, 1.0) * (height + halo.height)), 16.0, 1100.0));
    for (const Box& corner :
         {Box{0, 0, width, height}, Box{whole.right - width, whole.bottom - height, whole.right, whole.bottom}}) {
        const Box place = corner.within(whole);
        const Box area =
            Box{place.left - halo.width, place.top - halo.height, place.right + halo.width, place.bottom + halo.height}
                .within(whole);
        const auto reference = [step = benchCase.step,
                                inArea = place.movedBy(-area.left, -area.top)](std::span<const Image> inputs) {
            return std::vector<Expectation>{
                {operationOf(step).reference(step.settings, inputs[0]).picture.cut(inArea)}};
        };
        parts_.push_back(
            {place, std::make_shared<ReferenceCheck>(operation, std::vector{picture.cut(area)}, reference)});
    }
}

std::string Answer::faultIn(const FrameResult& result) const
{
    for (const auto& [place, check] : parts_) {
        if (check->expected().front().picture.empty()) {
            const FindingsDifference difference = check->compare(result.findings);
            return difference.agrees() ? "" : difference.description;
        }
        const PictureDifference difference = check->compare(place ? result.picture.cut(*place) : result.picture);
        if (!difference.agrees)
            return difference.describe();
    }
    return "";
}

} // namespace ocellus
