#include "engine/annotate/display.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace ocellus {
namespace {

std::vector<float> sampleOf(const Image& picture)
{
    // A prime step, or 1, so that it does not fall in with the channels or the width.
    constexpr std::size_t enough = 1 << 16;
    std::size_t step = 1;
    for (const std::size_t prime : {7, 31, 127, 509, 2039})
        step = picture.shape().samples() / prime >= enough ? prime : step;
    std::vector<float> sample;
    picture.visit([&](auto values) {
        for (std::size_t i = 0; i < values.size(); i += step) {
            if (std::isfinite(values[i]))
                sample.push_back(values[i]);
        }
    });
    return sample;
}

float quantile(std::vector<float>& values, double share)
{
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

} // namespace

DisplayRange displayRangeOf(const FrameResult& result)
{
    if (result.picture.type() == SampleType::UInt8)
        return {};
    std::vector<float> values = sampleOf(result.picture);
    if (values.empty())
        return {};

    // A few stray values, such as hot pixels or a sharpened edge's overshoot, must not set the range.
    constexpr double outliers = 0.001;
    constexpr double overshoot = 0.1;
    DisplayRange range{quantile(values, outliers), quantile(values, 1 - outliers)};
    if (range.black == range.white)
        range = {quantile(values, 0), quantile(values, 1)};
    if (quantile(values, overshoot) < 0 && range.white > 0 && -range.black > range.white / 3) {
        const float reach = std::max(-range.black, range.white);
        return {-reach, reach};
    }
    const bool isStill8Bit = result.frame.image.type() == SampleType::UInt8 && quantile(values, 1 - overshoot) < 256;
    if (isStill8Bit && range.white > 0)
        return {};
    return range.black < range.white ? range : DisplayRange{range.black - 1, range.black + 1};
}

QImage render(const Image& picture, DisplayRange range)
{
    const Shape shape = picture.shape();
    QImage shown(shape.width, shape.height, QImage::Format_RGB32);
    if (shown.isNull())
        throw std::bad_alloc();
    const float gain = 255 / (range.white - range.black);
    const auto level = [&](float value) {
        return qRound(std::min(255.0F, std::max(0.0F, (value - range.black) * gain)));
    };
    picture.visit([&](auto values) {
        auto* pixel = reinterpret_cast<QRgb*>(shown.bits());
        if (shape.channels == 1) {
            for (const auto value : values)
                *pixel++ = qRgb(level(value), level(value), level(value));
        } else {
            for (std::size_t i = 0; i < values.size(); i += 3)
                *pixel++ = qRgb(level(values[i]), level(values[i + 1]), level(values[i + 2]));
        }
    });
    return shown;
}

} // namespace ocellus
