#include "engine/api/batch_setup.h"
#include "engine/api/errors.h"
#include "engine/api/executor_pool.h"
#include "engine/api/result_builder.h"
#include "engine/api/result_stream.h"
#include "engine/base/task_queue.h"
#include "engine/base/version.h"
#include "engine/batch/batch_plan.h"
#include "engine/plan/memory_limit.h"

namespace ocellus::api {

std::string version()
{
    return std::string(base::version());
}

std::vector<Device> devices()
{
    return withPublicErrors([] {
        std::vector<Device> all;
        for (const opencl::DeviceInfo& device : discoveredDevices().devices)
            all.push_back({device.index, device.label, std::string(nameOf(device.type)), device.platform, device.driver,
                           device.memory});
        return all;
    });
}

/// Runs each request as a batch, on a thread of its own.
class Session::Runner {
public:
    struct Request {
        Source source;
        Pipeline pipeline;
        Options options;
        bool isFrameByFrame;
    };

    Runner(const std::string& device, const std::string& memoryLimit)
        : executors_(device, plan::parseMemoryLimit(memoryLimit))
    {
    }

    ResultStream start(Request request)
    {
        const auto stream = std::make_shared<ResultStream::State>();
        runs_.post([this, stream, request = std::move(request)] {
            const std::stop_callback onClose(closing_.get_token(), [&stream] { stream->stop.request_stop(); });
            try {
                stream->end(withPublicErrors([&] { return run(request, *stream); }), nullptr);
            } catch (const Error&) {
                stream->end(std::nullopt, std::current_exception());
            }
        });
        return ResultStream(stream);
    }

    void close()
    {
        closing_.request_stop();
        runs_.waitForAll();
        executors_.clear();
    }

private:
    static constexpr int maxConcurrentRuns = 256;

    static base::Error stopped() { return {ErrorKind::Usage, "The device was closed before the run ended."}; }

    /// Returns the last result, unless the stream already has all.
    std::optional<Result> run(const Request& request, ResultStream::State& stream)
    {
        const std::stop_token stop = stream.stop.get_token();
        if (stop.stop_requested())
            throw stopped();
        const batch::Batch batch = batchOf(request.source, request.pipeline, request.options);
        const ExecutorPool::Lease lease = executors_.acquire(
            batch.pipeline, request.isFrameByFrame ? ExecutorPool::Use::Exclusive : ExecutorPool::Use::Shared, stop);
        std::vector<runtime::Executor*> executors(lease.executors.size());
        std::ranges::transform(lease.executors, executors.begin(), &std::shared_ptr<runtime::Executor>::get);

        ResultBuilder results(batch, request.isFrameByFrame ? 1 : batch::outputFramesOf(batch).size(),
                              request.options.keepsImage);
        batch::BatchObserver observer{.onWarning = [&](const std::string& text) { results.warn(text); },
                                      .wantsPixels = request.options.keepsImage.value_or(true)};
        std::ranges::for_each(lease.warnings, observer.onWarning);
        observer.onFrame = [&](const FrameResult& result) {
            results.add(result);
            if (request.isFrameByFrame)
                stream.push(results.take());
        };
        if (request.options.keepsGoing) {
            observer.onSkipped = [&](int index, const base::Error& cause) {
                results.warn(fmt::format("Skipped frame {}. {}", index, cause.what()));
            };
        }
        if (executors.empty() || !batch::runBatch(runtime::MultiDeviceExecutor(executors), batch, observer, stop) ||
            (request.isFrameByFrame && stop.stop_requested()))
            throw stopped();
        Result last = results.take();
        if (request.isFrameByFrame && last.warnings.empty())
            return std::nullopt;
        return last;
    }

    ExecutorPool executors_;
    std::stop_source closing_;
    TaskQueue runs_{maxConcurrentRuns};
};

Session::Session(const std::string& device, const std::string& memoryLimit)
    : runner_(withPublicErrors([&] { return std::make_unique<Runner>(device, memoryLimit); }))
{
}

Session::~Session()
{
    close();
}

Result Session::run(Source source, const Pipeline& pipeline, Options options)
{
    return start(std::move(source), pipeline, std::move(options)).next().value();
}

ResultStream Session::start(Source source, const Pipeline& pipeline, Options options)
{
    return runner_->start({std::move(source), pipeline, std::move(options), false});
}

ResultStream Session::frames(Source source, const Pipeline& pipeline, Options options)
{
    return runner_->start({std::move(source), pipeline, std::move(options), true});
}

void Session::close()
{
    runner_->close();
}

} // namespace ocellus::api
