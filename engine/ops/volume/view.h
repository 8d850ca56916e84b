#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"

namespace ocellus::ops {

/// A voxel's coordinates.
struct Voxel {
    int x = 0, y = 0, z = 0;
    bool operator==(const Voxel&) const = default;
};

/// The volume's rotation in degrees: first about its y axis, then about the screen's horizontal axis.
struct Rotation {
    double yaw = 0;
    double pitch = 0;
    bool operator==(const Rotation&) const = default;
};

using Vector3 = std::array<double, 3>;

/// An orthographic camera that fits the whole volume at any rotation.
class VolumeCamera {
public:
    VolumeCamera(const VolumeFormat& volume, Rotation rotation);

    /// From voxel to view coordinates: x and y from 0 to 1, and z from -0.5 (near) to 0.5 (far).
    Vector3 toView(const Vector3& position) const;
    Vector3 toVolume(const Vector3& inView) const;

private:
    std::array<Vector3, 3> axes_; ///< The view's axes in the volume's space
    Vector3 middle_;
    Vector3 voxel_; ///< A voxel's sides, as fractions of the volume's diagonal
};

/// A voxel's side lengths, relative to x.
Vector3 voxelAspectOf(const std::optional<PixelSize>& size);

/// What the volume viewer asks for: three orthogonal sections and a maximum intensity projection.
struct VolumeView {
    Voxel crosshair; ///< Where the three sections meet
    Rotation rotation;
    int side = 256;        ///< Of the projection, in pixels; 0 for none
    bool isCoarse = false; ///< Rays skip voxels, for a fast preview while rotating
    bool operator==(const VolumeView&) const = default;
};

/// The volume viewer's four images.
enum class Pane { Xy, Xz, Zy, Projection };

/// One image per Pane: floats with interleaved channels, and NaN where there is no voxel or it is not yet drawn.
template <typename ImageType>
using Panes = std::array<ImageType, 4>;

/// Records the launches that add a range of slices to the panes. The recorder's input holds those slices as rows, and
/// its tile's area says which they are. The panes are shared between tiles, and cleared only once.
Panes<opencl::DeviceImage> recordView(opencl::Recorder& recorder, const VolumeFormat& volume, const VolumeView& view);

} // namespace ocellus::ops
