#include "engine/run/sighting.h"

#include "engine/run/command_batch.h"
#include "engine/run/volume.h"

namespace ocellus {
namespace {

Voxel crossingOf(const Look& look, const VolumeFormat& format)
{
    const auto [width, height, channels] = format.slice.shape;
    const auto [x, y, z] = look.view.crossing;
    if (look.atMiddle)
        return {width / 2, height / 2, format.depth / 2};
    return {std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1), std::clamp(z, 0, format.depth - 1)};
}

class Sighting {
public:
    Sighting(Errand& errand, const Volume& volume, Sight& sight) : errand_(errand), volume_(volume), sight_(sight) {}

    /// Slabs on the host visit the device one at a time.
    MemoryNeed need()
    {
        MemoryNeed all;
        const Recording recording = record(volume_.rows().bands.front());
        const bool isAllOnDevice = volume_.rows().bands.back().buffer != nullptr;
        for (const BufferPlan& buffer : std::span(recording.buffers).subspan(isAllOnDevice ? 1 : 0))
            all.add(buffer.bytes);
        return all;
    }

    Routine run()
    {
        const Surface rows = volume_.rows();
        for (const Surface::Band& slab : rows.bands) {
            if (slab.top < sight_.filled)
                co_await add(rows, slab);
        }
        CommandBatch commands(errand_, sight_.slice.frame.index);
        for (std::size_t i = 0; i < panes_.size(); ++i) {
            const Surface pane = Surface::of(buffers_[indexOf(panes_.at(i).id)], panes_.at(i).format());
            sight_.panes.at(i) = Image(pane.format.shape, pane.format.type);
            commands.transfer(pane, pane.whole(), Surface::of(sight_.panes.at(i)));
        }
        co_await commands.finish();
    }

private:
    Box areaOf(const Surface::Band& slab) const
    {
        return {0, slab.top, sight_.format.asRows().shape.width, std::min(slab.bottom, sight_.format.depth)};
    }

    Recording record(const Surface::Band& slab, int bottom = std::numeric_limits<int>::max())
    {
        Box area = areaOf(slab);
        area.bottom = std::min(area.bottom, bottom);
        Recorder recorder(errand_.workshop.device.tuning(), {{area.width(), area.height()}, sight_.format.slice.type},
                          {.area = area});
        panes_ = recordView(recorder, sight_.format, sight_.view);
        return std::move(recorder).finish({});
    }

    Routine add(const Surface& rows, const Surface::Band& slab)
    {
        const Stage stage(record(slab, sight_.filled), errand_.workshop.compiler);
        co_await errand_.awaitKernels(stage);
        const Recording& recording = stage.recording;
        std::vector<std::size_t> launches;
        for (std::size_t i = 0; i < recording.launches.size(); ++i) {
            if (buffers_.empty() || recording.launches[i].cadence != Cadence::Once)
                launches.push_back(i);
        }
        for (std::size_t id = buffers_.size(); id < recording.buffers.size(); ++id)
            buffers_.push_back(id == 0 ? nullptr : errand_.workshop.device.scratchBuffer(recording.buffers[id].bytes));

        CommandBatch commands(errand_, sight_.slice.frame.index);
        buffers_.front() = slab.buffer ? slab.buffer : commands.load(rows, areaOf(slab));
        co_await commands.play(stage, launches, buffers_, -1, Device::Tracked::Yes);
        co_await commands.finish();
        buffers_.front() = nullptr;
    }

    Errand& errand_;
    const Volume& volume_;
    Sight& sight_;
    Panes<DeviceImage> panes_;
    std::vector<DeviceBuffer> buffers_;
};

} // namespace

Routine takeSight(Errand& errand, const Look& look)
{
    Workshop& workshop = errand.workshop;
    const std::shared_ptr<Volume> volume =
        workshop.memo.volumes.empty() ? nullptr : workshop.memo.volumes.back().volume;
    if (!volume || volume->slices().empty())
        co_return;
    Sight sight{volume->format(), static_cast<int>(volume->slices().size()), look.view};
    sight.view.crossing = crossingOf(look, sight.format);
    const int z = sight.view.crossing.z;
    sight.slice = volume->slices()[std::min(z, sight.filled - 1)];
    if (z >= sight.filled)
        sight.slice.findings = {};

    for (bool seen = false; !seen;) {
        Sighting sighting(errand, *volume, sight);
        const MemoryNeed need = sighting.need();
        if (!workshop.budget.allows(need)) {
            co_await makeRoomFor(errand, need);
            continue;
        }
        const MemoryBudget::Claim claim(workshop.budget, need.total);
        co_await awaitGrant(workshop, claim);
        try {
            co_await sighting.run();
            seen = true;
        } catch (const OutOfDeviceMemory&) {
            workshop.recoverFromFailedAllocation();
        }
    }
    errand.deliver([onSight = look.onSight, sight = std::move(sight)](const Job& /*job*/) { onSight(sight); });
}

} // namespace ocellus
