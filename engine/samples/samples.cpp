#include "engine/samples/samples.h"

#include "engine/core/text.h"
#include "engine/core/version.h"
#include "engine/io/picture_writer.h"
#include "engine/samples/scenes.h"

#include <cmath>
#include <filesystem>

namespace ocellus {
namespace {

constexpr Shape stillShape{1280, 800, 3};
constexpr Shape videoShape{768, 480, 3};
constexpr int videoFrames = 90;
constexpr double videoRate = 30;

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

Image fibres(int /*frame*/)
{
    return drawFibres(stillShape, scatterSegments(stillShape, 18, 5), 1);
}

Image gravel(int /*frame*/)
{
    return drawLeaves(stillShape, 2);
}

} // namespace

std::string Sample::fileName() const
{
    return std::string(name) + (frameCount > 1 ? ".mp4" : ".png");
}

void Sample::write(const std::string& path) const
{
    const std::unique_ptr<Writer> writer = openPictureWriter(path, PictureUse::Shown, {frameCount, videoRate});
    for (int frame = 0; frame < frameCount; ++frame)
        writer->write({.frame = {.time = frame / videoRate}, .picture = draw(frame)});
    writer->close()->commit();
}

std::string Sample::cachedFile() const
{
    const std::filesystem::path folder = cacheFolder(fmt::format("samples-{}", version()));
    std::string path = folder / fileName();
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    if (!std::filesystem::exists(path, ignored))
        write(path);
    return path;
}

std::span<const Sample> samples()
{
    static const std::vector<Sample> all{
        {"droplets", "Droplets", "Circles in a picture", {"circles", "min-radius=10", "max-radius=70"}, 1, droplets},
        {"flow", "Flow", "Circles in a video", {"circles", "min-radius=10", "max-radius=45"}, videoFrames, flow},
        {"fibres", "Fibres", "Line segments", {"segments"}, 1, fibres},
        {"gravel", "Gravel", "SURF keypoints", {"features", "max=800"}, 1, gravel}};
    return all;
}

const Sample& findSample(std::string_view name)
{
    std::vector<std::string_view> known;
    for (const Sample& sample : samples()) {
        if (sample.name == name)
            return sample;
        known.push_back(sample.name);
    }
    throw Error(Fault::Usage, "There is no sample \"{}\". {}", name, suggestion(name, known));
}

} // namespace ocellus
