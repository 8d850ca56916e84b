#pragma once

#include "engine/data/yuv_image.h"
#include "engine/opencl/recorder.h"

namespace ocellus::ops {

/// Converts the host's interleaved channels to the device's planar layout. A grey image is returned unchanged.
opencl::DeviceImage splitChannels(opencl::Recorder& recorder, const opencl::DeviceImage& interleaved);

/// Converts the device's planar layout to the host's interleaved channels. A grey image is returned unchanged.
opencl::DeviceImage joinChannels(opencl::Recorder& recorder, const opencl::DeviceImage& planes);

/// Copies one channel between two images of one size and type.
void copyPlane(opencl::Recorder& recorder, const opencl::DeviceImage& from, int fromChannel,
               const opencl::DeviceImage& to, int toChannel);

/// From YuvImage::packed() to interleaved RGB.
opencl::DeviceImage convertYuv(opencl::Recorder& recorder, const opencl::DeviceImage& packed, const YuvFormat& format);

} // namespace ocellus::ops
