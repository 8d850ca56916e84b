#include "engine/diagnostics/verify/image_difference.h"

#include <fmt/core.h>

#include <cmath>

namespace ocellus::verify {
namespace {

/// Finds the DifferenceCause for two float images that differ.
class CauseFinder {
public:
    CauseFinder(const Image& got, const PixelTolerance& tolerance)
        : got_(got), expected_(tolerance.expected()), shape_(got.shape()), tolerance_(tolerance)
    {
    }

    std::pair<DifferenceCause, std::string> find() const
    {
        const std::span<const float> values = got_.samples<float>();
        const auto isNan = [](float value) { return std::isnan(value); };
        if (std::ranges::all_of(values, [](float value) { return value == 0; }))
            return {DifferenceCause::AllZeros,
                    "the result is all zeros, as when a kernel never ran or wrote elsewhere"};
        if (const auto count = std::ranges::count_if(values, isNan);
            count > std::ranges::count_if(expected_.samples<float>(), isNan))
            return {DifferenceCause::NotANumber,
                    fmt::format("{} values are NaN, as after 0/0 or reading memory that was never written", count)};
        if (isTransposed())
            return {DifferenceCause::Transposed, "the result is transposed, as when x and y are swapped"};
        if (shape_ != expected_.shape())
            return {DifferenceCause::WrongShape, ""};
        if (const int width = wrongBorderWidth(); width > 0)
            return {DifferenceCause::OnlyAtBorder,
                    fmt::format("it is wrong only at the border, {} px wide, as when the edge is handled differently",
                                width)};
        for (const auto& [x, y] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}) {
            if (isShiftedBy(x, y))
                return {DifferenceCause::Shifted,
                        fmt::format(
                            "the result is shifted by a pixel ({:+} in x, {:+} in y), as when an index is off by one",
                            x, y)};
        }
        return {};
    }

private:
    /// Whether each pixel in the box matches the expected pixel at the index `sourceOf(x, y)`.
    template <typename Source>
    bool matchesWithin(const Box& box, Source sourceOf) const
    {
        const std::span<const float> got = got_.samples<float>();
        const std::span<const float> expected = expected_.samples<float>();
        const std::size_t channels = shape_.channels;
        for (std::int64_t y = box.top; y < box.bottom; ++y) {
            for (std::int64_t x = box.left; x < box.right; ++x) {
                for (std::size_t channel = 0; channel < channels; ++channel) {
                    const std::size_t source = sourceOf(x, y) * channels + channel;
                    if (errorBetween(got[(y * shape_.width + x) * channels + channel], expected[source]) >
                        tolerance_.allowedAt(source))
                        return false;
                }
            }
        }
        return !box.isEmpty();
    }

    /// Compares by memory order, so that it also works for an image that is not square.
    bool isTransposed() const
    {
        const Shape wanted = expected_.shape();
        if (wanted.samples() != shape_.samples() || wanted.channels != shape_.channels)
            return false;
        return matchesWithin(Box::of(shape_.size()),
                             [&](std::int64_t x, std::int64_t y) {
                                 const auto [column, row] = std::div(y * shape_.width + x, std::int64_t{wanted.height});
                                 return row * wanted.width + column;
                             }) ||
               (wanted == shape_ && matchesWithin(Box::of(shape_.size()), [&](std::int64_t x, std::int64_t y) {
                    return x * shape_.height + y;
                }));
    }

    bool isShiftedBy(int dx, int dy) const
    {
        const int margin =
            std::max(1, std::min(shape_.width, shape_.height) / 8); // A filter's border does not simply shift.
        return matchesWithin({margin, margin, shape_.width - margin, shape_.height - margin},
                             [&](std::int64_t x, std::int64_t y) { return (y - dy) * shape_.width + x - dx; });
    }

    /// The width of the border that holds all errors, or 0 if that is more than a quarter of the image.
    int wrongBorderWidth() const
    {
        const std::span<const float> got = got_.samples<float>();
        int width = 0;
        for (std::size_t i = 0; i < got.size(); ++i) {
            const auto [y, x] = std::div(static_cast<int>(i / shape_.channels), shape_.width);
            if (errorBetween(got[i], expected_.samples<float>()[i]) > tolerance_.allowedAt(i))
                width = std::max(width, 1 + std::min({x, y, shape_.width - 1 - x, shape_.height - 1 - y}));
        }
        return width <= std::min(shape_.width, shape_.height) / 4 ? width : 0;
    }

    const Image& got_;
    const Image& expected_;
    Shape shape_;
    const PixelTolerance& tolerance_;
};

void measureErrors(const Image& got, const PixelTolerance& tolerance, ImageDifference& difference)
{
    const Shape shape = got.shape();
    difference.image = Image(shape, SampleType::Float32);
    for (std::size_t i = 0; i < difference.samples; ++i) {
        const double error = errorBetween(got.samples<float>()[i], tolerance.expected().samples<float>()[i]);
        difference.image.samples<float>()[i] = static_cast<float>(error);
        const bool isWrong = error > tolerance.allowedAt(i);
        const bool isWorst = std::pair(isWrong, error) > std::pair(difference.wrong > 0, difference.maxError);
        difference.wrong += isWrong;
        if (isWorst) {
            difference.allowed = tolerance.allowedAt(i);
            difference.maxError = error;
            difference.channel = static_cast<int>(i % shape.channels);
            difference.x = static_cast<int>(i / shape.channels % shape.width);
            difference.y = static_cast<int>(i / shape.channels / shape.width);
        }
    }
}

} // namespace

std::string ImageDifference::describe() const
{
    if (image.empty())
        return explanation;
    if (maxError == 0)
        return "every value is the same";
    std::string text = fmt::format("largest error {:.3g} at x {}, y {}{}", maxError, x, y,
                                   image.shape().channels > 1 ? fmt::format(", channel {}", channel) : "");
    text += wrong == 0 ? fmt::format(", where {:.3g} is allowed", allowed)
                       : fmt::format("; {} of {} values are off by more than is allowed, which is {:.3g} there", wrong,
                                     samples, allowed);
    if (wrong > 0 && agrees)
        return text + ", few enough to be rounding errors";
    return explanation.empty() ? text : text + "; " + explanation;
}

std::size_t countWrongSamples(const Image& got, const PixelTolerance& tolerance)
{
    const Image floats = got.as(SampleType::Float32);
    const std::span<const float> values = floats.samples<float>();
    std::size_t wrong = 0;
    bool areOutliers = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (errorBetween(values[i], tolerance.expected().samples<float>()[i]) <= tolerance.allowedAt(i))
            continue;
        ++wrong;
        areOutliers = areOutliers && wrong <= tolerance.maxOutliers() && tolerance.isLikeNeighbours(i, values[i]);
    }
    return areOutliers ? 0 : wrong;
}

ImageDifference compareImages(const Image& got, const Image& expected, ops::Tolerance tolerance)
{
    return compareImages(got, PixelTolerance(expected, got.type(), tolerance));
}

ImageDifference compareImages(const Image& got, const PixelTolerance& tolerance)
{
    const Image floats = got.as(SampleType::Float32);
    const Image& expected = tolerance.expected();
    ImageDifference difference{.samples = got.shape().samples()};
    const bool isSameShape = got.shape() == expected.shape();
    if (isSameShape)
        measureErrors(floats, tolerance, difference);
    if (isSameShape && difference.wrong == 0)
        return difference;

    // Accept outliers unless they have a known cause: an all-zero result differs from a sparse mask in few pixels.
    std::tie(difference.cause, difference.explanation) = CauseFinder(floats, tolerance).find();
    difference.agrees = isSameShape && countWrongSamples(floats, tolerance) == 0 &&
                        difference.cause != DifferenceCause::AllZeros && difference.cause != DifferenceCause::Shifted &&
                        difference.cause != DifferenceCause::Transposed;
    if (!isSameShape) {
        difference.explanation =
            fmt::format("it is {}×{}×{}, and should be {}×{}×{}{}{}", got.shape().width, got.shape().height,
                        got.shape().channels, expected.shape().width, expected.shape().height,
                        expected.shape().channels, difference.explanation.empty() ? "" : "; ", difference.explanation);
    }
    return difference;
}

} // namespace ocellus::verify
