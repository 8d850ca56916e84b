#include "engine/runtime/executor_resources.h"

#include "engine/platform/host_limits.h"
#include "engine/runtime/sandbox_pool.h"

namespace ocellus::runtime {
namespace {

constexpr int maxDecoders = 32;

} // namespace

ExecutorResources::ExecutorResources(const opencl::DeviceInfo& info,
                                     std::function<void(plan::CompileProgress)> onCompiling,
                                     const std::function<void()>& wake)
    : device(info), budget(device), compiler(device, std::move(onCompiling), wake), planner(device.tuning(), compiler),
      decoderCount(std::clamp(platform::coreCount(), 2, maxDecoders)), decoders(decoderCount, wake),
      videoDecoder(1, wake), collectors(decoderCount, wake), kernels(std::make_unique<SandboxPool>(info, wake))
{
}

ExecutorResources::~ExecutorResources() = default;

void ExecutorResources::evictCachesFor(std::size_t bytes)
{
    if (device.usedBytes() + budget.claimed() + bytes <= budget.cap())
        return;
    previewCache.stepOutputs = {};
    planner.dropConstants();
}

void ExecutorResources::recoverFromFailedAllocation()
{
    evictCachesFor(budget.cap());
    device.setMemoryCap(0); // Frees all idle buffers.
    budget.lowerCap();
}

Task awaitGrant(ExecutorResources& resources, const plan::MemoryBudget::Claim& claim)
{
    co_await until([&claim] { return claim.isGranted(); });
    resources.evictCachesFor(0);
}

} // namespace ocellus::runtime
