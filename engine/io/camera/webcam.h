#pragma once

#include "engine/io/camera/camera.h"

// Webcams and frame grabbers, through FFmpeg's libavdevice.

namespace ocellus::io {

std::vector<CameraInfo> listWebcams();

/// Null unless `id` is one of listWebcams(), or a link to one.
std::unique_ptr<Camera> openWebcam(const std::string& id);

/// Opens the device with the libavdevice input of that name, such as "v4l2".
std::unique_ptr<Camera> openCaptureDevice(const char* input, const CameraInfo& device);

} // namespace ocellus::io
