#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "engine/data/camera_input.h"
#include "engine/io/camera/camera_stream.h"

#include <fmt/ranges.h>

namespace ocellus::cli {

void cameras(bool searchesNetwork, bool asJson)
{
    const io::CameraList list = io::listCameras(searchesNetwork ? io::CameraSearch::Network : io::CameraSearch::Local);
    std::size_t width = 0;
    for (const io::CameraInfo& camera : list.cameras)
        width = std::max(width, cameraInputOf(camera.id).size());
    Json json = Json::array();
    std::string text;
    for (const auto& [id, name, kind] : list.cameras) {
        json.push_back({{"id", id}, {"input", cameraInputOf(id)}, {"kind", io::nameOf(kind)}, {"name", name}});
        text += fmt::format("{:<{}}  {:<11}  {}\n", cameraInputOf(id), width, io::nameOf(kind), name);
    }
    if (asJson)
        printJson(json);
    else
        print(text);

    Console console;
    for (const std::string& problem : list.problems)
        console.warn(problem);
    if (!searchesNetwork)
        console.info("To look for GigE Vision cameras too, add --network. That sends a broadcast on every network.");
}

void describeCamera(const std::string& input, bool asJson)
{
    const io::CameraState state = io::CameraStream(input, {}).state();
    const auto [width, height, channels] = state.format.shape;
    Json json{{"source", input},
              {"width", width},
              {"height", height},
              {"channels", channels},
              {"type", nameOf(state.format.type)},
              {"frames", nullptr},
              {"series", 1},
              {"shape", {{"t", nullptr}, {"z", 1}, {"c", channels}, {"y", height}, {"x", width}}},
              {"camera", state.name}};
    std::string text = fmt::format("Camera      {}\nSize        {}×{}\nType        {}, {}\n", state.name, width, height,
                                   nameOf(state.format.type), channels == 1 ? "grey" : "RGB");
    const auto add = [&](const char* key, const Json& value, std::string_view label, const std::string& shown) {
        json[key] = value;
        text += fmt::format("{:<12}{}\n", label, shown);
    };
    const auto& [exposure, gain, rate, region, pixelFormat] = state.settings;
    if (rate)
        add("frame-rate", *rate, "Frame rate", fmt::format("{:.6g} a second", *rate));
    if (exposure)
        add("exposure", exposure->count(), "Exposure", io::formatExposure(*exposure));
    if (gain)
        add("gain", *gain, "Gain", fmt::format("{:.6g}", *gain));
    if (region)
        add("camera-region", {region->left, region->top, width, height}, "Region", io::formatSensorRegion(*region));
    if (pixelFormat)
        add("pixel-format", *pixelFormat, "Format", *pixelFormat);
    if (!state.pixelFormats.empty())
        add("pixel-formats", state.pixelFormats, "Formats", fmt::format("{}", fmt::join(state.pixelFormats, ", ")));
    if (asJson)
        printJson(json);
    else
        print(text);
}

} // namespace ocellus::cli
