#include "engine/run/workshop.h"

#include "engine/run/kernel_rooms.h"

namespace ocellus {
namespace {

constexpr unsigned mostDecoders = 8;

} // namespace

Workshop::Workshop(const DeviceInfo& info, std::function<void(CompileProgress)> onCompiling,
                   const std::function<void()>& wake)
    : device(info), budget(device), compiler(device, std::move(onCompiling), wake), planner(device.tuning(), compiler),
      decoderCount(static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 2U, mostDecoders))),
      decoders(decoderCount, wake), videoDecoder(1, wake), kernels(std::make_unique<KernelRooms>(info, wake))
{
}

Workshop::~Workshop() = default;

void Workshop::shedCachesFor(std::size_t bytes)
{
    if (device.lentBytes() + budget.claimed() + bytes <= budget.cap())
        return;
    memo.progress = {};
    planner.dropConstants();
}

void Workshop::recoverFromFailedAllocation()
{
    shedCachesFor(budget.cap());
    device.setMemoryCap(0); // Frees all that is idle.
    budget.tighten();
}

Routine awaitGrant(Workshop& workshop, const MemoryBudget::Claim& claim)
{
    co_await until([&claim] { return claim.isGranted(); });
    workshop.shedCachesFor(0);
}

} // namespace ocellus
