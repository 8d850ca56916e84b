#pragma once

#include "engine/data/image.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace ocellus::io {

using Seconds = std::chrono::duration<double>;

/// What can be set on a camera. In a request, what is unset stays as it is. In a CameraState, the camera lacks it.
struct CameraSettings {
    std::optional<Seconds> exposure;
    std::optional<double> gain; ///< In the camera's own unit, which is usually dB
    std::optional<double> rate; ///< Frames per second
    std::optional<Box> region;  ///< Of the sensor. For a webcam, it starts at 0, 0 and chooses the frame size.
    std::optional<std::string> pixelFormat;
};

/// What a camera reports about itself. It may have rounded the settings that were asked for.
struct CameraState {
    std::string name;
    CameraSettings settings;
    PixelFormat format;                    ///< Of the frames that a pipeline gets
    std::vector<std::string> pixelFormats; ///< Those that it offers and Ocellus reads

    /// The settings, as in "512×512 Mono8, 25 frames a second, exposure 10 ms, gain 0".
    std::string describe() const;
};

// Each parser throws an Error that says what is expected.

/// A time with its unit, as in "250us", "2 ms" or "0.5s".
Seconds parseExposure(std::string_view text);
std::string formatExposure(Seconds exposure);

double parseGain(std::string_view text);

/// "X,Y,W,H", in whole pixels.
Box parseSensorRegion(std::string_view text);
std::string formatSensorRegion(const Box& region);

} // namespace ocellus::io
