#include "app/cli/camera_options.h"

#include "engine/base/text.h"
#include "engine/document/measurement_options.h"

#include <CLI/CLI.hpp>

namespace ocellus::cli {
namespace {

struct CameraOption {
    const char* name;
    std::string CameraOptions::*text;
    const char* type;
    const char* help;
};

constexpr std::array<CameraOption, 7> allCameraOptions{
    {{"--exposure", &CameraOptions::exposure, "2ms", "A camera's exposure time, in us, ms or s"},
     {"--gain", &CameraOptions::gain, "GAIN", "A camera's gain, in its own unit"},
     {"--camera-region", &CameraOptions::region, "X,Y,W,H", "The part of a camera's sensor to read out"},
     {"--pixel-format", &CameraOptions::pixelFormat, "NAME", "A camera's pixel format, such as Mono12 or BayerRG8"},
     {"--buffer", &CameraOptions::buffer, "SECONDS",
      "How far a run may fall behind its camera before it drops frames; 10 by default"},
     {"--record", &CameraOptions::recording, "FILE", "A camera's frames and time stamps, without loss: .nut"},
     {"--dropped", &CameraOptions::dropLog, "FILE", "A row for each gap in a camera's frames: .csv"}}};

io::Seconds parseBuffer(std::string_view text)
{
    if (const double seconds = parseNumber(text).value_or(-1); seconds >= 0)
        return io::Seconds(seconds);
    throw Error(ErrorKind::Usage, "\"{:.40}\" is not a number of seconds", text);
}

} // namespace

batch::LiveOptions CameraOptions::parse(const std::string& frameRate) const
{
    batch::LiveOptions options{.recording = recording, .dropLogPath = dropLog};
    if (!exposure.empty())
        options.camera.exposure = document::parsed("--exposure", exposure, io::parseExposure);
    if (!gain.empty())
        options.camera.gain = document::parsed("--gain", gain, io::parseGain);
    if (!frameRate.empty())
        options.camera.rate = document::parsed("--frame-rate", frameRate, analysis::parseFrameRate);
    if (!region.empty())
        options.camera.region = document::parsed("--camera-region", region, io::parseSensorRegion);
    if (!pixelFormat.empty())
        options.camera.pixelFormat = pixelFormat;
    if (!buffer.empty())
        options.buffer = document::parsed("--buffer", buffer, parseBuffer);
    return options;
}

void CameraOptions::checkUnused() const
{
    for (const CameraOption& option : allCameraOptions) {
        if (!(this->*option.text).empty())
            throw Error(ErrorKind::Usage, "{} needs a camera as the input, as in camera:ID", option.name);
    }
}

void declareOptions(CLI::App& command, CameraOptions& options)
{
    for (const CameraOption& option : allCameraOptions)
        command.add_option(option.name, options.*option.text, option.help)->type_name(option.type);
}

} // namespace ocellus::cli
