#include "engine/bench/answer.h"

#include "engine/core/opencv_view.h"
#include "engine/verify/difference.h"
#include "engine/verify/pairing.h"

#include <opencv2/core.hpp>

namespace ocellus {

Answer::Answer(const BenchCase& benchCase, const Image& picture) : question_(picture), isExact_(benchCase.isLocal)
{
    const Operation& operation = operationOf(benchCase.step);
    const Settings& settings = benchCase.step.settings;
    const Box whole = Box::of(picture.shape().size());
    constexpr std::size_t mostPixels = 1 << 21;
    if (operation.info.role == OperationInfo::Role::Detector ||
        (!benchCase.isLocal && picture.shape().pixels() > mostPixels))
        question_ = benchCase.plainPicture ? benchCase.plainPicture() : picture.cut(Box::of({960, 540}).within(whole));
    if (!benchCase.isLocal) {
        const auto [expected, findings] = operation.reference(settings, question_);
        findings_ = findings;
        if (!expected.empty())
            parts_.push_back({Box::of(expected.shape().size()), expected});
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
        parts_.push_back(
            {place,
             operation.reference(settings, picture.cut(area)).picture.cut(place.movedBy(-area.left, -area.top))});
    }
}

std::string Answer::faultIn(const FrameResult& result) const
{
    for (const auto& [place, expected] : parts_) {
        const double largest = std::max(cv::norm(viewOf(expected), cv::NORM_INF), 1.0);
        const PictureDifference difference =
            comparePictures(result.picture.cut(place), expected, isExact_ ? Leeway() : Leeway{1e-3 / largest, 1e-3});
        if (!difference.agrees)
            return difference.describe();
    }
    const FindingsDifference difference = compareFindings(result.findings, findings_, question_.shape().size());
    return difference.agrees ? "" : difference.description;
}

} // namespace ocellus
