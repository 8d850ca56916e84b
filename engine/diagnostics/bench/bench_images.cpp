#include "engine/diagnostics/bench/bench_images.h"

#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/inputs.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::bench {

Image noise()
{
    constexpr int side = 4096;
    Image image({side, side}, SampleType::Float32);
    cv::RNG().fill(asMat(image), cv::RNG::UNIFORM, 0, 1);
    return image;
}

ImageMaker noiseIn(SampleType type)
{
    return [type] { return fromMat(asMat(noise()) * (type == SampleType::UInt8 ? UINT8_MAX : UINT16_MAX)).as(type); };
}

ImageMaker blobs(Size size, double sigma)
{
    return [=] {
        cv::Mat1f smooth(size.height, size.width);
        cv::RNG().fill(smooth, cv::RNG::NORMAL, 0, 1);
        cv::GaussianBlur(smooth, smooth, {}, sigma);
        constexpr double seventiethPercentile = 0.5244;
        return fromMat(smooth >
                       seventiethPercentile * cv::norm(smooth) / std::sqrt(static_cast<double>(smooth.total())));
    };
}

Image spiral()
{
    cv::Mat1b mask = cv::Mat1b::zeros(maskSize.height, maskSize.width);
    std::vector<cv::Point> corners;
    for (int low = 0, high = maskSize.width - 1; low < high; low += 4, high -= 4)
        corners.insert(corners.end(),
                       {{std::max(low - 4, 0), low}, {high, low}, {high, high}, {low, high}, {low, low + 4}});
    cv::polylines(mask, corners, false, UINT8_MAX);
    return fromMat(mask);
}

Image checkerboard()
{
    return fromMat(cv::repeat(cv::Mat1b::eye(2, 2) * UINT8_MAX, maskSize.height / 2, maskSize.width / 2));
}

Image firstFrameOf(const std::string& path)
{
    return io::Inputs(std::span(&path, 1)).read(0, allocateOnHeap).image;
}

ImageMaker tiled(const ImageMaker& image, int columns, int rowCount)
{
    return [=] {
        const Image one = image();
        return fromMat(cv::repeat(asMat(one), rowCount, columns));
    };
}

ImageMaker discs(int count, float minRadius, float maxRadius)
{
    return [=] {
        return samples::drawDroplets(fullHd, samples::scatterCircles(fullHd, count, minRadius, maxRadius, 1), 1);
    };
}

Image fibres()
{
    constexpr Shape shape{960, 540};
    return samples::drawFibres(shape, samples::scatterSegments(shape, 12, 1), 1);
}

std::vector<Image> tilesOf(const Image& scene, int count)
{
    const auto sideOf = [count](int length) { return static_cast<int>(length / (0.9 * count + 0.1)); };
    const Size size{sideOf(scene.shape().width), sideOf(scene.shape().height)};
    std::vector<Image> tiles;
    for (int index = 0; index < count * count; ++index) {
        const auto [row, column] = std::div(index, count);
        const int left = 9 * size.width / 10 * column;
        const int top = 9 * size.height / 10 * row;
        tiles.push_back(samples::tileOf(scene, size, {static_cast<float>(left), static_cast<float>(top)}, index + 1));
    }
    return tiles;
}

Image unitDescriptors()
{
    constexpr int length = 64;
    cv::Mat1f rows(2 * descriptorsPerSet, length);
    cv::RNG().fill(rows, cv::RNG::NORMAL, 0, 1);
    for (int row = 0; row < rows.rows; ++row)
        rows.row(row) /= cv::norm(rows.row(row));
    return fromMat(rows);
}

ImageMaker colourNoise()
{
    return [] {
        const Image plane = noiseIn(SampleType::UInt8)();
        cv::Mat colour;
        cv::merge(std::vector<cv::Mat>{asMat(plane), asMat(plane).t(), ~asMat(plane)}, colour);
        return fromMat(colour);
    };
}

} // namespace ocellus::bench
