#include "engine/data/shapes.h"

#include <opencv2/core/matx.hpp>

#include <cmath>
#include <complex>

namespace ocellus::inline data {

Ellipse Ellipse::of(const Circle& circle, double pixelAspect)
{
    const double root = std::sqrt(pixelAspect);
    return withAxes({circle.x, circle.y}, circle.radius / root, circle.radius * root, 0, circle.score);
}

Ellipse Ellipse::withAxes(Point centre, double along, double across, double degrees, float score)
{
    const double turned = along < across ? degrees + 90 : degrees;
    const auto angle = static_cast<float>(turned - 180 * std::floor(turned / 180));
    return {centre.x,
            centre.y,
            static_cast<float>(std::max(along, across)),
            static_cast<float>(std::min(along, across)),
            angle < 180 ? angle : 0,
            score};
}

Circle Ellipse::asCircle() const
{
    return {x, y, static_cast<float>(std::sqrt(double{a} * b)), score};
}

Point Ellipse::normalised(Point point) const
{
    const std::complex<double> offset =
        std::complex<double>(point.x - x, point.y - y) * std::polar(1.0, -angle * degree);
    return {static_cast<float>(offset.real() / a), static_cast<float>(offset.imag() / b)};
}

bool Ellipse::contains(Point point) const
{
    const auto [along, across] = normalised(point);
    return std::hypot(along, across) < 1;
}

Ellipse Ellipse::scaled(double alongX, double alongY) const
{
    const Point centre{static_cast<float>(alongX * x), static_cast<float>(alongY * y)};
    if (alongX == alongY)
        return withAxes(centre, alongX * a, alongX * b, angle, score);
    // The squared semi-axes are the eigenvalues of M Mᵀ, where M maps the unit circle onto the ellipse.
    const double cosine = std::cos(angle * degree);
    const double sine = std::sin(angle * degree);
    const cv::Matx22d m(alongX * a * cosine, -alongX * b * sine, alongY * a * sine, alongY * b * cosine);
    const cv::Matx22d square = m * m.t();
    const std::complex<double> spread((square(0, 0) - square(1, 1)) / 2, square(0, 1));
    const double major = std::sqrt(cv::trace(square) / 2 + std::abs(spread));
    return withAxes(centre, major, alongX * alongY * a * b / major, std::arg(spread) / 2 / degree, score);
}

Polygon Polygon::inscribedIn(const Ellipse& ellipse, int count)
{
    Polygon polygon{ellipse.x, ellipse.y};
    const std::complex<double> turn = std::polar(1.0, ellipse.angle * degree);
    for (int i = 0; i < count; ++i) {
        const double phase = 360 * degree * i / count;
        const std::complex<double> offset =
            turn * std::complex(ellipse.a * std::cos(phase), ellipse.b * std::sin(phase));
        polygon.vertices.push_back(
            {ellipse.x + static_cast<float>(offset.real()), ellipse.y + static_cast<float>(offset.imag())});
    }
    return polygon;
}

Ellipse mapped(const Ellipse& ellipse, const ScaleOffset& mapping)
{
    return Ellipse::withAxes(mapping.apply({ellipse.x, ellipse.y}), mapping.scale * ellipse.a,
                             mapping.scale * ellipse.b, ellipse.angle, ellipse.score);
}

Homography conjugated(const Homography& homography, const ScaleOffset& mapping)
{
    const auto matrixOf = [](const ScaleOffset& any) {
        return cv::Matx33d(any.scale, 0, any.x, 0, any.scale, any.y, 0, 0, 1);
    };
    const cv::Matx33d product = matrixOf(mapping) * cv::Matx33d(homography.data()) * matrixOf(mapping.inverse());
    return std::to_array(product.val);
}

} // namespace ocellus::inline data
