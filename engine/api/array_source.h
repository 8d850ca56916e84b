#pragma once

#include "engine/io/inputs.h"

#include <ocellus/result.h>

namespace ocellus::api {

/// Reads the array as a .npy file is read. Frames that are contiguous in it are not copied. The caller keeps the array
/// until the run has ended.
std::shared_ptr<io::Inputs> openArray(const Array& array, const PlaneSelection& planes,
                                      const std::optional<VoxelSize>& voxelSize);

} // namespace ocellus::api
