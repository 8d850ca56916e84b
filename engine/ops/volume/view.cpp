#include "engine/ops/volume/view.h"

#include <bit>
#include <cmath>

namespace ocellus::ops {
namespace {

using Float4 = std::array<float, 4>;

Float4 between(const Vector3& from, const Vector3& to, double parts)
{
    const auto part = [&](std::size_t axis) { return static_cast<float>((to.at(axis) - from.at(axis)) / parts); };
    return {part(0), part(1), part(2)};
}

opencl::DeviceImage blankPane(opencl::Recorder& recorder, Shape shape)
{
    return {recorder.filledBuffer(shape.samples(), std::bit_cast<std::uint32_t>(NAN)).id, shape};
}

} // namespace

Vector3 voxelAspectOf(const std::optional<PixelSize>& size)
{
    if (!size)
        return {1, 1, 1};
    return {1, size->y / size->x, size->z.value_or(0) > 0 ? *size->z / size->x : 1};
}

VolumeCamera::VolumeCamera(const VolumeFormat& volume, Rotation rotation) : voxel_(voxelAspectOf(volume.pixelSize))
{
    const auto [width, height, channels] = volume.slice.shape;
    middle_ = {(width - 1) / 2.0, (height - 1) / 2.0, (volume.depth - 1) / 2.0};
    const double diagonal = std::hypot(width * voxel_[0], height * voxel_[1], volume.depth * voxel_[2]);
    for (double& side : voxel_)
        side /= diagonal;

    const double yaw = rotation.yaw * degree;
    const double pitch = rotation.pitch * degree;
    axes_ = {{{std::cos(yaw), 0, -std::sin(yaw)},
              {-std::sin(pitch) * std::sin(yaw), std::cos(pitch), -std::sin(pitch) * std::cos(yaw)},
              {std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw)}}};
}

Vector3 VolumeCamera::toView(const Vector3& position) const
{
    Vector3 inView{0.5, 0.5, 0};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t k = 0; k < 3; ++k)
            inView.at(i) += axes_.at(i).at(k) * voxel_.at(k) * (position.at(k) - middle_.at(k));
    }
    return inView;
}

Vector3 VolumeCamera::toVolume(const Vector3& inView) const
{
    Vector3 position = middle_;
    for (std::size_t k = 0; k < 3; ++k)
        position.at(k) +=
            (axes_[0].at(k) * (inView[0] - 0.5) + axes_[1].at(k) * (inView[1] - 0.5) + axes_[2].at(k) * inView[2]) /
            voxel_.at(k);
    return position;
}

Panes<opencl::DeviceImage> recordView(opencl::Recorder& recorder, const VolumeFormat& volume, const VolumeView& view)
{
    const auto [width, height, channels] = volume.slice.shape;
    const int side = std::max(view.side, 1);
    const Panes<opencl::DeviceImage> panes{
        blankPane(recorder, {width, height, channels}), blankPane(recorder, {width, volume.depth, channels}),
        blankPane(recorder, {volume.depth, height, channels}), blankPane(recorder, {side, side, channels})};
    const auto& [xy, xz, zy, projection] = panes;
    const opencl::Program program = recorder.program("volume/view.cl", {opencl::sampleDefine(volume.slice.type)});
    const Box area = recorder.tile().area;
    const std::array<std::int32_t, 4> block{width, height, area.top, area.bottom};

    // A section is a strided copy, given by its first sample in the volume and in the pane.
    const auto cut = [&](const opencl::DeviceImage& pane, Size size, std::size_t from, Size fromStrides,
                         std::size_t to) {
        recorder.launchReduction(program, "copySection", program.plane(size.width, size.height, channels),
                                 recorder.input(), static_cast<std::int32_t>(from), fromStrides, pane,
                                 static_cast<std::int32_t>(to), pane.shape.width, size, channels);
    };
    const auto [x, y, z] = view.crosshair;
    const auto slice = static_cast<int>(volume.slice.shape.pixels());
    if (z >= area.top && z < area.bottom)
        cut(xy, {width, height}, (z - area.top) * slice, {1, width}, 0);
    cut(xz, {width, area.height()}, y * width, {1, slice}, area.top * width);
    cut(zy, {area.height(), height}, x, {slice, width}, area.top);

    if (view.side == 0)
        return panes;

    // A ray takes one step per voxel along its dominant axis, or one per output pixel's length in a coarse view.
    const VolumeCamera camera(volume, view.rotation);
    const double corner = 0.5 / view.side;
    const Vector3 first = camera.toVolume({corner, corner, 0});
    const Vector3 behind = camera.toVolume({corner, corner, 1});
    const Float4 depth = between(first, behind, 1);
    const double voxels = std::max({std::abs(depth[0]), std::abs(depth[1]), std::abs(depth[2])});
    const double steps = view.isCoarse ? std::min<double>(voxels, view.side) : voxels;
    opencl::Grid grid = program.plane(view.side, view.side, channels);
    constexpr double workPerStep = 16;
    grid.work = workPerStep * static_cast<double>(projection.shape.samples()) * steps * area.height() / volume.depth;
    recorder.launchReduction(program, "castRays", grid, recorder.input(), block, channels, between({}, first, 1),
                             between(first, camera.toVolume({corner + 1, corner, 0}), view.side),
                             between(first, camera.toVolume({corner, corner + 1, 0}), view.side),
                             between(first, behind, steps), projection, view.side);
    return panes;
}

} // namespace ocellus::ops
