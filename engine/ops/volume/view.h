#pragma once

#include "engine/cl/recorder.h"
#include "engine/ops/operation.h"

namespace ocellus {

struct Voxel {
    int x = 0, y = 0, z = 0;
    bool operator==(const Voxel&) const = default;
};

/// How the volume is turned, in degrees: first about its y axis, and then about the screen's level one.
struct Rotation {
    double yaw = 0;
    double pitch = 0;
    bool operator==(const Rotation&) const = default;
};

using Vector3 = std::array<double, 3>;

/// An orthographic view that the whole volume fits into however it is turned.
class VolumeCamera {
public:
    VolumeCamera(const VolumeFormat& volume, Rotation rotation);

    /// Where a place in voxels shows: x and y from 0 to 1 across the view, and z from -0.5 to 0.5 away from the eye.
    Vector3 toView(const Vector3& place) const;
    Vector3 toVolume(const Vector3& inView) const;

private:
    std::array<Vector3, 3> axes_; ///< The view's, in the volume's space
    Vector3 middle_;
    Vector3 voxel_; ///< Its sides, as shares of the volume's diagonal
};

/// The sides of a voxel, where x is 1.
Vector3 voxelAspectOf(const std::optional<PixelSize>& size);

struct VolumeView {
    Voxel crosshair; ///< Where the three sections meet
    Rotation rotation;
    int side = 256;        ///< Of the projection, in pixels; 0 for none
    bool isCoarse = false; ///< Rays skip voxels, for a quick answer while it is being turned
    bool operator==(const VolumeView&) const = default;
};

enum class Pane { Xy, Xz, Zy, Projection };

/// By Pane. All hold floats with interleaved channels, and NaN where there is no voxel or none yet.
template <typename ImageType>
using Panes = std::array<ImageType, 4>;

/// Records what one run of slices adds to the panes. The recorder's input is those slices as rows, and its tile's area
/// tells which they are. The panes are shared, and cleared by the launches that run once.
Panes<DeviceImage> recordView(Recorder& recorder, const VolumeFormat& volume, const VolumeView& view);

} // namespace ocellus
