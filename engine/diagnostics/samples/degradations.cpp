#include "engine/diagnostics/samples/degradations.h"

#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/scenes.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace ocellus::samples {

Image withNoise(const Image& image, double deviation, double blur, int seed)
{
    cv::Mat1f grain(image.shape().height, image.shape().width);
    cv::RNG(seed).fill(grain, cv::RNG::NORMAL, 0, 1);
    if (blur > 0)
        cv::GaussianBlur(grain, grain, {}, blur);
    // Halve the contrast about mid-grey, to limit clipping.
    const Image values = image.as(SampleType::Float32);
    return fromMat(64 + 0.5 * (asMat(values) + grain * (deviation * std::sqrt(grain.total()) / cv::norm(grain))))
        .as(SampleType::UInt8);
}

Image withOcclusion(const Image& image)
{
    const Image barred = image.as(SampleType::Float32).clone();
    asMat(barred).forEach<float>([](float& value, const int* at) {
        const double fromBar = std::abs(std::remainder(0.8 * at[1] + 0.6 * at[0], 33));
        value = static_cast<float>(std::lerp(8, value, std::clamp((fromBar - 4.5) / 2, 0.0, 1.0)));
    });
    return barred.as(image.type());
}

Image tileOf(const Image& scene, Size size, Point corner, int seed)
{
    const Image floats = scene
                             .cropped(Box::of({size.width + 1, size.height + 1})
                                          .translated(cvFloor(corner.x), cvFloor(corner.y))
                                          .intersected(Box::of(scene.shape().size())))
                             .as(SampleType::Float32);
    cv::Mat1f tile;
    cv::getRectSubPix(asMat(floats), {size.width, size.height},
                      cv::Point2f(corner.x - std::floor(corner.x), corner.y - std::floor(corner.y)) +
                          cv::Point2f(cv::Point(size.width - 1, size.height - 1)) / 2,
                      tile);
    cv::Mat1f noise(tile.size());
    cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, 2);
    constexpr double cornerLoss = 0.25;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const cv::Point2d place((x + 0.5) / size.width - 0.5, (y + 0.5) / size.height - 0.5);
            tile(y, x) *= static_cast<float>(1 - 2 * cornerLoss * place.dot(place));
        }
    }
    return fromMat(tile + noise).as(scene.type());
}

Image asSeenByMicroscope(const Image& scene, double sigma, double photons, int seed)
{
    const Image floats = scene.as(SampleType::Float32);
    cv::Mat1f light;
    cv::GaussianBlur(asMat(floats) * photons, light, {}, sigma);
    cv::Mat1f noise(light.size());
    cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, 1);
    constexpr double readVariance = 4;
    constexpr double offset = 100;
    cv::Mat1f deviation;
    cv::sqrt(light + readVariance, deviation);
    return fromMat(light + noise.mul(deviation) + offset).as(SampleType::UInt16);
}

Image drawDottedCircles(Shape shape, std::span<const Circle> circles, int seed)
{
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    std::vector<Circle> dots;
    for (const Circle& circle : circles) {
        const auto count = static_cast<int>(turn * circle.radius / 7);
        for (int i = 0; i < count; ++i) {
            const float angle = turn * static_cast<float>(i) / static_cast<float>(count);
            dots.push_back(
                {circle.x + circle.radius * std::cos(angle), circle.y + circle.radius * std::sin(angle), 1.7F});
        }
    }
    return drawDroplets(shape, dots, seed);
}

} // namespace ocellus::samples
