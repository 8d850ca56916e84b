#include "engine/diagnostics/samples/samples.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/image_writer.h"
#include "engine/platform/cache_entry.h"
#include "engine/platform/user_folders.h"

#include <opencv2/core.hpp>

#include <cmath>
#include <filesystem>
#include <numbers>

namespace ocellus::samples {
namespace {

constexpr Shape stillShape{1280, 800, 3};
constexpr Shape videoShape{768, 480, 3};
constexpr int videoFrames = 90;
constexpr double videoRate = 30;
constexpr Shape stackShape{384, 320};
constexpr int stackDepth = 120;
constexpr PixelSize stackVoxel{0.4, 0.4, 1.0};

Image droplets(int /*frame*/)
{
    return drawDroplets(stillShape, scatterCircles(stillShape, 150, 13, 62, 7), 1);
}

/// The droplets drift out on the right and come back in on the left, once in the whole clip.
Image flow(int frame)
{
    constexpr float margin = 48;
    constexpr Shape channel{videoShape.width + 2 * static_cast<int>(margin), videoShape.height};
    std::vector<Circle> circles = scatterCircles(channel, 60, 12, 40, 3);
    const float drift = static_cast<float>(channel.width * frame) / videoFrames;
    for (Circle& circle : circles)
        circle.x = std::fmod(circle.x + drift, float{channel.width}) - margin;
    return drawDroplets(videoShape, circles, frame + 1);
}

Image cells(int /*frame*/)
{
    return drawCells(stillShape, scatterCells(stillShape, 190, 4, 19), 1);
}

Image diffusion(int frame)
{
    constexpr double coefficient = 0.5; // px² a frame
    return drawSpots(
        videoShape, diffused(videoShape, scatterCircles(videoShape, 80, 2.5F, 3, 2), frame, coefficient, 1), frame + 1);
}

Image fibres(int /*frame*/)
{
    return drawFibres(stillShape, scatterSegments(stillShape, 18, 5), 1);
}

Image gravel(int /*frame*/)
{
    return drawDeadLeaves(stillShape, 2);
}

/// A camera that pans over gravel and back, while rotating and zooming out.
Image pan(int frame)
{
    static const Image ground = drawDeadLeaves({1900, 1100, 3}, 4);
    const double swing = (1 - std::cos(2 * std::numbers::pi * frame / videoFrames)) / 2;
    return renderView(ground, videoShape.size(),
                      {.x = 480 + 820 * swing, .y = 550, .rotation = 35 * swing, .zoom = 1 - 0.15 * swing});
}

Image blurredFibres(int /*frame*/)
{
    constexpr Shape shape{640, 400};
    const Image sharp = drawFibres(shape, scatterSegments(shape, 70, 3), 1);
    const cv::Mat aboveBackground = asMat(sharp) - cv::mean(asMat(sharp))[0];
    return asSeenByMicroscope(fromMat(aboveBackground), 2.5, 60, 1);
}

constexpr int tilesAcross = 4, tileCount = 12;

/// They overlap by a tenth, and come in no order.
Image tile(int frame)
{
    constexpr Size size{400, 320};
    static const Image scene = drawDeadLeaves({1500, 920}, 5);
    const auto [row, column] = std::div(frame * 7 % tileCount, tilesAcross);
    return tileOf(scene, size,
                  {static_cast<float>(0.9 * size.width * column + frame * 5 % 11),
                   static_cast<float>(0.9 * size.height * row + frame * 3 % 13)},
                  frame + 1);
}

Image embryo(int frame)
{
    return drawEmbryoSlice(stackShape, (frame - stackDepth / 2.0) * *stackVoxel.z / stackVoxel.x, frame + 1);
}

} // namespace

std::string Sample::fileName() const
{
    if (voxel)
        return std::string(name) + ".tif";
    return std::string(name) + (frameCount > 1 ? ".mp4" : ".png");
}

void Sample::write(const std::string& path) const
{
    const std::unique_ptr<io::Writer> writer = io::openImageWriter(
        path, voxel ? io::ImagePurpose::Analysis : io::ImagePurpose::Display, {frameCount, videoRate});
    for (int frame = 0; frame < frameCount; ++frame)
        writer->write({.frame = {.time = frame / videoRate, .pixelSize = voxel}, .image = draw(frame)});
    writer->close()->commit();
}

std::string Sample::cachePath() const
{
    return platform::cacheFolder(fmt::format("samples-{}/{}", version(), fileName()));
}

void cacheIfSample(const std::string& path)
{
    // The stored stamp detects a sample file that is missing or has changed.
    const std::string stampPath = path + ".stamp";
    const auto sample = std::ranges::find(samples(), path, &Sample::cachePath);
    if (sample == samples().end() || platform::loadCacheEntry(stampPath) == platform::fileStampOf(path))
        return;
    std::error_code ignored;
    std::filesystem::create_directories(folderOf(path), ignored);
    sample->write(path);
    platform::storeCacheEntry(stampPath, platform::fileStampOf(path));
}

std::span<const Sample> samples()
{
    static const std::vector<Sample> all{
        {"droplets",
         "Droplets",
         "Count circles",
         "Drag a radius slider, and point at a circle to find its row.",
         {{"circles"}},
         1,
         droplets},
        {"flow",
         "Flow",
         "Size droplets in a video",
         "Press Space to play. Under Measure, set the pixel size; then export a report.",
         {{"circles"}, {"track"}},
         videoFrames,
         flow},
        {"cells",
         "Cells",
         "Count nuclei and foci",
         "Each nucleus has a row, with its count of foci. Under Measure, filter or plot any column.",
         {{"particles"}, {"spots", "channel=1"}},
         1,
         cells},
        {"diffusion",
         "Diffusion",
         "Track spots",
         "Press Space to play. Under Measure, read the diffusion coefficient.",
         {{"spots"}, {"track"}},
         videoFrames,
         diffusion},
        {"fibres",
         "Fibres",
         "Measure fibres",
         "Raise Min length to exclude the short ones.",
         {{"segments"}},
         1,
         fibres},
        {"gravel",
         "Gravel",
         "Find keypoints",
         "Scroll to zoom in, and change how many keypoints are kept.",
         {{"features", "max=800"}},
         1,
         gravel},
        {"embryo",
         "Embryo",
         "Filter a stack",
         "Click in a slice to move through the volume. Export saves a calibrated TIFF.",
         {{"gaussian-3d", "sigma=1"}},
         stackDepth,
         embryo,
         stackVoxel},
        {"blurred",
         "Blurred",
         "Deconvolve",
         "Drag Sigma, and compare with the input. Set Show to psf to see the blur.",
         {{"deconvolve", "sigma=2.5"}},
         1,
         blurredFibres,
         PixelSize{0.1, 0.1}},
        {"tiles",
         "Tiles",
         "Stitch tiles",
         "Each link shows how well two tiles match. Add a detector to measure across the seams.",
         {{"stitch"}},
         tileCount,
         tile,
         PixelSize{2, 2}},
        {"pan", "Pan", "Find an object", {}, {{"match", "steep-views=false"}}, videoFrames, pan}};
    return all;
}

const Sample& findSample(std::string_view name)
{
    return findByName(samples(), "sample", name, &Sample::name);
}

} // namespace ocellus::samples
