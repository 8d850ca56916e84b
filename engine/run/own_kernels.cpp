#include "engine/run/own_kernels.h"

#include "engine/core/text.h"
#include "engine/ops/user/kernel.h"
#include "engine/run/kernel_rooms.h"

namespace ocellus {
namespace {

KernelRooms::Room& roomFor(const Errand& errand, int place)
{
    return errand.workshop.kernels->roomFor(place, errand.job().reuse == Reuse::Steps);
}

void checkFits(const Errand& errand, const MemoryNeed& need)
{
    if (need.total > errand.workshop.budget.cap() || need.largest > errand.workshop.device.info().largestAllocation)
        throw errand.workshop.budget.refusal(need, {.isWhole = true});
}

void checkKeepsNothing(const KernelReport& report)
{
    for (const KernelArgument& argument : report.arguments) {
        if (argument.role == ArgumentRole::Array && argument.isWritable)
            throw Error(
                Fault::Usage,
                "what it writes to \"{}\" would be lost between shards. If it only reads that, declare it const.",
                argument.name);
    }
}

} // namespace

MemoryNeed needApart(const Step& step, Shape input)
{
    MemoryNeed need{.total = step.settings[kernelFile]->arrayBytes()};
    for (int plane = 0; plane < 2 * input.channels; ++plane)
        need.add(input.pixels() * sizeof(float));
    return need;
}

Routine loadKernels(Errand& errand, Pipeline& pipeline)
{
    for (int place = 0; place < std::ssize(pipeline); ++place) {
        Step& step = pipeline[place];
        if (!step.enabled || !isKernelStep(step))
            continue;
        errand.isLong = true;
        KernelRooms::Room& room = roomFor(errand, place);
        auto load = [&sandbox = room.sandbox, &arrays = errand.workshop.kernels->arrays, settings = step.settings,
                     isAbandoned = errand.abandonment()](const Job& job) {
            const KernelReport report = sandbox.build(settings, isAbandoned);
            if (job.isShard)
                checkKeepsNothing(report);
            return std::pair(LoadedKernel{std::make_shared<BoundKernel>(sandbox.bind(report, settings, arrays))},
                             report.log);
        };
        auto loading = errand.runOn(room.worker, std::move(load));
        try {
            const auto loaded = co_await loading;
            step.settings.set(kernelFile, loaded.first);
            if (!loaded.second.empty() && errand.job().onBuildLog)
                errand.deliver(
                    [path = kernelPathOf(step), log = loaded.second](const Job& job) { job.onBuildLog(path, log); });
        } catch (const Error& error) {
            throw error.inStep(place, step.operation->name);
        }
    }
}

Routine runApart(Errand& errand, const Step& step, int place, Cargo& cargo)
{
    FrameResult& result = cargo.result;
    const BoundKernel& kernel = *step.settings[kernelFile];
    KernelRooms::Room& room = roomFor(errand, place);
    auto work = [&sandbox = room.sandbox, settings = step.settings, run = KernelRun{result.picture, result.frame.index},
                 isAbandoned = errand.abandonment()](const Job& /*job*/) {
        const std::chrono::duration<double> limit(settings[kernelTimeLimit]);
        KernelOutcome outcome = sandbox.run(*settings[kernelFile], run, {limit, isAbandoned});
        return std::pair(std::move(outcome), Clock::now());
    };
    try {
        checkFits(errand, needApart(step, result.picture.shape()));
        auto running = errand.runOn(room.worker, std::move(work));
        const auto ran = co_await running;
        result.picture = ran.first.picture;
        if (errand.isTimed()) {
            const Size items = kernel.itemsFor(result.picture.shape().size());
            const Size group = kernel.group.value_or(Size());
            errand.spans[result.frame.index].push_back(
                {.name = interned(kernel.name),
                 .start = ran.second - ran.first.times.at(0),
                 .end = ran.second,
                 .frame = result.frame.index,
                 .step = place,
                 .items = {items.width, items.height, 1},
                 .group = {group.width, group.height, int{kernel.group.has_value()}}});
        }
    } catch (const Error& error) {
        throw error.inStep(place, step.operation->name);
    }
}

} // namespace ocellus
