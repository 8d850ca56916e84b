#include "engine/verify/difference.h"

#include <fmt/core.h>

#include <cmath>

namespace ocellus {
namespace {

double errorBetween(float got, float expected)
{
    if (got == expected || (std::isnan(got) && std::isnan(expected)))
        return 0;
    return std::isfinite(got) && std::isfinite(expected) ? std::abs(double{got} - expected)
                                                         : std::numeric_limits<double>::infinity();
}

double largestFiniteIn(const Image& floats)
{
    double largest = 0;
    for (const float value : floats.samples<float>())
        largest = std::max<double>(largest, std::isfinite(value) ? std::abs(value) : 0);
    return largest;
}

/// Tries explanations on two float pictures that differ.
class Diagnosis {
public:
    Diagnosis(const Image& got, const Image& expected, double allowed, Leeway leeway)
        : got_(got), expected_(expected), shape_(got.shape()), allowed_(allowed), leeway_(leeway)
    {
    }

    std::pair<Cause, std::string> find() const
    {
        const std::span<const float> values = got_.samples<float>();
        const auto isNan = [](float value) { return std::isnan(value); };
        if (std::ranges::all_of(values, [](float value) { return value == 0; }))
            return {Cause::AllZeros, "the result is all zeros, as when a kernel never ran or wrote elsewhere"};
        if (const auto count = std::ranges::count_if(values, isNan);
            count > std::ranges::count_if(expected_.samples<float>(), isNan))
            return {Cause::NotANumber,
                    fmt::format("{} values are NaN, as after 0/0 or reading memory that was never written", count)};
        if (isTransposed())
            return {Cause::Transposed, "the result is transposed, as when x and y are swapped"};
        if (shape_ != expected_.shape())
            return {Cause::OtherShape, ""};
        if (const int width = wrongBorder(); width > 0)
            return {Cause::OnlyAtBorder,
                    fmt::format("it is wrong only at the border, {} px wide, as when the edge is handled differently",
                                width)};
        for (const auto& [x, y] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}) {
            if (isShiftedBy(x, y))
                return {Cause::Shifted,
                        fmt::format(
                            "the result is shifted by a pixel ({:+} in x, {:+} in y), as when an index is off by one",
                            x, y)};
        }
        return {};
    }

private:
    /// Whether each pixel of the box is the expected one that `sourceOf(x, y)` numbers.
    template <typename Source>
    bool holdsWithin(const Box& box, Source sourceOf) const
    {
        const std::span<const float> got = got_.samples<float>();
        const std::span<const float> expected = expected_.samples<float>();
        const std::size_t channels = shape_.channels;
        double spare = leeway_.outliers * static_cast<double>(got.size());
        for (std::int64_t y = box.top; y < box.bottom && spare >= 0; ++y) {
            for (std::int64_t x = box.left; x < box.right; ++x) {
                for (std::size_t channel = 0; channel < channels; ++channel)
                    spare -= errorBetween(got[(y * shape_.width + x) * channels + channel],
                                          expected[sourceOf(x, y) * channels + channel]) > allowed_;
            }
        }
        return spare >= 0 && !box.isEmpty();
    }

    /// In memory, so that it also shows on a picture that is not square.
    bool isTransposed() const
    {
        const Shape wanted = expected_.shape();
        if (wanted.samples() != shape_.samples() || wanted.channels != shape_.channels)
            return false;
        return holdsWithin(Box::of(shape_.size()),
                           [&](std::int64_t x, std::int64_t y) {
                               const auto [column, row] = std::div(y * shape_.width + x, std::int64_t{wanted.height});
                               return row * wanted.width + column;
                           }) ||
               (wanted == shape_ && holdsWithin(Box::of(shape_.size()),
                                                [&](std::int64_t x, std::int64_t y) { return x * shape_.height + y; }));
    }

    bool isShiftedBy(int across, int down) const
    {
        const int margin =
            std::max(1, std::min(shape_.width, shape_.height) / 8); // A filter's border shifts otherwise.
        return holdsWithin({margin, margin, shape_.width - margin, shape_.height - margin},
                           [&](std::int64_t x, std::int64_t y) { return (y - down) * shape_.width + x - across; });
    }

    /// 0 if errors lie further in than a quarter of the picture.
    int wrongBorder() const
    {
        const std::span<const float> got = got_.samples<float>();
        int width = 0;
        for (std::size_t i = 0; i < got.size(); ++i) {
            const auto [y, x] = std::div(static_cast<int>(i / shape_.channels), shape_.width);
            if (errorBetween(got[i], expected_.samples<float>()[i]) > allowed_)
                width = std::max(width, 1 + std::min({x, y, shape_.width - 1 - x, shape_.height - 1 - y}));
        }
        return width <= std::min(shape_.width, shape_.height) / 4 ? width : 0;
    }

    const Image& got_;
    const Image& expected_;
    Shape shape_;
    double allowed_;
    Leeway leeway_;
};

void measure(const Image& got, const Image& expected, PictureDifference& difference)
{
    const Shape shape = got.shape();
    difference.picture = Image(shape, SampleType::Float32);
    for (std::size_t i = 0; i < difference.samples; ++i) {
        const double error = errorBetween(got.samples<float>()[i], expected.samples<float>()[i]);
        difference.picture.samples<float>()[i] = static_cast<float>(error);
        difference.wrong += error > difference.allowed;
        if (error > difference.largest) {
            difference.largest = error;
            difference.channel = static_cast<int>(i % shape.channels);
            difference.x = static_cast<int>(i / shape.channels % shape.width);
            difference.y = static_cast<int>(i / shape.channels / shape.width);
        }
    }
}

} // namespace

std::string PictureDifference::describe() const
{
    if (picture.empty())
        return explanation;
    if (largest == 0)
        return "every value is the same";
    std::string text = fmt::format("largest error {:.3g} at x {}, y {}{}", largest, x, y,
                                   picture.shape().channels > 1 ? fmt::format(", channel {}", channel) : "");
    text += wrong == 0 ? fmt::format(", where {:.3g} is allowed", allowed)
                       : fmt::format("; {} of {} values are off by more than {:.3g}", wrong, samples, allowed);
    if (wrong > 0 && agrees)
        return text + ", as few as rounding can tip";
    return explanation.empty() ? text : text + "; " + explanation;
}

PictureDifference comparePictures(const Image& got, const Image& expected, Leeway leeway)
{
    const Image gotFloats = got.as(SampleType::Float32);
    const Image expectedFloats = expected.as(SampleType::Float32);
    PictureDifference difference{.allowed = leeway.error * largestFiniteIn(expectedFloats),
                                 .samples = got.shape().samples()};
    const bool isAlike = got.shape() == expected.shape();
    if (isAlike)
        measure(gotFloats, expectedFloats, difference);
    difference.agrees = isAlike && difference.wrong == 0;
    if (difference.agrees)
        return difference;

    // A few stray samples are let pass, but not if they show a cause: a sparse mask is nearly all zeros when right.
    std::tie(difference.cause, difference.explanation) =
        Diagnosis(gotFloats, expectedFloats, difference.allowed, {}).find();
    const bool isFew =
        isAlike && static_cast<double>(difference.wrong) <= leeway.outliers * static_cast<double>(difference.samples);
    difference.agrees = isFew && (difference.cause == Cause::Unknown || difference.cause == Cause::OnlyAtBorder);
    if (!isFew && difference.cause == Cause::Unknown)
        std::tie(difference.cause, difference.explanation) =
            Diagnosis(gotFloats, expectedFloats, difference.allowed, leeway).find();
    if (!isAlike) {
        difference.explanation =
            fmt::format("it is {}×{}×{}, and should be {}×{}×{}{}{}", got.shape().width, got.shape().height,
                        got.shape().channels, expected.shape().width, expected.shape().height,
                        expected.shape().channels, difference.explanation.empty() ? "" : "; ", difference.explanation);
    }
    return difference;
}

} // namespace ocellus
