// An OpenCL layer that injects faults into a working driver. OPENCL_LAYERS has the loader put it before the drivers.
//
//   FAULT           idle: launches do nothing. zeros: the same, and reads give zeros.
//                   allocation: large buffers are refused.
//                   loss: a context is lost permanently. crash, hang: the process crashes or hangs.
//                   gpu: the device claims to be a GPU.
//                   overlap: mapping is slow, and the process crashes if two threads do it at once.
//                   resources: large buffers are refused with CL_OUT_OF_RESOURCES. late-resources: their first
//                   write fails. broken: from the first large buffer on, every buffer is refused.
//                   lose: the circles below the diagonal are lost. rescore: every circle scores 0.75.
//                   clover: it claims to be a GPU with OpenCL 1.1. nouveau: an NVIDIA GPU on another platform.
//   FAULT_LOG       A file that gets the options of each program that is built.
//   FAULT_DEVICE    Part of the name of the affected device. By default, all are affected.
//   FAULT_AFTER     The number of launches in each process that succeed before the fault.
//   FAULT_TRIGGER   Replaces FAULT_AFTER: the fault occurs once each time this file is created, and deletes it.

#include "engine/ops/rims/rim.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

const cl_icd_dispatch* driver = nullptr;
std::atomic<int> launches = 0;
std::atomic<cl_context> lost = nullptr;

std::string variable(const char* name)
{
    const char* value = std::getenv(name);
    return value ? value : "";
}

bool isAffected(cl_device_id device)
{
    std::array<char, 256> name{};
    driver->clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
    return std::string(name.data()).find(variable("FAULT_DEVICE")) != std::string::npos;
}

bool isAffected(cl_context context)
{
    std::array<cl_device_id, 1> device{};
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, device.data(), nullptr);
    return isAffected(device[0]);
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
    return trigger.empty() ? launches++ >= std::strtol(variable("FAULT_AFTER").c_str(), nullptr, 10)
                           : ::unlink(trigger.c_str()) == 0;
}

/// The arguments of the kernel that this thread launches next.
thread_local std::map<cl_uint, std::array<std::byte, 8>> smallArguments;

cl_int setArgument(cl_kernel kernel, cl_uint index, size_t bytes, const void* value)
{
    if (value && bytes <= smallArguments[index].size())
        std::memcpy(smallArguments[index].data(), value, bytes);
    return driver->clSetKernelArg(kernel, index, bytes, value);
}

template <typename Value>
Value argumentAt(cl_uint index)
{
    return std::bit_cast<Value>(smallArguments[index]);
}

/// Corrupts the list of rims that refineHypotheses has written.
void corruptCircles(cl_command_queue queue, cl_kernel kernel, bool loses)
{
    std::array<char, 64> name{};
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    if (std::string_view(name.data()) != "refineHypotheses")
        return;
    auto* const counts = argumentAt<cl_mem>(7);
    auto* const items = argumentAt<cl_mem>(12);
    const auto [counter, capacity] = argumentAt<std::array<cl_uint, 2>>(13);
    cl_uint count = 0;
    if (counts)
        driver->clEnqueueReadBuffer(queue, counts, CL_TRUE, counter * sizeof count, sizeof count, &count, 0, nullptr,
                                    nullptr);
    if (count == 0 || count > capacity)
        return;
    std::vector<ocellus::ops::Rim> rims(count);
    driver->clEnqueueReadBuffer(queue, items, CL_TRUE, 0, std::span(rims).size_bytes(), rims.data(), 0, nullptr,
                                nullptr);
    std::erase_if(rims, [loses](const ocellus::ops::Rim& rim) { return loses && rim.outline.x < rim.outline.y; });
    for (ocellus::ops::Rim& rim : rims)
        rim.score = loses ? rim.score : std::min(rim.score, 0.75F);
    count = static_cast<cl_uint>(rims.size());
    driver->clEnqueueWriteBuffer(queue, counts, CL_TRUE, counter * sizeof count, sizeof count, &count, 0, nullptr,
                                 nullptr);
    if (count > 0)
        driver->clEnqueueWriteBuffer(queue, items, CL_TRUE, 0, std::span(rims).size_bytes(), rims.data(), 0, nullptr,
                                     nullptr);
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
        driver->clRetainContext(context); // So that no later context reuses its address.
    if (context == lost)
        return CL_OUT_OF_RESOURCES;
    if (fault == "idle" || fault == "zeros")
        return driver->clEnqueueMarkerWithWaitList(queue, waits, waitList, event);
    const cl_int status =
        driver->clEnqueueNDRangeKernel(queue, kernel, axes, offset, items, group, waits, waitList, event);
    if (fault == "lose" || fault == "rescore")
        corruptCircles(queue, kernel, fault == "lose");
    return status;
}

cl_int readBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes, void* to,
                  cl_uint waits, const cl_event* waitList, cl_event* event)
{
    if (variable("FAULT") != "zeros" || !isAffected(contextOf(queue)))
        return driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, to, waits, waitList, event);
    std::memset(to, 0, bytes);
    return driver->clEnqueueMarkerWithWaitList(queue, waits, waitList, event);
}

constexpr size_t largestBuffer = 100'000;

cl_mem createBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* error)
{
    static std::atomic<bool> isBroken = false;
    const std::string fault = isAffected(context) ? variable("FAULT") : "";
    if (fault == "broken" && bytes > largestBuffer)
        isBroken = true;
    if (!isBroken && (bytes <= largestBuffer || (fault != "allocation" && fault != "resources")))
        return driver->clCreateBuffer(context, flags, bytes, host, error);
    *error = fault == "allocation" ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES;
    return nullptr;
}

cl_int writeBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes, const void* from,
                   cl_uint waits, const cl_event* waitList, cl_event* event)
{
    size_t size = 0;
    driver->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
    if (variable("FAULT") == "late-resources" && size > largestBuffer && isAffected(contextOf(queue)))
        return CL_OUT_OF_RESOURCES;
    return driver->clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, from, waits, waitList, event);
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data)
{
    if (const std::string log = variable("FAULT_LOG"); !log.empty())
        std::ofstream(log, std::ios::app) << options << '\n';
    return driver->clBuildProgram(program, count, devices, options, notify, data);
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

cl_int answerWith(const std::string& text, size_t bytes, void* value, size_t* bytesReturned)
{
    if (value)
        std::memcpy(value, text.c_str(), std::min(bytes, text.size() + 1));
    if (bytesReturned)
        *bytesReturned = text.size() + 1;
    return CL_SUCCESS;
}

cl_int describeDevice(cl_device_id device, cl_device_info name, size_t bytes, void* value, size_t* bytesReturned)
{
    const std::string fault = isAffected(device) ? variable("FAULT") : "";
    if (name == CL_DEVICE_VERSION && fault == "clover")
        return answerWith("OpenCL 1.1 Mesa 22.3.6", bytes, value, bytesReturned);
    if (name == CL_DEVICE_VENDOR && fault == "nouveau")
        return answerWith("NVIDIA", bytes, value, bytesReturned);
    const cl_int status = driver->clGetDeviceInfo(device, name, bytes, value, bytesReturned);
    if (name == CL_DEVICE_TYPE && value && (fault == "gpu" || fault == "clover" || fault == "nouveau"))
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
    own.clEnqueueWriteBuffer = writeBuffer;
    own.clSetKernelArg = setArgument;
    own.clBuildProgram = buildProgram;
    own.clCreateBuffer = createBuffer;
    own.clGetDeviceInfo = describeDevice;
    driver = target_dispatch;
    *num_entries_ret = std::min<cl_uint>(num_entries, sizeof own / sizeof(void*));
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}

// NOLINTEND(readability-identifier-naming)
