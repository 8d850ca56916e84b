#include "engine/opencl/opencl.h"

#include "engine/platform/gpu_drivers.h"

#include <algorithm>
#include <bit>

namespace ocellus::opencl {
namespace {

bool isUsable(const cl::Device& device)
{
    const char* gpus = std::getenv("OCELLUS_GPUS");
    const bool isForbidden =
        gpus && std::string_view(gpus) == "none" && (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
    // Buffers are copied as raw bytes, and the specification allows devices of either endianness.
    const bool hasOurByteOrder =
        (device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != 0) == (std::endian::native == std::endian::little);
    // The embedded profile may lack 64-bit integers.
    const bool isFull = device.getInfo<CL_DEVICE_PROFILE>() == "FULL_PROFILE";
    return !isForbidden && hasOurByteOrder && isFull && device.getInfo<CL_DEVICE_AVAILABLE>() &&
           device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>();
}

bool offers(const cl::Context& context, const cl::ImageFormat& wanted)
{
    std::vector<cl::ImageFormat> formats;
    context.getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &formats);
    return std::ranges::any_of(formats, [&](const cl::ImageFormat& format) {
        return format.image_channel_order == wanted.image_channel_order &&
               format.image_channel_data_type == wanted.image_channel_data_type;
    });
}

std::vector<cl::Device> findDevices()
{
    // The loader reports "no platform" as an error, and one broken platform must not hide the others.
    cl_uint platformCount = 0;
    if (!platform::loadOpenClLoader() || clGetPlatformIDs(0, nullptr, &platformCount) != CL_SUCCESS ||
        platformCount == 0)
        return {};
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);

    std::vector<cl::Device> usable;
    for (const cl::Platform& each : platforms) {
        try {
            std::vector<cl::Device> devices;
            each.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const cl::Device& device : devices) {
                if (isUsable(device))
                    usable.push_back(device);
            }
        } catch (const cl::Error&) {
            continue;
        }
    }
    return usable;
}

bool canStillAllocate(const cl::Context& context)
{
    try {
        const cl_int value = 0;
        const cl::CommandQueue queue(context);
        queue.enqueueWriteBuffer(cl::Buffer(context, CL_MEM_READ_WRITE, sizeof value), CL_TRUE, 0, sizeof value,
                                 &value);
        queue.finish();
        return true;
    } catch (const cl::Error&) {
        return false;
    }
}

OutOfDeviceMemory outOfMemory(const cl::Error& error)
{
    return {ErrorKind::Device,
            "The OpenCL device ran out of memory ({} gave error {}). Close other programs that use it, or choose "
            "another device.",
            error.what(), error.err()};
}

} // namespace

const std::vector<cl::Device>& allDevices()
{
    // Never destroyed: some drivers have already unloaded when static destructors run.
    static const auto* const devices = new std::vector(translateErrors(findDevices));
    return *devices;
}

cl::Image2D makeFloatImage(const cl::Context& context, Size size)
{
    const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
    const cl::ImageFormat greyFloats(CL_R, CL_FLOAT);
    const auto [width, height, depth] = regionOf(size);
    if (!device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() || !offers(context, greyFloats))
        throw Error(ErrorKind::Usage,
                    "this OpenCL device has no images of one float, so \"in\" must be a global const float*");
    const std::size_t widest = device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
    const std::size_t tallest = device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
    if (width > widest || height > tallest)
        throw Error(ErrorKind::Usage, "an image2d_t on this OpenCL device is at most {}×{}, and the image is {}×{}",
                    widest, tallest, width, height);
    return translateAllocationErrors(
        context, [&] { return cl::Image2D(context, CL_MEM_READ_ONLY, greyFloats, size.width, size.height); });
}

void failToAllocate(const cl::Context& context, const cl::Error& error)
{
    // A lost context gives this error too, but then every call fails.
    if (error.err() == CL_OUT_OF_RESOURCES && canStillAllocate(context))
        throw outOfMemory(error);
    fail(error);
}

void fail(const cl::Error& error)
{
    switch (error.err()) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
        throw outOfMemory(error);
    default:
        throw Error(ErrorKind::Device,
                    "The OpenCL device failed: {} gave error {}. Try another device, or update its driver.",
                    error.what(), error.err())
            .asDeviceLost();
    }
}

} // namespace ocellus::opencl
