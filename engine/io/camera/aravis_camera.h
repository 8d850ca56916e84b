#pragma once

#include "engine/io/camera/camera.h"

// GigE Vision and USB3 Vision cameras, and a simulated one, through Aravis.

namespace ocellus::io {

std::vector<CameraInfo> listAravisCameras(CameraSearch search);

/// Null if `id` is neither an IPv4 address nor the ID of a USB3 Vision or simulated camera.
std::unique_ptr<Camera> openAravisCamera(const std::string& id);

} // namespace ocellus::io
