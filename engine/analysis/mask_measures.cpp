#include "engine/analysis/mask_measures.h"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace ocellus::analysis {
namespace {

using std::numbers::pi;

/// The moments of the pixels' centres. The covariance is in the scene's proportions.
struct Moments {
    double count = 0;
    cv::Vec3d centre;
    cv::Matx33d covariance;

    Moments(std::span<const Chord> chords, Spacing spacing)
    {
        const auto middleOf = [](const Chord& chord) {
            return cv::Vec3d((chord.left + chord.right - 1) / 2.0, chord.y, chord.z);
        };
        for (const Chord& chord : chords) {
            count += chord.right - chord.left;
            centre += (chord.right - chord.left) * middleOf(chord);
        }
        centre /= count;
        for (const Chord& chord : chords) {
            const double length = chord.right - chord.left;
            const cv::Vec3d offset = (middleOf(chord) - centre).mul(cv::Vec3d(spacing.x, spacing.y, spacing.z));
            covariance += length / count * offset * offset.t();
            covariance(0, 0) += length / count * (length * length - 1) / 12 * spacing.x * spacing.x;
        }
    }

    /// Largest first.
    cv::Vec3d deviations() const
    {
        cv::Vec3d values;
        cv::eigen(covariance, values);
        for (double& value : values.val)
            value = std::sqrt(std::max(value, 0.0));
        return values;
    }
};

double boundaryOf(const Mask& mask, std::span<const float> weights)
{
    const Mask onGrid = Mask::of(mask.gridSize(), mask.chords());
    double sum = 0;
    for (const auto [left, right, y, z] : mask.chords()) {
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const auto [across, down, deeper] = neighbourOffsets.at(i);
            for (int x = left; x < right; ++x) {
                if (!onGrid.contains({static_cast<float>(x + across), static_cast<float>(y + down)}, z + deeper))
                    sum += weights[i];
            }
        }
    }
    return sum;
}

/// The convex hull of the pixels' corners, in the scene's proportions.
std::vector<cv::Point2d> hullOf(std::span<const Chord> chords, Spacing spacing)
{
    std::vector<cv::Point> corners;
    for (const auto [left, right, y, z] : chords)
        corners.insert(corners.end(), {{left, y}, {right, y}, {left, y + 1}, {right, y + 1}});
    std::vector<cv::Point> hull;
    cv::convexHull(corners, hull);
    std::vector<cv::Point2d> scaled(hull.size());
    std::ranges::transform(hull, scaled.begin(), [spacing](cv::Point corner) {
        return cv::Point2d(1.0 * corner.x * spacing.x, 1.0 * corner.y * spacing.y);
    });
    return scaled;
}

template <typename Row, typename... Numbers>
Row rowOf(Numbers... numbers)
{
    return {static_cast<float>(numbers)...};
}

ParticleRow measureInPlane(const Mask& mask, Spacing spacing, std::span<const float> weights)
{
    const std::vector<Chord> chords = mask.chords();
    const Moments moments(chords, spacing);
    const std::vector<cv::Point2d> hull = hullOf(chords, spacing);
    double hullArea = 0;
    double feretMax = 0;
    double feretMin = INFINITY;
    for (std::size_t i = 0; i < hull.size(); ++i) {
        const cv::Point2d edge = hull[(i + 1) % hull.size()] - hull[i];
        double width = 0;
        for (const cv::Point2d& other : hull) {
            width = std::max(width, std::abs(edge.cross(other - hull[i])) / cv::norm(edge));
            feretMax = std::max(feretMax, cv::norm(other - hull[i]));
        }
        feretMin = std::min(feretMin, width);
        hullArea += (hull[i] - hull[0]).cross(edge) / 2;
    }
    const double area = moments.count;
    const double perimeter = boundaryOf(mask, weights);
    const cv::Matx33d& c = moments.covariance;
    const double angle = std::fmod(std::atan2(2 * c(0, 1), c(0, 0) - c(1, 1)) / 2 / degree + 180, 180);
    const cv::Vec3d axes = 4 * moments.deviations();
    const Box box = mask.bounds();
    return rowOf<ParticleRow>(moments.centre[0], moments.centre[1], area, 2 * std::sqrt(area / pi), perimeter, axes[0],
                              axes[1], angle, feretMax, feretMin, std::min(4 * pi * area / perimeter / perimeter, 1.0),
                              area / std::abs(hullArea), box.left, box.top, 1.0 * box.width() * spacing.x,
                              1.0 * box.height() * spacing.y);
}

VolumeParticleRow measureInVolume(const Mask& mask, Spacing spacing, std::span<const float> weights)
{
    const std::vector<Chord> chords = mask.chords();
    const Moments moments(chords, spacing);
    std::vector<double> widths;
    for (const auto& [x, y, z, unused] : feretDirections()) {
        const cv::Vec3d step(x * spacing.x, y * spacing.y, z * spacing.z);
        double low = INFINITY;
        double high = -INFINITY;
        for (const Chord& chord : chords) {
            for (const int end : {chord.left, chord.right - 1}) {
                low = std::min(low, step.dot(cv::Vec3d(end, chord.y, chord.z)));
                high = std::max(high, step.dot(cv::Vec3d(end, chord.y, chord.z)));
            }
        }
        widths.push_back(high - low + cv::norm(step, cv::NORM_L1));
    }
    const double volume = moments.count * spacing.z;
    const double diameter = std::cbrt(6 * volume / pi);
    const double surface = boundaryOf(mask, weights);
    const cv::Vec3d axes = std::sqrt(20.0) * moments.deviations();
    const Box box = mask.bounds();
    return rowOf<VolumeParticleRow>(moments.centre[0], moments.centre[1], moments.centre[2], volume, diameter, surface,
                                    axes[0], axes[1], axes[2], std::ranges::max(widths), std::ranges::min(widths),
                                    std::min(pi * diameter * diameter / surface, 1.0), box.left, box.top,
                                    chords.front().z, 1.0 * box.width() * spacing.x, 1.0 * box.height() * spacing.y,
                                    (chords.back().z - chords.front().z + 1.0) * spacing.z);
}

template <typename Row>
Table tableOfRows(const Schema& schema, std::span<const Mask> masks, Spacing spacing,
                  Row (*measure)(const Mask&, Spacing, std::span<const float>))
{
    const std::vector<float> weights = croftonWeights(spacing, schema.isVolumetric());
    std::vector<Row> rows;
    for (const Mask& mask : masks)
        rows.push_back(measure(mask, spacing, weights));
    return Table::of<Row>(schema, rows);
}

/// Sums about the first sample, so that an offset costs no digits.
struct SampleSums {
    double count = 0, first = 0, sum = 0, squares = 0;
    double min = NAN, max = NAN;

    void add(double value)
    {
        if (!std::isfinite(value))
            return;
        if (count++ == 0)
            first = min = max = value;
        sum += value - first;
        squares += (value - first) * (value - first);
        min = std::min(min, value);
        max = std::max(max, value);
    }

    Intensity intensity() const
    {
        const double sd = std::sqrt(std::max(squares - sum * sum / count, 0.0) / std::max(count - 1, 1.0));
        return count == 0 ? Intensity{NAN, NAN, NAN, NAN, 0}
                          : rowOf<Intensity>(first + sum / count, sd, min, max, first * count + sum);
    }
};

} // namespace

Table measureMasks(const Schema& schema, std::span<const Mask> masks, Spacing spacing)
{
    Table table = schema.isVolumetric() ? tableOfRows(schema, masks, spacing, measureInVolume)
                                        : tableOfRows(schema, masks, spacing, measureInPlane);
    if (!masks.empty())
        table.map(masks.front().mapping());
    std::ranges::copy(masks, table.edit<Mask>(fields::mask).begin());
    for (int label = 0; std::int32_t & value : table.edit<std::int32_t>(labelField))
        value = ++label;
    return table;
}

std::vector<Intensity> intensitiesIn(const Mask& mask, std::span<const Image> slices)
{
    const Shape shape = slices.front().shape();
    const auto nearest = [scale = mask.mapping().scale](int index, double offset, int size) {
        return static_cast<std::size_t>(std::clamp(scale * index + offset + 0.5, 0.0, size - 1.0));
    };
    std::vector<SampleSums> sums(shape.channels);
    for (const Chord& chord : mask.chords()) {
        slices[chord.z].visit([&](auto samples) {
            const std::size_t row = nearest(chord.y, mask.mapping().y, shape.height) * shape.width;
            for (int x = chord.left; x < chord.right; ++x) {
                const std::size_t pixel = row + nearest(x, mask.mapping().x, shape.width);
                for (std::size_t channel = 0; channel < sums.size(); ++channel)
                    sums[channel].add(samples[pixel * sums.size() + channel]);
            }
        });
    }
    std::vector<Intensity> intensities(sums.size());
    std::ranges::transform(sums, intensities.begin(), &SampleSums::intensity);
    return intensities;
}

} // namespace ocellus::analysis
