// CPU reference of SURF, in double precision, with an integral image that does not wrap.

#include "engine/ops/common/defects.h"
#include "engine/ops/common/statistics_reference.h"
#include "engine/ops/features/feature_finder.h"
#include "kernels/features/surf_constants.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace ocellus::ops::reference {
namespace {

class IntegralImage {
public:
    explicit IntegralImage(const Image& input)
    {
        const cv::Mat1f values = brightnessOf(replaceDefects(input, Defects::PixelsAndLines));
        const IntensityRange range = intensitiesOf(brightnessOf(input)).range;
        const float headroom = outlierHeadroom * (range.high - range.low);
        const double min = std::max(range.min, range.low - headroom);
        const double max = std::min(range.max, range.high + headroom);
        cv::Mat1d levels(values.size());
        std::ranges::transform(values, levels.begin(), [=](double value) {
            return value > min ? std::floor((std::min(value, max) - min) * (int{MaxQuantised} / (max - min)) + 0.5) : 0;
        });
        cv::integral(levels, sums_, CV_64F);
        cv::integral(~presentIn(values) / 255, missing_, CV_64F);

        const cv::Mat1b isInlier = (values >= range.low) & (values <= range.high);
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(levels, mean, deviation, isInlier);
        variance_ = deviation[0] * deviation[0];

        cv::Mat1d residuals;
        cv::sepFilter2D(levels, residuals, CV_64F, cv::Vec3d(1, -2, 1), cv::Vec3d(1, -2, 1));
        cv::Mat1b isSampled;
        cv::erode(isInlier, isSampled, {}, {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
        isSampled.forEach(
            [](std::uint8_t& flag, const int* at) { flag = (at[1] - at[0]) % NoiseSpacing == 0 ? flag : 0; });
        noise_ = cv::mean(cv::abs(residuals), isSampled)[0] / residualToNoise;
    }

    cv::Size size() const { return {sums_.cols - 1, sums_.rows - 1}; }
    double variance() const { return variance_; }
    double noise() const { return noise_; }
    bool holds(const cv::Rect& box) const { return (box & cv::Rect({}, size())) == box && sumOf(missing_, box) == 0; }
    double sum(const cv::Rect& box) const { return sumOf(sums_, box); }

private:
    static double sumOf(const cv::Mat1d& integral, const cv::Rect& box)
    {
        return integral(box.br()) - integral(box.y, box.br().x) - integral(box.br().y, box.x) + integral(box.tl());
    }

    cv::Mat1d sums_;
    cv::Mat1d missing_; ///< The integral of the mask of NaN
    double variance_ = 0;
    double noise_ = 0;
};

cv::Rect centred(cv::Point centre, int width, int height)
{
    return {centre.x - width / 2, centre.y - height / 2, width, height};
}

double responseAt(const IntegralImage& boxes, cv::Point centre, int size)
{
    if (!boxes.holds(centred(centre, size, size)) || boxes.variance() == 0)
        return 0;
    const int lobe = size / 3;
    const auto lobeAt = [&](int x, int y, int width, int height) {
        return boxes.sum(centred(centre + cv::Point(x, y), width, height));
    };
    const int breadth = 2 * lobe - 1;
    const int corner = (lobe + 1) / 2;
    const double xx =
        lobeAt(-lobe, 0, lobe, breadth) - 2 * lobeAt(0, 0, lobe, breadth) + lobeAt(lobe, 0, lobe, breadth);
    const double yy =
        lobeAt(0, -lobe, breadth, lobe) - 2 * lobeAt(0, 0, breadth, lobe) + lobeAt(0, lobe, breadth, lobe);
    const double xy = lobeAt(-corner, -corner, lobe, lobe) + lobeAt(corner, corner, lobe, lobe) -
                      lobeAt(corner, -corner, lobe, lobe) - lobeAt(-corner, corner, lobe, lobe);
    return (xx * yy - std::pow(mixedWeight * xy, 2)) / std::pow(size, 4) / boxes.variance();
}

/// The responses of one octave, by column, row and layer.
class Octave {
public:
    Octave(const IntegralImage& boxes, int number) : step_(1 << number)
    {
        for (int layer = 0; layer < Layers; ++layer) {
            cv::Mat1d& responses = layers_.emplace_back((boxes.size() + cv::Size(step_ - 1, step_ - 1)) / step_);
            responses.forEach([&](double& response, const int* at) {
                response = responseAt(boxes, cv::Point(at[1], at[0]) * step_, static_cast<int>(sizeOf(layer)));
            });
        }
    }

    int step() const { return step_; }
    cv::Size grid() const { return layers_[0].size(); }
    double sizeOf(double layer) const { return 3 + 6 * step_ * (layer + 1); }
    double at(const cv::Vec3i& cell) const { return layers_[cell[2]](cell[1], cell[0]); }

    bool peaksAt(const cv::Vec3i& cell) const
    {
        for (int i = 0; i < 27; ++i) {
            const double other = at(cell + cv::Vec3i(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1));
            if (other > at(cell) || (other == at(cell) && i < 13))
                return false;
        }
        return true;
    }

    cv::Vec3d offsetOfPeak(const cv::Vec3i& cell) const
    {
        const std::array<cv::Vec3i, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        cv::Vec3d gradient;
        cv::Matx33d curvature;
        for (int i = 0; i < 3; ++i) {
            const cv::Vec3i& a = axes.at(i);
            gradient[i] = (at(cell + a) - at(cell - a)) / 2;
            for (int j = 0; j < 3; ++j) {
                const cv::Vec3i& b = axes.at(j);
                curvature(i, j) = i == j
                                      ? at(cell + a) - 2 * at(cell) + at(cell - a)
                                      : (at(cell + a + b) - at(cell + a - b) - at(cell - a + b) + at(cell - a - b)) / 4;
            }
        }
        return curvature.solve(-gradient, cv::DECOMP_LU);
    }

private:
    int step_;
    std::vector<cv::Mat1d> layers_;
};

void detect(const IntegralImage& boxes, const Octave& octave, double threshold, std::vector<Keypoint>& keypoints)
{
    for (int layer = 1; layer < Layers - 1; ++layer) {
        // The squares of the filter's weights add up to six for each pixel of a lobe.
        const double size = octave.sizeOf(layer);
        const double deviation = boxes.noise() * std::sqrt(6 * size / 3 * (2 * size / 3 - 1)) / (size * size);
        const double minResponse =
            threshold > 0 ? std::max(threshold, std::pow(responseToNoise * deviation, 2) / boxes.variance()) : 0;
        const int footprint = static_cast<int>(octave.sizeOf(layer + 1)) + 2 * octave.step();
        for (int i = 0; i < octave.grid().area(); ++i) {
            const cv::Vec3i cell(i % octave.grid().width, i / octave.grid().width, layer);
            if (!boxes.holds(centred(cv::Point(cell[0], cell[1]) * octave.step(), footprint, footprint)) ||
                octave.at(cell) <= minResponse || !octave.peaksAt(cell))
                continue;
            const cv::Vec3d offset = octave.offsetOfPeak(cell);
            if (cv::norm(offset, cv::NORM_INF) > 1)
                continue;
            const cv::Vec3f position = (cv::Vec3d(cell) + offset) * octave.step();
            keypoints.push_back({position[0], position[1], static_cast<float>(octave.sizeOf(layer + offset[2])), 0,
                                 static_cast<float>(octave.at(cell))});
        }
    }
}

cv::Point2d waveletAt(const IntegralImage& boxes, cv::Point2d position, int radius)
{
    const cv::Rect square = centred({cvFloor(position.x) + 1, cvFloor(position.y) + 1}, 2 * radius, 2 * radius);
    if (!boxes.holds(square))
        return {};
    const cv::Rect left(square.tl(), cv::Size(radius, 2 * radius));
    const cv::Rect top(square.tl(), cv::Size(2 * radius, radius));
    return {boxes.sum(left + cv::Point(radius, 0)) - boxes.sum(left),
            boxes.sum(top + cv::Point(0, radius)) - boxes.sum(top)};
}

double gaussian(cv::Point2d offset, double sigma)
{
    return std::exp(-offset.dot(offset) / (2 * sigma * sigma));
}

float angleOf(const IntegralImage& boxes, const Keypoint& keypoint)
{
    const double scale = scalePerSize * keypoint.size;
    std::array<cv::Point2d, SectorCount> sectors{};
    for (int y = -OrientationRadius; y <= OrientationRadius; ++y) {
        for (int x = -OrientationRadius; x <= OrientationRadius; ++x) {
            if (std::hypot(x, y) >= double{OrientationRadius})
                continue;
            const cv::Point2d gradient =
                gaussian(cv::Point(x, y), orientationSigma) *
                waveletAt(boxes, {keypoint.x + scale * x, keypoint.y + scale * y}, cvRound(2 * scale));
            const double direction = std::atan2(gradient.y, gradient.x);
            for (int i = 0; i < SectorCount; ++i) {
                if (std::cos(direction - 360 * degree * i / double{SectorCount}) >= sectorCosine)
                    sectors.at(i) += gradient;
            }
        }
    }
    const cv::Point2d longest = *std::ranges::max_element(sectors, {}, [](cv::Point2d sum) { return cv::norm(sum); });
    return static_cast<float>(std::fmod(std::atan2(longest.y, longest.x) / degree + 360, 360));
}

/// What one gradient adds to its cell.
cv::Vec<double, 8> termsOf(cv::Point2d gradient, const FeatureSearch& search)
{
    const int count = static_cast<int>(search.descriptorLength()) / Cells;
    cv::Vec<double, 8> terms;
    if (search.isRootSift()) {
        const double bin = (std::atan2(gradient.y, gradient.x) / degree + 180) / 360 * count;
        terms(cvFloor(bin) % count) = cv::norm(gradient) * (cvFloor(bin) + 1 - bin);
        terms((cvFloor(bin) + 1) % count) = cv::norm(gradient) * (bin - cvFloor(bin));
    } else if constexpr (hasSurfDescriptor) {
        const int forU = count == 8 && gradient.y >= 0 ? 4 : 0;
        const int forV = count == 8 && gradient.x >= 0 ? 5 : 1;
        std::tie(terms(forU), terms(forV), terms(forU + 2), terms(forV + 2)) =
            std::tuple(gradient.x, gradient.y, std::abs(gradient.x), std::abs(gradient.y));
    }
    return terms;
}

cv::Mat1f descriptorOf(const IntegralImage& boxes, const Keypoint& keypoint, const FeatureSearch& search)
{
    const double scale = scalePerSize * keypoint.size;
    const cv::Point2d u(std::cos(keypoint.angle * degree), std::sin(keypoint.angle * degree));
    const cv::Point2d v(-u.y, u.x);
    const auto fromMiddle = [](int i, int side) {
        return cv::Point2d(cv::Point(i % side, i / side)) - cv::Point2d(side - 1, side - 1) / 2;
    };
    cv::Mat1d cells(Cells, static_cast<int>(search.descriptorLength()) / Cells);
    for (int cell = 0; cell < cells.rows; ++cell) {
        cv::Vec<double, 8> sums;
        for (int i = 0; i < CellSamples * CellSamples; ++i) {
            const cv::Point2d offset =
                scale * (fromMiddle(cell, CellsAcross) * int{CellSpacing} + fromMiddle(i, CellSamples));
            const cv::Point2d gradient =
                waveletAt(boxes, cv::Point2d(keypoint.x, keypoint.y) + offset.x * u + offset.y * v, cvRound(scale));
            sums += gaussian(fromMiddle(cell, CellsAcross), cellSigma) *
                    gaussian(fromMiddle(i, CellSamples), sampleSigma) *
                    termsOf({gradient.dot(u), gradient.dot(v)}, search);
        }
        std::copy_n(&sums[0], cells.cols, cells[cell]);
    }
    cv::Mat1f descriptor;
    cv::normalize(cells.reshape(1), descriptor, 1, 0, cv::NORM_L2, CV_32F);
    if (search.isRootSift()) {
        cv::normalize(cv::Mat(cv::min(descriptor, histogramCap)), descriptor, 1, 0, cv::NORM_L1);
        cv::sqrt(descriptor, descriptor);
    }
    return descriptor;
}

} // namespace

Table findFeatures(const Image& input, const FeatureSearch& search)
{
    const IntegralImage boxes(input);
    std::vector<Keypoint> keypoints;
    for (int octave = 0; octave < search.octaves; ++octave)
        detect(boxes, Octave(boxes, octave), search.threshold, keypoints);
    std::ranges::stable_sort(keypoints, std::greater{}, &Keypoint::response);
    keypoints.resize(std::min<std::size_t>(keypoints.size(), search.maxCount));

    std::vector<std::vector<float>> descriptors;
    for (Keypoint& keypoint : keypoints) {
        if (search.isOriented())
            keypoint.angle = angleOf(boxes, keypoint);
        if (search.needsDescriptors) {
            const cv::Mat1f descriptor = descriptorOf(boxes, keypoint, search);
            descriptors.emplace_back(descriptor.begin(), descriptor.end());
        }
    }
    Table table = Table::of<Keypoint>(keypointSchema, keypoints);
    if (search.needsDescriptors)
        std::ranges::move(descriptors, table.edit<std::vector<float>>(descriptorField).begin());
    return table;
}

} // namespace ocellus::ops::reference
