#include "engine/runtime/user_kernels.h"

#include "engine/base/text.h"
#include "engine/ops/user/kernel.h"
#include "engine/runtime/sandbox_pool.h"

namespace ocellus::runtime {
namespace {

SandboxPool::Entry& entryFor(const JobContext& context, int stepIndex)
{
    return context.resources.kernels->entryFor(stepIndex, context.job().reuse == Reuse::Steps);
}

void checkFits(const JobContext& context, const opencl::MemoryNeed& need)
{
    if (need.total > context.resources.budget.cap() || need.largest > context.resources.device.info().maxAllocation)
        throw context.resources.budget.outOfMemoryError(need, {.needsFullImage = true});
}

void checkNoWritableArrays(const sandbox::KernelBuildReport& report)
{
    for (const sandbox::KernelArgument& argument : report.arguments) {
        if (argument.role == ArgumentRole::Array && argument.isWritable)
            throw Error(
                ErrorKind::Usage,
                "what it writes to \"{}\" would be lost between shards. If it only reads that, declare it const.",
                argument.name);
    }
}

} // namespace

opencl::MemoryNeed sandboxMemoryNeed(const Step& step, Shape input)
{
    opencl::MemoryNeed need{.total = step.settings[ops::kernelFile]->arrayBytes()};
    for (int plane = 0; plane < 2 * input.channels; ++plane)
        need.add(input.pixels() * sizeof(float));
    return need;
}

Task loadKernels(JobContext& context, Pipeline& pipeline)
{
    for (int stepIndex = 0; stepIndex < std::ssize(pipeline); ++stepIndex) {
        Step& step = pipeline[stepIndex];
        if (!step.enabled || !ops::isKernelStep(step))
            continue;
        context.isLongRunning = true;
        SandboxPool::Entry& entry = entryFor(context, stepIndex);
        auto load = [&sandbox = entry.sandbox, &arrays = context.resources.kernels->arrays, settings = step.settings,
                     isCancelled = context.cancellationCheck()](const Job& job) {
            const sandbox::KernelBuildReport report = sandbox.build(settings, isCancelled);
            if (job.isShard)
                checkNoWritableArrays(report);
            return std::pair(LoadedKernel{std::make_shared<BoundKernel>(sandbox.bind(report, settings, arrays))},
                             report.log);
        };
        auto loading = context.runOn(entry.worker, std::move(load));
        try {
            const auto loaded = co_await loading;
            step.settings.set(ops::kernelFile, loaded.first);
            if (!loaded.second.empty() && context.job().onBuildLog)
                context.deliver([path = ops::kernelPathOf(step), log = loaded.second](const Job& job) {
                    job.onBuildLog(path, log);
                });
        } catch (const Error& error) {
            throw error.inStep(stepIndex, step.operation->name);
        }
    }
}

Task runInSandbox(JobContext& context, const Step& step, int stepIndex, FrameState& state)
{
    FrameResult& result = state.result;
    const BoundKernel& kernel = *step.settings[ops::kernelFile];
    SandboxPool::Entry& entry = entryFor(context, stepIndex);
    auto work = [&sandbox = entry.sandbox, settings = step.settings,
                 run = sandbox::KernelRun{result.image, result.frame.index},
                 isCancelled = context.cancellationCheck()](const Job& /*job*/) {
        const std::chrono::duration<double> limit(settings[ops::kernelTimeLimit]);
        sandbox::KernelRunResult outcome = sandbox.run(*settings[ops::kernelFile], run, {limit, isCancelled});
        return std::pair(std::move(outcome), Clock::now());
    };
    try {
        checkFits(context, sandboxMemoryNeed(step, result.image.shape()));
        auto running = context.runOn(entry.worker, std::move(work));
        const auto ran = co_await running;
        result.image = ran.first.image;
        if (context.isTimed()) {
            const Size items = kernel.globalSizeFor(result.image.shape().size());
            const Size group = kernel.group.value_or(Size());
            context.spans[result.frame.index].push_back(
                {.name = interned(kernel.name),
                 .start = ran.second - ran.first.times.at(0),
                 .end = ran.second,
                 .frame = result.frame.index,
                 .step = stepIndex,
                 .items = {items.width, items.height, 1},
                 .group = {group.width, group.height, int{kernel.group.has_value()}}});
        }
    } catch (const Error& error) {
        throw error.inStep(stepIndex, step.operation->name);
    }
}

} // namespace ocellus::runtime
