#include "tests/support/images.h"

#include <random>

namespace ocellus::test {

Image randomImage(Shape shape, SampleType type, unsigned seed)
{
    std::mt19937 random(seed);
    const double top = type == SampleType::UInt8 ? 255 : 65535;
    std::uniform_real_distribution<double> values(type == SampleType::Float32 ? -1 : 0,
                                                  type == SampleType::Float32 ? 1 : top);
    return generateImage(shape, type, [&](int, int, int) { return values(random); });
}

std::vector<Image> randomStack(Shape shape, SampleType type, int depth)
{
    std::vector<Image> stack(depth);
    for (int z = 0; z < depth; ++z)
        stack[z] = randomImage(shape, type, z + 1);
    return stack;
}

Image generateImage(Shape shape, SampleType type, const std::function<double(int, int, int)>& valueAt)
{
    Image image(shape, SampleType::Float32);
    int i = 0;
    for (float& sample : image.samples<float>()) {
        const int pixel = i / shape.channels;
        sample = static_cast<float>(valueAt(pixel % shape.width, pixel / shape.width, i++ % shape.channels));
    }
    return image.as(type);
}

Image rescaled(const Image& image, double gain, double offset, SampleType type)
{
    return generateImage(image.shape(), type,
                         [&](int x, int y, int channel) { return gain * image.at(x, y, channel) + offset; });
}

double relativeError(const Image& actual, const Image& expected)
{
    if (actual.shape() != expected.shape())
        return std::numeric_limits<double>::infinity();
    const Image got = actual.as(SampleType::Float32);
    const Image wanted = expected.as(SampleType::Float32);
    float error = 0;
    float scale = std::numeric_limits<float>::min();
    for (std::size_t i = 0; i < got.shape().samples(); ++i) {
        const float a = got.samples<float>()[i];
        const float b = wanted.samples<float>()[i];
        if (std::isnan(a) != std::isnan(b))
            return std::numeric_limits<double>::infinity();
        error = std::fmax(error, std::abs(a - b));
        scale = std::fmax(scale, std::abs(b));
    }
    return double{error} / scale;
}

double distance(const Circle& a, const Circle& b)
{
    return std::max(std::hypot(a.x - b.x, a.y - b.y), std::abs(a.radius - b.radius));
}

double distance(const Ellipse& a, const Ellipse& b)
{
    const double turn = std::abs(std::sin((a.angle - b.angle) * degree));
    return std::max<double>(
        {std::hypot(a.x - b.x, a.y - b.y), std::abs(a.a - b.a), std::abs(a.b - b.b), (a.a - a.b) * turn});
}

double distance(const Segment& a, const Segment& b)
{
    return std::min(std::max(std::hypot(a.x1 - b.x1, a.y1 - b.y1), std::hypot(a.x2 - b.x2, a.y2 - b.y2)),
                    std::max(std::hypot(a.x1 - b.x2, a.y1 - b.y2), std::hypot(a.x2 - b.x1, a.y2 - b.y1)));
}

double distance(const Keypoint& a, const Keypoint& b)
{
    return std::max(std::hypot(a.x - b.x, a.y - b.y), std::abs(a.size - b.size));
}

} // namespace ocellus::test
