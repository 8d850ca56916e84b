#include "engine/io/camera/aravis_camera.h"

#include "engine/io/camera/aravis.h"

#include <mutex>

// Only single interfaces are used here. Aravis's own arv_update_device_list() and arv_open_device() would broadcast on
// every network.

namespace ocellus::io {
namespace {

constexpr const char* simulatedCameraId = "Fake_1";
constexpr const char* simulatedCameraName = "Simulated droplets";

/// Aravis keeps each interface's list of devices in a global.
std::mutex aravisListMutex;

void addCamerasOn(ArvInterface* bus, CameraInfo::Kind kind, std::vector<CameraInfo>& cameras)
{
    arv_interface_update_device_list(bus);
    for (unsigned i = 0; i < arv_interface_get_n_devices(bus); ++i) {
        const auto text = [&](const char* (*get)(ArvInterface*, unsigned)) { return get(bus, i) ? get(bus, i) : ""; };
        cameras.push_back(
            {text(kind == CameraInfo::Kind::GigE ? arv_interface_get_device_address : arv_interface_get_device_id),
             fmt::format("{} {} ({})", text(arv_interface_get_device_vendor), text(arv_interface_get_device_model),
                         text(arv_interface_get_device_serial_nbr)),
             kind});
    }
}

aravis::Owner<ArvDevice> openGigEDevice(GInetAddress* address)
{
    // Connecting a datagram socket sends nothing, but tells which of the host's addresses leads to the camera.
    constexpr guint16 controlPort = 3956;
    const aravis::Owner<GSocket> socket(
        aravis::call(g_socket_new, G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP));
    const aravis::Owner<GSocketAddress> remote(g_inet_socket_address_new(address, controlPort));
    aravis::call(g_socket_connect, socket.get(), remote.get(), nullptr);
    const aravis::Owner<GSocketAddress> local(aravis::call(g_socket_get_local_address, socket.get()));

    aravis::Owner<ArvDevice> device(
        arv_gv_device_new(g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(local.get())), address, nullptr));
    if (!device)
        throw Error(ErrorKind::File, "no GigE Vision camera answers at that address");
    if (!arv_gv_device_is_controller(ARV_GV_DEVICE(device.get())))
        throw Error(ErrorKind::File, "another program is using it");
    return device;
}

} // namespace

void aravis::throwIfSet(GError* error)
{
    const std::unique_ptr<GError, decltype(&g_error_free)> owner(error, &g_error_free);
    if (error)
        throw Error(ErrorKind::File, "{}", error->message);
}

std::vector<CameraInfo> listAravisCameras(CameraSearch search)
{
    const std::scoped_lock lock(aravisListMutex);
    std::vector<CameraInfo> cameras{{simulatedCameraId, simulatedCameraName, CameraInfo::Kind::Simulated}};
#if ARAVIS_HAS_USB
    addCamerasOn(arv_uv_interface_get_instance(), CameraInfo::Kind::Usb3, cameras);
#endif
    if (search == CameraSearch::Network)
        addCamerasOn(arv_gv_interface_get_instance(), CameraInfo::Kind::GigE, cameras);
    return cameras;
}

std::unique_ptr<Camera> openAravisCamera(const std::string& id)
{
    if (id == simulatedCameraId)
        return aravis::driverOf(aravis::openSimulatedDevice(), simulatedCameraName);
    if (const aravis::Owner<GInetAddress> address(g_inet_address_new_from_string(id.c_str())); address) {
        if (g_inet_address_get_family(address.get()) != G_SOCKET_FAMILY_IPV4)
            throw Error(ErrorKind::Usage, "a GigE Vision camera has an IPv4 address");
        return aravis::driverOf(openGigEDevice(address.get()), {});
    }
#if ARAVIS_HAS_USB
    const std::scoped_lock lock(aravisListMutex);
    if (ArvDevice* device = aravis::call(arv_interface_open_device, arv_uv_interface_get_instance(), id.c_str()))
        return aravis::driverOf(aravis::Owner<ArvDevice>(device), {});
#endif
    return nullptr;
}

} // namespace ocellus::io
