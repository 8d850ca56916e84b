// An OpenCL layer that makes a sound driver misbehave. OPENCL_LAYERS has the loader put it before the drivers.
//
//   FAULT           idle: launches do nothing. zeros: so, and reads give zeros. allocation: large buffers are refused.
//                   loss: a context dies for good. crash, hang: the process does. gpu: it only claims to be one.
//                   overlap: mapping is slow, and the process crashes if two threads do it at once.
//   FAULT_DEVICE    Part of the name of the device that has it; all have it by default.
//   FAULT_AFTER     So many launches in each process go well first.
//   FAULT_TRIGGER   In place of that: the fault comes once each time this file is made, and removes it.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <string>

namespace {

const cl_icd_dispatch* driver = nullptr;
std::atomic<int> launches = 0;
std::atomic<cl_context> lost = nullptr;

std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

bool isAffected(cl_context context)
{
    std::array<cl_device_id, 1> device{};
    std::array<char, 256> name{};
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, device.data(), nullptr);
    driver->clGetDeviceInfo(device[0], CL_DEVICE_NAME, name.size(), name.data(), nullptr);
    return std::string(name.data()).find(variable("FAULT_DEVICE")) != std::string::npos;
}

cl_context contextOf(cl_command_queue queue)
{
    std::array<cl_context, 1> context{};
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, context.data(), nullptr);
    return context[0];
}

bool isDue()
{
    const std::string trigger = variable("FAULT_TRIGGER");
    return trigger.empty() ? launches++ >= std::atoi(variable("FAULT_AFTER").c_str()) : ::unlink(trigger.c_str()) == 0;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset, const size_t* items,
              const size_t* group, cl_uint waits, const cl_event* waitList, cl_event* event)
{
    cl_context context = contextOf(queue);
    const std::string fault = isAffected(context) && isDue() ? variable("FAULT") : "";
    if (fault == "crash")
        std::abort();
    if (fault == "hang")
        ::pause();
    if (fault == "loss" && lost.exchange(context) != context)
        driver->clRetainContext(context); // So that no later one has its address.
    if (context == lost)
        return CL_OUT_OF_RESOURCES;
    if (fault == "idle" || fault == "zeros")
        return driver->clEnqueueMarkerWithWaitList(queue, waits, waitList, event);
    return driver->clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, waits, waitList, event);
}

cl_int readBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes, void* to,
                  cl_uint waits, const cl_event* waitList, cl_event* event)
{
    if (variable("FAULT") != "zeros" || !isAffected(contextOf(queue)))
        return driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, to, waits, waitList, event);
    std::memset(to, 0, bytes);
    return driver->clEnqueueMarkerWithWaitList(queue, waits, waitList, event);
}

cl_mem createBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* error)
{
    constexpr size_t largest = 100'000;
    if (variable("FAULT") != "allocation" || bytes <= largest || !isAffected(context))
        return driver->clCreateBuffer(context, flags, bytes, host, error);
    *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
}

void* mapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t bytes,
                cl_uint waits, const cl_event* waitList, cl_event* event, cl_int* error)
{
    static std::atomic<int> mapping = 0;
    if (variable("FAULT") == "overlap") {
        if (++mapping > 1)
            std::abort();
        ::usleep(20'000);
        --mapping;
    }
    return driver->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, waitList, event, error);
}

cl_int describeDevice(cl_device_id device, cl_device_info name, size_t bytes, void* value, size_t* bytesReturned)
{
    const cl_int status = driver->clGetDeviceInfo(device, name, bytes, value, bytesReturned);
    if (name == CL_DEVICE_TYPE && value && variable("FAULT") == "gpu")
        *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    return status;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names in cl_layer.h

cl_int clGetLayerInfo(cl_layer_info param_name, size_t /*size*/, void* param_value, size_t* /*sizeReturned*/)
{
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret)
{
    // The loader passes on the calls that are left null.
    static cl_icd_dispatch own{};
    own.clEnqueueNDRangeKernel = launch;
    own.clEnqueueReadBuffer = readBuffer;
    own.clEnqueueMapBuffer = mapBuffer;
    own.clCreateBuffer = createBuffer;
    own.clGetDeviceInfo = describeDevice;
    driver = target_dispatch;
    *num_entries_ret = std::min<cl_uint>(num_entries, sizeof own / sizeof(void*));
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}

// NOLINTEND(readability-identifier-naming)
