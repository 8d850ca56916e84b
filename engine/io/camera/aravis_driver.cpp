#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "engine/io/camera/aravis.h"
#include "engine/io/camera/frame_clock.h"
#include "engine/io/camera/genicam_pixels.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <tuple>

namespace ocellus::io::aravis {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

/// A numeric setting of a camera.
struct Feature {
    std::string_view name;
    gboolean (*isAvailable)(ArvCamera*, GError**);
    double (*get)(ArvCamera*, GError**);
    void (*set)(ArvCamera*, double, GError**);
    void (*getBounds)(ArvCamera*, double*, double*, GError**);
    std::string (*format)(double) = [](double value) { return fmt::format("{:.6g}", value); };

    std::optional<double> valueOn(ArvCamera* camera) const
    {
        GError* error = nullptr;
        const double value = isAvailable(camera, nullptr) ? get(camera, &error) : NAN;
        const bool isKnown = !error && std::isfinite(value);
        g_clear_error(&error);
        return isKnown ? std::optional(value) : std::nullopt;
    }

    /// Aravis would clamp a value that is out of range, without a word.
    void check(ArvCamera* camera, double value) const
    {
        constexpr double rounding = 1e-6;
        if (!isAvailable(camera, nullptr))
            throw Error(ErrorKind::Usage, "it has no {} to set", name);
        double min = 0;
        double max = 0;
        call(getBounds, camera, &min, &max);
        if (value < min - rounding * std::abs(min) || value > max + rounding * std::abs(max))
            throw Error(ErrorKind::Usage, "its {} must be from {} to {}, not {}", name, format(min), format(max),
                        format(value));
    }
};

constexpr Feature exposureFeature{"exposure",
                                  arv_camera_is_exposure_time_available,
                                  arv_camera_get_exposure_time,
                                  arv_camera_set_exposure_time,
                                  arv_camera_get_exposure_time_bounds,
                                  [](double value) { return formatExposure(Microseconds(value)); }};
constexpr Feature gainFeature{"gain", arv_camera_is_gain_available, arv_camera_get_gain, arv_camera_set_gain,
                              arv_camera_get_gain_bounds};
constexpr Feature rateFeature{"frame rate", arv_camera_is_frame_rate_available, arv_camera_get_frame_rate,
                              arv_camera_set_frame_rate, arv_camera_get_frame_rate_bounds};

class Driver : public Camera {
public:
    Driver(Owner<ArvDevice> device, std::string name)
        : device_(std::move(device)), camera_(call(arv_camera_new_with_device, device_.get())), name_(std::move(name))
    {
        const auto text = [this](const char* (*get)(ArvCamera*, GError**)) {
            const char* value = get(camera_.get(), nullptr);
            return std::string(value ? value : "");
        };
        if (name_.empty())
            name_ = text(arv_camera_get_vendor_name) + " " + text(arv_camera_get_model_name);
        const auto onLost = +[](ArvDevice* /*device*/, std::atomic<bool>* isLost) { *isLost = true; };
        g_signal_connect(device_.get(), "control-lost", reinterpret_cast<GCallback>(onLost), isLost_.get());
    }

    ~Driver() override
    {
        if (!*isLost_) {
            stop();
            return;
        }
        // Aravis tries for many seconds to take leave of a camera that is gone.
        runOnThreadPool(
            [flag = isLost_, stream = stream_.release(), camera = camera_.release(), device = device_.release()] {
                const std::tuple owners{Owner<ArvStream>(stream), Owner<ArvCamera>(camera), Owner<ArvDevice>(device)};
            });
    }

    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

    void configure(const CameraSettings& settings) override
    {
        // The size of a frame cannot change while frames are taken. next() starts again.
        if (settings.pixelFormat || settings.region)
            stop();
        if (settings.pixelFormat)
            setPixelFormat(*settings.pixelFormat);
        if (settings.region)
            setRegion(*settings.region);
        // The rate and the exposure limit each other, so the one that makes room goes first.
        const bool slowsDown = settings.rate && settings.rate < rateFeature.valueOn(camera_.get());
        if (slowsDown)
            set(rateFeature, *settings.rate);
        if (settings.exposure) {
            if (arv_camera_is_exposure_auto_available(camera_.get(), nullptr))
                call(arv_camera_set_exposure_time_auto, camera_.get(), ARV_AUTO_OFF);
            set(exposureFeature, Microseconds(*settings.exposure).count());
        }
        if (settings.rate && !slowsDown)
            set(rateFeature, *settings.rate);
        if (settings.gain) {
            if (arv_camera_is_gain_auto_available(camera_.get(), nullptr))
                call(arv_camera_set_gain_auto, camera_.get(), ARV_AUTO_OFF);
            set(gainFeature, *settings.gain);
        }
    }

    CameraState state() override
    {
        const Box area = region();
        CameraState state{name_,
                          {.gain = gainFeature.valueOn(camera_.get()), .region = area, .pixelFormat = pixelFormat()},
                          readablePixelFormat().imageFormat({area.width(), area.height()}),
                          pixelFormats()};
        if (const std::optional<double> rate = rateFeature.valueOn(camera_.get()); rate > 0)
            state.settings.rate = rate;
        if (const std::optional<double> exposure = exposureFeature.valueOn(camera_.get()))
            state.settings.exposure = Microseconds(*exposure);
        return state;
    }

    void start() override
    {
        constexpr std::size_t bufferedBytes = std::size_t{64} << 20;
        format_ = readablePixelFormat();
        arv_camera_set_acquisition_mode(camera_.get(), ARV_ACQUISITION_MODE_CONTINUOUS, nullptr); // Some have no other.
        payload_ = std::max(call(arv_camera_get_payload, camera_.get()), 1U);
        stream_.reset(call(arv_camera_create_stream, camera_.get(), nullptr, nullptr));
        if (ARV_IS_GV_STREAM(stream_.get()))
            g_object_set(stream_.get(), "socket-buffer", ARV_GV_STREAM_SOCKET_BUFFER_AUTO, nullptr);
        for (std::size_t i = 0; i < std::clamp<std::size_t>(bufferedBytes / payload_, 8, 64); ++i)
            arv_stream_push_buffer(stream_.get(), arv_buffer_new_allocate(payload_));
        lastId_.reset();
        damaged_ = 0;
        call(arv_camera_start_acquisition, camera_.get());
        lastSignOfLife_ = lastWholeFrame_ = Clock::now();
    }

    std::optional<RawFrame> next() override
    {
        constexpr guint64 waitMicroseconds = 50'000;
        if (!stream_)
            start();
        const auto giveBack = [this](ArvBuffer* buffer) { arv_stream_push_buffer(stream_.get(), buffer); };
        const std::unique_ptr<ArvBuffer, decltype(giveBack)> buffer(
            arv_stream_timeout_pop_buffer(stream_.get(), waitMicroseconds), giveBack);
        if (buffer && arv_buffer_get_status(buffer.get()) == ARV_BUFFER_STATUS_SUCCESS)
            return frameOf(buffer.get());
        checkConnected();
        if (buffer)
            countDamaged();
        return std::nullopt;
    }

private:
    void stop()
    {
        if (stream_ && !*isLost_)
            arv_camera_stop_acquisition(camera_.get(), nullptr);
        stream_.reset();
    }

    void set(const Feature& feature, double value)
    {
        feature.check(camera_.get(), value);
        call(feature.set, camera_.get(), value);
    }

    std::string pixelFormat()
    {
        const char* name = call(arv_camera_get_pixel_format_as_string, camera_.get());
        return name ? name : "";
    }

    std::vector<std::string> pixelFormats()
    {
        guint count = 0;
        const std::unique_ptr<const char*, decltype(&g_free)> names(
            call(arv_camera_dup_available_pixel_formats_as_strings, camera_.get(), &count), &g_free);
        std::vector<std::string> readable(names.get(), names.get() + count);
        std::erase_if(readable, [](const std::string& name) { return !GenicamFormat::named(name); });
        std::ranges::sort(readable, naturalLess);
        return readable;
    }

    void setPixelFormat(const std::string& name)
    {
        const std::vector<std::string> offered = pixelFormats();
        const auto found = std::ranges::find(offered, toLower(name), toLower);
        if (found == offered.end())
            throw Error(ErrorKind::Usage, "its pixel format must be one of {}, not \"{:.40}\"",
                        fmt::join(offered, ", "), name);
        call(arv_camera_set_pixel_format_from_string, camera_.get(), found->c_str());
    }

    /// A camera that starts in another format, such as YUV, is switched to the first one that can be read.
    GenicamFormat readablePixelFormat()
    {
        if (!GenicamFormat::named(pixelFormat()) && !pixelFormats().empty())
            setPixelFormat(pixelFormats().front());
        if (const std::optional<GenicamFormat> format = GenicamFormat::named(pixelFormat()))
            return *format;
        throw Error(ErrorKind::File, "it sends {}, and Ocellus reads only grey, Bayer and RGB of 8 to 16 bits",
                    pixelFormat());
    }

    Box region()
    {
        int x = 0;
        int y = 0;
        Size size;
        call(arv_camera_get_region, camera_.get(), &x, &y, &size.width, &size.height);
        return Box::of(size).translated(x, y);
    }

    /// Rounds it down to the camera's steps.
    void setRegion(const Box& wanted)
    {
        Size sensor;
        arv_camera_get_sensor_size(camera_.get(), &sensor.width, &sensor.height, nullptr);
        if (sensor.width > 0 && sensor.height > 0 && wanted.intersected(Box::of(sensor)) != wanted)
            throw Error(ErrorKind::Usage, "the region {} does not lie within its sensor of {}×{}",
                        formatSensorRegion(wanted), sensor.width, sensor.height);
        const auto rounded = [this](int value, int minSteps, gint (*getStep)(ArvCamera*, GError**)) {
            const int step = std::max(getStep(camera_.get(), nullptr), 1);
            return std::max(value / step, minSteps) * step;
        };
        call(arv_camera_set_region, camera_.get(), rounded(wanted.left, 0, arv_camera_get_x_offset_increment),
             rounded(wanted.top, 0, arv_camera_get_y_offset_increment),
             rounded(wanted.width(), 1, arv_camera_get_width_increment),
             rounded(wanted.height(), 1, arv_camera_get_height_increment));
    }

    RawFrame frameOf(ArvBuffer* buffer)
    {
        if (arv_buffer_get_n_parts(buffer) == 0 ||
            (arv_buffer_get_part_data_type(buffer, 0) != ARV_BUFFER_PART_DATA_TYPE_2D_IMAGE))
            throw Error(ErrorKind::File, "it sends data that is not a plain image");
        std::size_t size = 0;
        const auto* bytes = static_cast<const std::uint8_t*>(arv_buffer_get_part_data(buffer, 0, &size));
        if (ARV_IS_FAKE_STREAM(stream_.get())) // A fill pattern cannot state how much it wrote.
            size = payload_;
        int rowPadding = 0;
        int imagePadding = 0;
        arv_buffer_get_part_padding(buffer, 0, &rowPadding, &imagePadding);
        RawFrame frame =
            format_.unpack({bytes, size}, {arv_buffer_get_part_width(buffer, 0), arv_buffer_get_part_height(buffer, 0)},
                           rowPadding, allocate_);
        const guint64 stamp = arv_buffer_get_timestamp(buffer);
        frame.stamp = std::chrono::nanoseconds(stamp != 0 ? stamp : arv_buffer_get_system_timestamp(buffer));
        // A damaged frame may lack its ID, so it is counted by the gap between the whole ones.
        const guint64 id = arv_buffer_get_frame_id(buffer);
        frame.lostBefore = lastId_ ? framesBetween(*lastId_, id) : 0;
        lastId_ = id;
        damaged_ = 0;
        lastSignOfLife_ = lastWholeFrame_ = Clock::now();
        return frame;
    }

    void countDamaged()
    {
        constexpr int maxInRow = 20;
        constexpr std::chrono::seconds patience(10);
        if (++damaged_ > maxInRow && Clock::now() - lastWholeFrame_ > patience)
            throw Error(ErrorKind::File,
                        "none of its last {} frames arrived whole. Lower its rate or its region, or "
                        "check its cable and the network's packet size.",
                        damaged_);
    }

    /// A camera may be silent because it waits for a trigger, so it is asked for a register.
    void checkConnected()
    {
        if (!*isLost_ && Clock::now() - lastSignOfLife_ > std::chrono::seconds(1)) {
            guint32 value = 0;
            if (!arv_device_read_register(device_.get(), 0, &value, nullptr))
                *isLost_ = true;
            lastSignOfLife_ = Clock::now();
        }
        if (*isLost_)
            throw Error(ErrorKind::File, "it was unplugged, or no longer answers");
    }

    /// Set by Aravis's threads, so it must outlive the device.
    std::shared_ptr<std::atomic<bool>> isLost_ = std::make_shared<std::atomic<bool>>();
    Owner<ArvDevice> device_;
    Owner<ArvCamera> camera_;
    Owner<ArvStream> stream_;
    std::string name_;
    GenicamFormat format_;
    std::size_t payload_ = 0; ///< The bytes of a frame
    Allocator allocate_ = pooledAllocator();
    std::optional<guint64> lastId_;
    int damaged_ = 0; ///< Frames since the last whole one
    Clock::time_point lastSignOfLife_, lastWholeFrame_;
};

} // namespace

std::unique_ptr<Camera> driverOf(Owner<ArvDevice> device, std::string name)
{
    return std::make_unique<Driver>(std::move(device), std::move(name));
}

} // namespace ocellus::io::aravis
