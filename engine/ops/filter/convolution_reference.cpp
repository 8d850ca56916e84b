#include "engine/ops/filter/convolution.h"

#include <opencv2/core.hpp>

namespace ocellus::ops::reference {
namespace {

/// The source index for `i`, or -1 for zero padding.
int sourceOf(int i, int size, Border border)
{
    constexpr std::array kinds{cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101, cv::BORDER_WRAP,
                               cv::BORDER_CONSTANT};
    return cv::borderInterpolate(i, size, kinds.at(static_cast<std::size_t>(border)));
}

} // namespace

Image convolve(const Image& input, const Matrix& weights, Border border)
{
    const Shape shape = input.shape();
    const auto sumAt = [&](int x, int y, int channel) {
        double sum = 0;
        for (int row = 0; row < weights.rows; ++row) {
            const int fromY = sourceOf(y + weights.rows / 2 - row, shape.height, border);
            for (int column = 0; fromY >= 0 && column < weights.columns; ++column) {
                const int fromX = sourceOf(x + weights.columns / 2 - column, shape.width, border);
                sum += fromX < 0 ? 0 : weights.at(row, column) * input.at(fromX, fromY, channel);
            }
        }
        return static_cast<float>(sum);
    };

    Image output(shape, SampleType::Float32);
    auto next = output.samples<float>().begin();
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            for (int channel = 0; channel < shape.channels; ++channel)
                *next++ = sumAt(x, y, channel);
        }
    }
    return output;
}

} // namespace ocellus::ops::reference
