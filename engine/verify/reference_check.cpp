#include "engine/verify/reference_check.h"

#include "engine/verify/dither.h"

#include <algorithm>

namespace ocellus {
namespace {

constexpr int maxReruns = 24;

/// Each dither is followed by its opposite, so a near tie falls the other way in one of the two.
Dither ditherOfRun(int run, bool makesFindings, SampleType resultType)
{
    const auto pair = static_cast<std::size_t>(run / 2);
    const double sign = run % 2 == 0 ? 1 : -1;
    constexpr double rounding = 32 * std::numeric_limits<float>::epsilon();
    if (!makesFindings && resultType != SampleType::UInt8) {
        // Blocks show what a wide filter with weights of both signs loses by cancellation.
        constexpr std::array blockSides{1, 8, 64, 2};
        return {sign * rounding, pair + 1, Dither::Grouping::Blocks, blockSides.at(pair % blockSides.size())};
    }
    // Detectors round positions and angles too, which a larger change of the pixels stands in for. The largest is a
    // quarter of a step of 8 bits.
    constexpr std::array amplitudes{16 * rounding, 256 * rounding, rounding};
    // Keeping equal values equal leaves the automatic levels as they are, but cannot break the ties of a symmetry.
    return {sign * amplitudes.at(pair % amplitudes.size()), pair + 1,
            pair % 2 == 0 ? Dither::Grouping::EqualValues : Dither::Grouping::FlatAreas};
}

} // namespace

ReferenceCheck::ReferenceCheck(const Operation& operation, std::vector<Image> inputs, Reference reference)
    : operation_(&operation), inputs_(std::move(inputs)), reference_(std::move(reference)),
      expected_(reference_(inputs_))
{
}

ReferenceCheck::Reference ReferenceCheck::referenceOf(const Step& step, std::span<const Frame> frames)
{
    std::vector<int> indices(frames.size());
    std::ranges::transform(frames, indices.begin(), &Frame::index);
    return [step, indices, pixelSize = frames.front().pixelSize](std::span<const Image> inputs) {
        const Operation& operation = operationOf(step);
        std::vector<Expectation> expected;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (operation.referenceOfFrame)
                expected.push_back(operation.referenceOfFrame(step.settings, inputs[i], indices.at(i)));
            else
                expected.push_back(operation.record ? operation.reference(step.settings, inputs[i])
                                                    : Expectation{inputs[i]});
        }
        if (!operation.referenceOfVolume)
            return expected;
        std::vector<Image> slices(expected.size());
        std::ranges::transform(expected, slices.begin(), &Expectation::picture);
        expected.clear();
        for (const Image& slice : operation.referenceOfVolume(step.settings, slices, pixelSize))
            expected.push_back({slice});
        return expected;
    };
}

PictureDifference ReferenceCheck::compare(const Image& got, std::size_t index)
{
    resultType_ = got.type();
    for (std::size_t i = pixels_.size(); i < expected_.size(); ++i)
        pixels_.emplace_back(expected_[i].picture, resultType_, operation_->leeway, operation_->placing);
    const PixelTolerance& tolerance = pixels_.at(index);
    if (got.shape() == tolerance.expected().shape())
        rerunUntilExplained([&] { return countWrongSamples(got, tolerance); });
    return comparePictures(got, tolerance);
}

FindingsDifference ReferenceCheck::compare(const Findings& got, std::size_t index)
{
    for (std::size_t i = findings_.size(); i < expected_.size(); ++i)
        findings_.emplace_back(expected_[i].findings, inputs_.at(i).shape().size());
    FindingsDifference difference;
    rerunUntilExplained([&] {
        difference = findings_.at(index).compare(got);
        return difference.wrong;
    });
    return difference;
}

void ReferenceCheck::rerunUntilExplained(const std::function<std::size_t()>& countUnexplained)
{
    // Most of what rounding caused is explained within a few runs, so many that stay are the device's fault.
    constexpr int runsToJudge = 4;
    constexpr std::size_t many = 16;
    std::size_t count = countUnexplained();
    std::size_t earlier = count;
    for (int runs = 1; count > 0 && reruns_ < maxReruns; ++runs) {
        rerun();
        count = countUnexplained();
        if (runs % runsToJudge != 0)
            continue;
        if (count >= many && 4 * count > 3 * earlier)
            return;
        earlier = count;
    }
}

void ReferenceCheck::rerun()
{
    std::vector<Image> inputs(inputs_.size());
    if (!pixels_.empty() && ofPlainFloats_.empty()) {
        std::ranges::transform(inputs_, inputs.begin(), [](const Image& in) { return in.as(SampleType::Float32); });
        ofPlainFloats_ = inputs_.front().type() == SampleType::Float32 ? expected_ : reference_(inputs);
    }
    Dither dither = ditherOfRun(reruns_++, !findings_.empty(), resultType_);
    for (std::size_t i = 0; i < inputs.size(); ++i, dither.seed += maxReruns)
        inputs[i] = dither.applyTo(inputs_[i]);
    const std::vector<Expectation> dithered = reference_(inputs);
    for (std::size_t i = 0; i < pixels_.size(); ++i)
        pixels_[i].widen(ofPlainFloats_.at(i).picture, dithered.at(i).picture);
    for (std::size_t i = 0; i < findings_.size(); ++i)
        findings_[i].widen(dithered.at(i).findings);
}

} // namespace ocellus
