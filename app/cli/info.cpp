#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "engine/data/camera_input.h"
#include "engine/io/inputs.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace ocellus::cli {

namespace {

std::string describeChannels(const Frame& frame)
{
    if (frame.isColour())
        return "RGB";
    return frame.image.shape().channels == 1 ? "grey" : fmt::format("{} channels", frame.image.shape().channels);
}

} // namespace

void info(const std::string& input, const PlaneSelection& planes, bool asJson)
{
    if (cameraIdOf(input)) {
        describeCamera(input, asJson);
        return;
    }
    io::Inputs inputs(std::span(&input, 1), io::OpenErrorPolicy::Throw, planes);
    const Frame first = inputs.read(0, allocateOnHeap);
    const auto [width, height, channels] = first.image.shape();
    const std::string_view type = nameOf(first.image.type());

    Json json{{"source", input},      {"width", width}, {"height", height},
              {"channels", channels}, {"type", type},   {"frames", inputs.frameCount()}};
    std::string text = fmt::format("Size        {}×{}\nType        {}, {}\nFrames      {}\n", width, height, type,
                                   describeChannels(first), inputs.frameCount());
    if (const std::optional<double> rate = inputs.statedRate()) {
        json["frame-rate"] = *rate;
        text += fmt::format("Frame rate  {:.6g} a second\n", *rate);
    }
    const io::Inputs::Source& source = inputs.sources().front();
    const SeriesInfo& series = source.series.all;
    const int allChannels = std::max(static_cast<int>(series.channels.size()), channels);
    const int times =
        source.series.frames->frameCount() == 1 && source.seriesInFile == 1 && series.times * series.slices == 1
            ? inputs.frameCount()
            : series.times;
    json["series"] = source.seriesInFile;
    json["shape"] = {{"t", times}, {"z", series.slices}, {"c", allChannels}, {"y", height}, {"x", width}};
    if (series.channels.size() > 1 || (series.slices > 1 && series.times > 1)) {
        json["hyperstack"] = {{"channels", std::max<std::size_t>(series.channels.size(), 1)},
                              {"slices", series.slices},
                              {"times", series.times}};
        text += fmt::format("Hyperstack  channels {}, slices {}, time points {}\n", allChannels, series.slices,
                            series.times);
    }
    if (std::ranges::any_of(series.channels, [](const Channel& channel) { return !channel.name.empty(); })) {
        std::vector<std::string> names;
        names.reserve(series.channels.size());
        for (const Channel& channel : series.channels)
            names.push_back(channel.name);
        json["channel-names"] = names;
        text += fmt::format("Channels    {}\n", fmt::join(names, ", "));
    }
    if (source.seriesInFile > 1)
        text += fmt::format("Series      {}\n", source.seriesInFile);
    if (const std::optional<PixelSize>& size = first.pixelSize) {
        json["pixel-size"] = {{"x", size->x}, {"y", size->y}, {"z", size->z ? Json(*size->z) : Json()}, {"unit", "µm"}};
        text += fmt::format("Pixel size  {}×{}{} µm\n", size->x, size->y, size->z ? fmt::format("×{}", *size->z) : "");
    }
    if (asJson)
        printJson(json);
    else
        print(text);
}

} // namespace ocellus::cli
