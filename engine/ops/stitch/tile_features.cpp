#include "engine/data/opencv_view.h"
#include "engine/ops/features/keypoint_table.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/stitch/stitch.h"
#include "kernels/stitch/tile_constants.h"

#include <opencv2/imgproc.hpp>

namespace ocellus::ops {
namespace {

/// Mirrors kernels/stitch/tile_points.cl.
struct PatchPoint {
    std::int32_t y, x;
    std::array<float, PatchLength> patch;
    auto operator<=>(const PatchPoint&) const = default;
};

Size thumbnailSizeOf(Shape tile)
{
    const int binning = stitch::TileSet::binningOf(tile.size());
    return {tile.width / binning, tile.height / binning};
}

/// A small tile has thin overlaps, which need denser points.
int pointSpacingOf(Size thumbnail)
{
    constexpr int small = 384;
    return std::max(thumbnail.width, thumbnail.height) < small ? 3 : PatchRadius;
}

Table tableOf(std::vector<PatchPoint> points)
{
    std::sort(points.begin(), points.end());
    std::vector<Keypoint> keypoints(points.size());
    std::ranges::transform(points, keypoints.begin(), [](const PatchPoint& point) {
        return Keypoint{static_cast<float>(point.x), static_cast<float>(point.y), 2 * PatchSide, 0, 1};
    });
    Table table = Table::of<Keypoint>(keypointSchema, keypoints);
    std::ranges::transform(points, table.edit<std::vector<float>>(descriptorField).begin(),
                           [](const PatchPoint& point) {
                               std::vector<float> descriptor(point.patch.begin(), point.patch.end());
                               cv::subtract(descriptor, cv::mean(descriptor), descriptor);
                               cv::normalize(descriptor, descriptor);
                               return descriptor;
                           });
    return table;
}

opencl::DeviceImage record(opencl::Recorder& recorder, const Settings& /*settings*/, const opencl::DeviceImage& input)
{
    const Size size = thumbnailSizeOf(input.shape);
    const opencl::Program program = recorder.program("stitch/tile_points.cl", {opencl::sampleDefine(input.type)});
    const opencl::DeviceImage thumbnail = recorder.image({size.width, size.height, input.shape.channels});
    const opencl::DeviceImage brightness = recorder.image({size.width, size.height});
    recorder.launch(program, "binTile", program.plane(size.width, size.height), input, input.shape.size(),
                    input.shape.channels, stitch::TileSet::binningOf(input.shape.size()), size, thumbnail, brightness);
    const auto blurredBy = [&](double sigma) {
        const opencl::DeviceImage blurred = recorder.image(brightness.shape);
        convolve(recorder, brightness, blurred, gaussianFactors(sigma), Border::Reflect, WeightsSize::Fixed);
        return blurred;
    };
    const opencl::DeviceImage fine = blurredBy(fineSigma);
    const opencl::DeviceImage coarse = blurredBy(coarseSigma);
    const int spacing = pointSpacingOf(size);
    const auto points = recorder.list<PatchPoint>(brightness.shape.pixels() / (spacing + 1) / (spacing + 1));
    recorder.launch(program, "findTilePoints", program.plane(size.width, size.height), fine, coarse, size, spacing,
                    recorder.counts(), points);
    recorder.collectOnWorker(
        [listed = recorder.download(points)](const opencl::Downloads& downloads, Detections& detections) {
            detections.tables.push_back(tableOf({downloads[listed].begin(), downloads[listed].end()}));
        });
    return thumbnail;
}

ReferenceResult cpuReference(const Settings& /*settings*/, const Image& input)
{
    const auto [width, height] = thumbnailSizeOf(input.shape());
    const int binning = stitch::TileSet::binningOf(input.shape().size());
    Image thumbnail({width, height, input.shape().channels}, SampleType::Float32);
    for (int channel = 0; channel < input.shape().channels; ++channel) {
        cv::Mat1f binned;
        cv::resize(stitch::brightnessOf(input.channel(channel))({0, 0, width * binning, height * binning}), binned,
                   {width, height}, 0, 0, cv::INTER_AREA);
        thumbnail.setChannels(channel, fromMat(binned));
    }
    const auto blurredBy = [brightness = stitch::brightnessOf(thumbnail)](double sigma) {
        cv::Mat1f blurred;
        cv::GaussianBlur(brightness, blurred, {2 * gaussianRadius(sigma) + 1, 2 * gaussianRadius(sigma) + 1}, sigma,
                         sigma, cv::BORDER_REFLECT);
        return blurred;
    };
    const cv::Mat1f detail = blurredBy(fineSigma) - blurredBy(coarseSigma);
    const int spacing = pointSpacingOf({width, height});
    cv::Mat1b others = cv::Mat1b::ones(2 * spacing + 1, 2 * spacing + 1);
    others(spacing, spacing) = 0;
    cv::Mat1f strongest;
    cv::dilate(cv::abs(detail), strongest, others);

    std::vector<PatchPoint> points;
    for (int y = PatchRadius; y + PatchRadius < height; ++y) {
        for (int x = PatchRadius; x + PatchRadius < width; ++x) {
            if (std::abs(detail(y, x)) <= strongest(y, x))
                continue;
            PatchPoint& point = points.emplace_back(PatchPoint{y, x, {}});
            for (int i = 0; i < PatchLength; ++i)
                point.patch.at(i) =
                    detail(y - PatchRadius + 2 * (i / PatchSide), x - PatchRadius + 2 * (i % PatchSide));
        }
    }
    return {thumbnail, {{tableOf(points)}}};
}

} // namespace

Operation tileFeaturesOperation()
{
    return {
        .info = {.name = "tile-features",
                 .label = "Tile features",
                 .summary = "Bins a tile, and finds the points that stitch matches."},
        .record = record,
        .reference = cpuReference,
        .footprint = [](const Settings& /*settings*/,
                        Shape input) { return Footprint{.needsFullImage = true, .output = thumbnailSizeOf(input)}; },
        .isListed = false};
}

} // namespace ocellus::ops
