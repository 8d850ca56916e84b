#include "engine/io/camera/camera.h"

#include "engine/base/error.h"
#include "engine/io/camera/aravis_camera.h"
#include "engine/io/camera/webcam.h"

#include <algorithm>
#include <array>

namespace ocellus::io {

#if !OCELLUS_ARAVIS
std::vector<CameraInfo> listAravisCameras(CameraSearch /*search*/)
{
    throw Error(ErrorKind::Usage, "This build has no Aravis, so it cannot use GigE Vision or USB3 Vision cameras.");
}

std::unique_ptr<Camera> openAravisCamera(const std::string& /*id*/)
{
    return nullptr;
}
#endif

Image RawFrame::toImage(const Allocator& allocate) const
{
    if (colours == SensorColours::Grey || colours == SensorColours::Rgb)
        return samples.clone(allocate);
    const std::span<const char> bytes(samples.samples<char>().data(), samples.bytes().size());
    const int bits = samples.type() == SampleType::UInt8 ? 8 : 16;
    return sensorImageOf({bytes.data(), bytes.size()}, {samples.shape().size(), colours, bits, std::endian::native},
                         allocate);
}

std::string_view nameOf(CameraInfo::Kind kind)
{
    constexpr std::array<std::string_view, 4> names{"GigE Vision", "USB3 Vision", "Webcam", "Simulated"};
    return names.at(static_cast<std::size_t>(kind));
}

CameraList listCameras(CameraSearch search)
{
    CameraList list;
    const auto addFrom = [&list](const auto& find) {
        try {
            std::ranges::copy(find(), std::back_inserter(list.cameras));
        } catch (const Error& error) {
            list.problems.emplace_back(error.what());
        }
    };
    addFrom([search] { return listAravisCameras(search); });
    addFrom(listWebcams);
    std::ranges::stable_sort(list.cameras, {}, &CameraInfo::kind);
    return list;
}

std::unique_ptr<Camera> openCamera(const std::string& id)
{
    if (std::unique_ptr<Camera> camera = openAravisCamera(id))
        return camera;
    if (std::unique_ptr<Camera> camera = openWebcam(id))
        return camera;
    throw Error(ErrorKind::File, "there is no such camera. \"ocellus-cli cameras\" lists them. A GigE Vision camera is "
                                 "named by its IP address.");
}

} // namespace ocellus::io
