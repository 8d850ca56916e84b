#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "engine/io/inputs.h"

#include <fmt/core.h>

namespace ocellus::cli {

void info(const std::string& input, const PlaneSelection& planes, bool asJson)
{
    io::Inputs inputs(std::span(&input, 1), io::OpenErrorPolicy::Throw, planes);
    const Frame first = inputs.read(0, allocateOnHeap);
    const auto [width, height, channels] = first.image.shape();
    const std::string_view type = nameOf(first.image.type());

    Json json{{"source", input},      {"width", width}, {"height", height},
              {"channels", channels}, {"type", type},   {"frames", inputs.frameCount()}};
    std::string text = fmt::format("Size        {}×{}\nType        {}, {}\nFrames      {}\n", width, height, type,
                                   channels == 1 ? "grey" : "RGB", inputs.frameCount());
    if (const std::optional<double> rate = inputs.frameRate()) {
        json["frame-rate"] = *rate;
        text += fmt::format("Frame rate  {:.6g} a second\n", *rate);
    }
    if (const std::optional<io::Hyperstack>& stack = inputs.hyperstack()) {
        json["hyperstack"] = {{"channels", stack->channels}, {"slices", stack->slices}, {"times", stack->times}};
        text += fmt::format("Hyperstack  channels {}, slices {}, time points {}\n", stack->channels, stack->slices,
                            stack->times);
    }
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
