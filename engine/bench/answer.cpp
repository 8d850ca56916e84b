#include "engine/bench/answer.h"

#include "engine/core/opencv_view.h"

#include <fmt/core.h>
#include <opencv2/core.hpp>

namespace ocellus {
namespace {

/// How many of `some` have none of `others` in the same place.
template <typename Finding>
std::size_t countUnpaired(const std::vector<Finding>& some, std::vector<Finding> others)
{
    // The reference follows a segment's ends less far.
    constexpr float reach = std::is_same_v<Finding, Segment> ? 4 : 0.5F;
    const auto first = Schema<Finding>::fields[0].member;
    const auto second = Schema<Finding>::fields[1].member;
    std::ranges::sort(others, {}, first);
    return std::ranges::count_if(some, [&](const Finding& one) {
        return std::none_of(std::ranges::lower_bound(others, one.*first - reach, {}, first),
                            std::ranges::upper_bound(others, one.*first + reach, {}, first),
                            [&](const Finding& other) { return std::abs(one.*second - other.*second) <= reach; });
    });
}

} // namespace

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
        const Image got = result.picture.cut(place);
        cv::Mat difference;
        cv::absdiff(viewOf(got), viewOf(expected), difference);
        const double tolerance = isExact_ ? 1e-4 * cv::norm(viewOf(expected), cv::NORM_INF) : 1e-3;
        const std::size_t wrong = expected.shape().samples() - cv::countNonZero(difference.reshape(1) <= tolerance);
        if (wrong > (isExact_ ? 0 : expected.shape().samples() / 1000))
            return fmt::format("{} of {} values differ from the CPU's", wrong, expected.shape().samples());
    }
    std::string fault;
    findings_.forEachList([&]<typename Finding>(const std::vector<Finding>& expected) {
        const std::vector<Finding>& got = (result.findings.*Schema<Finding>::list).value();
        const std::size_t unpaired = std::max(countUnpaired(expected, got), countUnpaired(got, expected));
        if (unpaired > 1 + expected.size() / 20)
            fault = fmt::format("{} of {} {} differ from the CPU's", unpaired, expected.size(), Schema<Finding>::many);
    });
    return fault;
}

} // namespace ocellus
