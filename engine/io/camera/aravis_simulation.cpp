#include "engine/io/camera/aravis.h"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numbers>

namespace ocellus::io::aravis {
namespace {

/// The part of the scene that a region of the sensor sees, as fractions of the light. Dark droplets flow in rows. Their
/// radii are 14 to 18 pixels.
cv::Mat1f dropletsAt(double seconds, const cv::Rect& region)
{
    constexpr double speed = 100;
    constexpr int spacing = 64;
    constexpr double meanRadius = 16;
    constexpr double radiusSwing = 2;
    constexpr double contrast = 0.7;
    cv::Mat1f scene(region.size(), 1.0F);
    for (int row = region.y / spacing; row * spacing < region.br().y; ++row) {
        const double travel = speed * seconds + row * spacing / std::numbers::phi;
        const double y = (row + 0.5) * spacing - region.y;
        for (int column = region.x / spacing - 1; (column - 1) * spacing < region.br().x; ++column) {
            const double x = column * spacing + std::fmod(travel, spacing) - region.x;
            const double serial = std::floor(travel / spacing) - column;
            const double radius = meanRadius + radiusSwing * (std::sin(serial / 5) + std::sin(7 * serial + row)) / 2;
            const cv::Rect cell(static_cast<int>(x) - spacing / 3, static_cast<int>(y) - spacing / 3, 2 * spacing / 3,
                                2 * spacing / 3);
            const cv::Rect seen = cell & cv::Rect({}, region.size());
            for (int v = seen.y; v < seen.br().y; ++v) {
                float* pixels = scene[v];
                for (int u = seen.x; u < seen.br().x; ++u)
                    pixels[u] = static_cast<float>(
                        1 - contrast * std::clamp(radius + 0.5 - std::hypot(u - x, v - y), 0.0, 1.0));
            }
        }
    }
    return scene;
}

void drawSimulatedFrame(ArvBuffer* buffer, void* /*data*/, guint32 exposureMicroseconds, guint32 gain,
                        ArvPixelFormat format)
{
    constexpr double saturatingExposure = 12'500;
    cv::Rect region;
    arv_buffer_get_image_region(buffer, &region.x, &region.y, &region.width, &region.height);
    const int bits = ARV_PIXEL_FORMAT_BIT_PER_PIXEL(format);
    const double white = (bits == 16 ? 65535 : 255) * std::pow(10, gain / 20.0);
    cv::Mat counts;
    dropletsAt(static_cast<double>(arv_buffer_get_timestamp(buffer)) / 1e9, region)
        .convertTo(counts, bits == 16 ? CV_16U : CV_8U, white * exposureMicroseconds / saturatingExposure);
    if (bits == 24)
        cv::cvtColor(counts, counts, cv::COLOR_GRAY2RGB);
    // Aravis has checked that the frame fits, and gives a fill pattern no other access to the pixels.
    auto* pixels = static_cast<std::uint8_t*>(const_cast<void*>(arv_buffer_get_data(buffer, nullptr))); // NOLINT
    std::copy_n(counts.data, counts.total() * counts.elemSize(), pixels);
}

} // namespace

Owner<ArvDevice> openSimulatedDevice()
{
    Owner<ArvDevice> device(call(arv_fake_device_new, "1"));
    arv_fake_camera_set_fill_pattern(arv_fake_device_get_fake_camera(ARV_FAKE_DEVICE(device.get())), drawSimulatedFrame,
                                     nullptr);
    return device;
}

} // namespace ocellus::io::aravis
