#include "engine/runtime/volume.h"

#include "engine/base/text.h"
#include "engine/platform/host_limits.h"
#include "engine/runtime/command_batch.h"

namespace ocellus::runtime {
namespace {

/// Check in advance: the system would overcommit the memory, and kill the program once it was used.
void checkHostHolds(std::size_t bytes, const ops::VolumeFormat& format)
{
    const platform::HostMemory host = platform::hostMemory();
    if (bytes <= host.bytes)
        return;
    throw Error(ErrorKind::Device,
                "The volume needs {}, which is more than the OpenCL device and {} {} hold together. "
                "Crop or resize the slices, or take fewer.",
                formatBytes(format.asRows().bytes()),
                host.isCgroupLimit ? "this job's memory limit of" : "this computer's", formatBytes(host.bytes));
}

} // namespace

std::shared_ptr<Volume> Volume::make(ExecutorResources& resources, const ops::VolumeFormat& format,
                                     std::size_t workBytes, Overflow overflow)
{
    auto volume = std::make_shared<Volume>();
    volume->format_ = format;
    volume->rows_.format = format.asRows();
    std::erase_if(resources.volumes, [](const std::weak_ptr<Volume>& known) { return known.expired(); });
    resources.volumes.push_back(volume);

    // Small enough for int indices in kernels, and for a host slab to be uploaded into the remaining memory.
    constexpr std::size_t largestSlab = std::size_t{1} << 29;
    plan::MemoryBudget& budget = resources.budget;
    const std::size_t sliceBytes = format.slice.bytes();
    const std::size_t slabBytes = std::min({largestSlab, resources.device.info().maxAllocation, budget.cap() / 8});
    const auto perSlab = static_cast<int>(std::max<std::size_t>(slabBytes / sliceBytes, 1));
    const std::size_t reserve = plan::workingMemoryReserve(budget.cap(), std::max(workBytes, budget.claimed()));
    resources.evictCachesFor(format.asRows().bytes());

    bool onDevice = true;
    for (int top = 0; top < format.depth; top += perSlab) {
        Surface::Band slab{top, std::min(top + perSlab, format.depth)};
        const std::size_t bytes = (slab.bottom - slab.top) * sliceBytes;
        slab.buffer = onDevice && budget.allows({bytes + reserve, bytes}) ? budget.allocatePersistent(bytes) : nullptr;
        if (!slab.buffer && overflow == Overflow::Dropped)
            break;
        if (!slab.buffer && std::exchange(onDevice, false)) {
            const int hostSlices = resources.device.info().sharesHostMemory ? format.depth : format.depth - top;
            checkHostHolds(hostSlices * sliceBytes, format);
        }
        slab.host = slab.buffer ? nullptr : allocateOnHeap(bytes);
        volume->rows_.bands.push_back(std::move(slab));
    }
    return volume;
}

std::shared_ptr<Volume> Volume::withSlices(const std::shared_ptr<Volume>& voxels, std::vector<FrameResult> slices)
{
    auto volume = std::make_shared<Volume>();
    volume->format_ = voxels->format_;
    volume->owner_ = voxels->owner_ ? voxels->owner_ : voxels;
    volume->slices_ = std::move(slices);
    volume->isComplete_ = true;
    return volume;
}

Surface Volume::slice(int z) const
{
    const auto slab = std::ranges::upper_bound(rows().bands, z, {}, &Surface::Band::bottom);
    if (slab == rows().bands.end())
        return {format_.slice};
    return {format_.slice,
            {{0, format_.slice.shape.height, slab->host, slab->buffer, (z - slab->top) * format_.slice.bytes()}}};
}

void Volume::add(FrameResult slice)
{
    slice.frame.image = Image::withoutPixels(slice.frame.image.format());
    slice.image = {};
    slices_.push_back(std::move(slice));
}

void Volume::complete()
{
    format_.depth = rows_.format.shape.height = static_cast<int>(slices_.size());
    isComplete_ = true;
}

Task Volume::spill(JobContext& context)
{
    const auto slab = std::ranges::find_if(rows_.bands.rbegin(), rows_.bands.rend(),
                                           [](const Surface::Band& band) { return band.buffer != nullptr; });
    if (slab == rows_.bands.rend())
        co_return;
    const Surface moved{rows_.format,
                        {{slab->top, slab->bottom, allocateOnHeap((slab->bottom - slab->top) * rows_.pitch())}}};
    CommandBatch commands(context, slab->top);
    commands.transfer(rows_, rows_.whole(), moved);
    co_await commands.finish();
    *slab = moved.bands.front();
}

Task spillVolumesFor(JobContext& context, opencl::MemoryNeed need, ops::Footprint footprint)
{
    ExecutorResources& resources = context.resources;
    plan::MemoryBudget& budget = resources.budget;
    const plan::MemoryBudget::Claim everything(budget, budget.cap() + 1);
    co_await until([&everything] { return everything.isGranted(); });
    const std::vector<std::weak_ptr<Volume>> volumes = resources.volumes;
    for (const std::weak_ptr<Volume>& known : volumes) {
        const std::shared_ptr<Volume> volume = known.lock();
        for (std::size_t slab = 0; volume && slab < volume->rows().bands.size() && !budget.allows(need); ++slab)
            co_await volume->spill(context);
    }
    if (!budget.allows(need))
        throw budget.outOfMemoryError(need, footprint);
}

} // namespace ocellus::runtime
