#include "engine/diagnostics/verify/reference_check.h"

#include "engine/diagnostics/verify/dither.h"
#include "engine/ops/common/channels.h"

#include <algorithm>

namespace ocellus::verify {
namespace {

constexpr int maxReruns = 24;

/// Each dither is followed by its opposite, so a near tie falls the other way in one of the two.
Dither ditherOfRun(int run, bool makesDetections, SampleType resultType)
{
    const auto pair = static_cast<std::size_t>(run / 2);
    const double sign = run % 2 == 0 ? 1 : -1;
    constexpr double rounding = 32 * std::numeric_limits<float>::epsilon();
    if (!makesDetections && resultType != SampleType::UInt8) {
        // Dithering whole blocks reveals the cancellation error of a wide filter with weights of both signs.
        constexpr std::array blockSides{1, 8, 64, 2};
        return {sign * rounding, pair + 1, Dither::Grouping::Blocks, blockSides.at(pair % blockSides.size())};
    }
    // Detectors also round positions and angles, which a larger dither simulates. The largest amplitude is a quarter of
    // an 8-bit grey level.
    constexpr std::array amplitudes{16 * rounding, 256 * rounding, rounding};
    // Keeping equal values equal leaves the automatic levels as they are, but cannot break the ties of a symmetry.
    return {sign * amplitudes.at(pair % amplitudes.size()), pair + 1,
            pair % 2 == 0 ? Dither::Grouping::EqualValues : Dither::Grouping::FlatAreas};
}

} // namespace

ReferenceCheck::ReferenceCheck(const ops::Operation& operation, std::vector<Image> inputs, Reference reference)
    : operation_(&operation), inputs_(std::move(inputs)), reference_(std::move(reference)),
      expected_(reference_(inputs_))
{
}

ReferenceCheck::Reference ReferenceCheck::referenceOf(const Step& step, std::span<const Frame> frames)
{
    std::vector<int> indices(frames.size());
    std::ranges::transform(frames, indices.begin(), &Frame::index);
    return [step, indices, pixelSize = frames.front().pixelSize](std::span<const Image> inputs) {
        const ops::Operation& operation = ops::operationOf(step);
        // A filter works in three dimensions only after a volume step, and then in one go.
        const bool isFilterOfVolume =
            operation.info.role == OperationInfo::Role::Filter && step.settings.scene.isInVolume;
        std::vector<ops::ReferenceResult> expected;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (operation.referenceOfFrame)
                expected.push_back(operation.referenceOfFrame(step.settings, inputs[i], indices.at(i)));
            else
                expected.push_back(operation.record && !isFilterOfVolume ? ops::referenceOfStep(step, inputs[i])
                                                                         : ops::ReferenceResult{inputs[i]});
        }
        if (operation.info.role == OperationInfo::Role::Volume ? !operation.referenceOfVolume
                                                               : !isFilterOfVolume && !operation.info.joinsTiles)
            return expected;
        std::vector<Image> slices(expected.size());
        std::ranges::transform(expected, slices.begin(), &ops::ReferenceResult::image);
        expected.clear();
        for (const Image& slice : operation.referenceOfVolume(step.settings, slices, pixelSize))
            expected.push_back({slice});
        return expected;
    };
}

ReferenceCheck::Reference ReferenceCheck::referenceInVolume(const Step& step)
{
    return [step](std::span<const Image> slices) {
        return std::vector<ops::ReferenceResult>{
            {.detections = ops::operationOf(step).referenceInVolume(step.settings, slices)}};
    };
}

ImageDifference ReferenceCheck::compare(const Image& got, std::size_t index)
{
    resultType_ = got.type();
    for (std::size_t i = pixels_.size(); i < expected_.size(); ++i)
        pixels_.emplace_back(expected_[i].image, resultType_, operation_->tolerance, operation_->spatialEffect);
    const PixelTolerance& tolerance = pixels_.at(index);
    if (got.shape() == tolerance.expected().shape())
        rerunUntilExplained([&] { return countWrongSamples(got, tolerance); });
    return compareImages(got, tolerance);
}

DetectionDifference ReferenceCheck::compare(const Detections& got, std::size_t index)
{
    for (std::size_t i = detections_.size(); i < expected_.size(); ++i)
        detections_.emplace_back(expected_[i].detections, inputs_.at(i).shape().size());
    DetectionDifference difference;
    rerunUntilExplained([&] {
        difference = detections_.at(index).compare(got);
        return difference.wrong;
    });
    return difference;
}

void ReferenceCheck::rerunUntilExplained(const std::function<std::size_t()>& countUnexplained)
{
    // A few runs explain most rounding errors, so give up if many differences remain: the device is wrong.
    constexpr int runsPerCheck = 4;
    constexpr std::size_t many = 16;
    std::size_t count = countUnexplained();
    std::size_t earlier = count;
    for (int runs = 1; count > 0 && reruns_ < maxReruns; ++runs) {
        rerun();
        count = countUnexplained();
        if (runs % runsPerCheck != 0)
            continue;
        if (count >= many && 4 * count > 3 * earlier)
            return;
        earlier = count;
    }
}

void ReferenceCheck::rerun()
{
    std::vector<Image> inputs(inputs_.size());
    if (!pixels_.empty() && expectedForFloats_.empty()) {
        std::ranges::transform(inputs_, inputs.begin(), [](const Image& in) { return in.as(SampleType::Float32); });
        expectedForFloats_ = inputs_.front().type() == SampleType::Float32 ? expected_ : reference_(inputs);
    }
    Dither dither = ditherOfRun(reruns_++, !detections_.empty(), resultType_);
    for (std::size_t i = 0; i < inputs.size(); ++i, dither.seed += maxReruns)
        inputs[i] = dither.applyTo(inputs_[i]);
    const std::vector<ops::ReferenceResult> dithered = reference_(inputs);
    for (std::size_t i = 0; i < pixels_.size(); ++i)
        pixels_[i].widen(expectedForFloats_.at(i).image, dithered.at(i).image);
    for (std::size_t i = 0; i < detections_.size(); ++i)
        detections_[i].widen(dithered.at(i).detections);
}

} // namespace ocellus::verify
