#pragma once

#include "engine/io/camera/camera_settings.h"
#include "engine/io/video/sensor_image.h"

namespace ocellus::io {

/// A frame as a camera delivers it.
struct RawFrame {
    Image samples;                               ///< In the camera's counts. Bayer data is still a mosaic.
    SensorColours colours = SensorColours::Grey; ///< Never Bgr
    std::chrono::nanoseconds stamp{};            ///< By the camera's clock
    std::optional<std::int64_t> lostBefore;      ///< Since the previous frame. None if the camera does not count.

    /// Grey or RGB, with a mosaic interpolated.
    Image toImage(const Allocator& allocate) const;
};

/// A camera's driver. Use it from one thread at a time. Errors give the cause but not the camera's name.
class Camera {
public:
    virtual ~Camera() = default;

    /// Throws if the camera lacks a setting, or the value is outside its range. It may be called after start().
    virtual void configure(const CameraSettings& settings) = 0;
    virtual CameraState state() = 0;

    /// Starts taking frames, until it is destroyed.
    virtual void start() = 0;

    /// Waits briefly for the next frame. Throws if the camera is gone.
    virtual std::optional<RawFrame> next() = 0;
};

/// A camera that can be opened.
struct CameraInfo {
    enum class Kind { GigE, Usb3, Webcam, Simulated };

    std::string id; ///< For a GigE Vision camera, its address
    std::string name;
    Kind kind = Kind::Webcam;
};

/// As in "GigE Vision".
std::string_view nameOf(CameraInfo::Kind kind);

enum class CameraSearch {
    Local,   ///< Sends nothing to any network
    Network, ///< Also broadcasts on every network interface, and waits a second for answers
};

/// The cameras found, and why a kind of camera could not be looked for.
struct CameraList {
    std::vector<CameraInfo> cameras;
    std::vector<std::string> problems;
};

CameraList listCameras(CameraSearch search);

/// Never broadcasts: only an ID that is an address leads to the network, and only to that address.
std::unique_ptr<Camera> openCamera(const std::string& id);

} // namespace ocellus::io
