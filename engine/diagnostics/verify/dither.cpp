#include "engine/diagnostics/verify/dither.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <bit>

namespace ocellus::verify {
namespace {

bool equalsItsNeighbours(const Image& floats, int x, int y, int channel)
{
    const Shape shape = floats.shape();
    const auto equalsAt = [&, centre = floats.at(x, y, channel)](int u, int v) {
        return floats.at(std::clamp(u, 0, shape.width - 1), std::clamp(v, 0, shape.height - 1), channel) == centre;
    };
    return equalsAt(x - 1, y) && equalsAt(x + 1, y) && equalsAt(x, y - 1) && equalsAt(x, y + 1);
}

/// A pseudo-random number from -1 to 1, by a multiplicative hash of the value.
float randomForValue(float value, std::uint64_t key)
{
    constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
    std::uint64_t hash = (key ^ std::bit_cast<std::uint32_t>(value)) * multiplier;
    hash = (hash ^ hash >> 32) * multiplier;
    return static_cast<float>(static_cast<std::int32_t>(hash >> 32)) * 0x1p-31F;
}

} // namespace

Image Dither::applyTo(const Image& image) const
{
    const Image floats = image.as(SampleType::Float32);
    const auto [width, height, channels] = floats.shape();
    cv::RNG random(seed);
    cv::Mat1f randoms(ceilDiv(height, blockSide), ceilDiv(width, blockSide) * channels);
    random.fill(randoms, cv::RNG::UNIFORM, -1, 1);
    const auto randomAt = [&, key = random.state](int x, int y, int channel) {
        if (grouping == Grouping::EqualValues ||
            (grouping == Grouping::FlatAreas && equalsItsNeighbours(floats, x, y, channel)))
            return randomForValue(floats.at(x, y, channel), key);
        return randoms(y / blockSide, x / blockSide * channels + channel);
    };

    Image output = floats.clone();
    auto sample = output.samples<float>().begin();
    for (int y = 0; y < height; ++y) {
        for (int i = 0; i < width * channels; ++i, ++sample) {
            const auto [x, channel] = std::div(i, channels);
            *sample = static_cast<float>(*sample * (1 + amplitude * randomAt(x, y, channel)));
        }
    }
    return output;
}

} // namespace ocellus::verify
