#include "engine/platform/worker.h"

#include "engine/base/paths.h"
#include "engine/base/span.h"
#include "engine/base/task_queue.h"
#include "engine/base/thread_pool.h"
#include "engine/platform/conventions.h"
#include "engine/platform/file_system.h"
#include "engine/platform/process.h"
#include "engine/platform/shared_library.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <ext/stdio_sync_filebuf.h>

namespace ocellus::platform {
namespace {

using namespace std::chrono_literals;

struct Reply {
    std::optional<ErrorKind> errorKind;
    std::string bytes; ///< After an error, its text
};

/// Both throw cereal::Exception if the other end has closed.
void send(std::FILE* pipe, const auto&... values)
{
    __gnu_cxx::stdio_sync_filebuf<char> buffer(pipe);
    std::ostream stream(&buffer);
    cereal::BinaryOutputArchive{stream}(values...);
}

void receive(std::FILE* pipe, auto&... values)
{
    __gnu_cxx::stdio_sync_filebuf<char> buffer(pipe);
    std::istream stream(&buffer);
    cereal::BinaryInputArchive{stream}(values...);
}

/// An installed copy is looked for relative to its program or library first, so that its prefix can be moved.
std::string findWorker()
{
    const std::string folder = folderOf(realPath(enginePath()));
    const std::string beside = joinPath(folder, fmt::format("ocellus-worker{}", conventions().programSuffix));
    const std::string installed = OCELLUS_INSTALLED_WORKER;
    for (const std::string& path :
         {beside, joinPath(folder, relativePath(installed, OCELLUS_INSTALLED_PROGRAMS)),
          joinPath(folder, relativePath(installed, OCELLUS_INSTALLED_LIBRARIES)), installed}) {
        if (std::error_code ignored; std::filesystem::exists(path, ignored))
            return path;
    }
    throw Error(ErrorKind::Device, R"(ocellus-worker is neither at "{}" nor at "{}". Install Ocellus again.)", beside,
                installed);
}

std::shared_ptr<PipedProcess> startWorker()
{
    const std::string path = findWorker();
    try {
        return std::make_shared<PipedProcess>(path);
    } catch (const std::system_error& error) {
        throw Error(ErrorKind::Device, R"(Cannot start "{}": {})", path, error.code().message());
    }
}

} // namespace

std::string Worker::call(std::string_view service, std::string request, const WaitOptions& waitOptions)
{
    if (!isRunning())
        process_ = startWorker();

    // Another thread does the blocking, since a process that is stuck in a driver may take long to die.
    const auto exchange = std::make_shared<std::packaged_task<std::optional<Reply>()>>(
        [process = process_, name = std::string(service), request = std::move(request)]() -> std::optional<Reply> {
            try {
                send(process->input(), name, request);
                Reply reply;
                receive(process->output(), reply.errorKind, reply.bytes);
                return reply;
            } catch (const std::exception&) {
                return std::nullopt;
            }
        });
    std::future<std::optional<Reply>> pending = exchange->get_future();
    runOnThreadPool([exchange] { (*exchange)(); });

    constexpr auto gracePeriod = 1500ms;
    for (const Clock::time_point start = Clock::now(); pending.wait_for(50ms) == std::future_status::timeout;) {
        const bool isLate = Clock::now() - start > waitOptions.limit;
        if (!isLate && !(Clock::now() - start > gracePeriod && waitOptions.isCancelled && waitOptions.isCancelled()))
            continue;
        stop();
        throw isLate ? WorkerError(ErrorKind::Device, "did not finish within {} s", waitOptions.limit.count())
                     : WorkerError(ErrorKind::Device, "was stopped");
    }
    std::optional<Reply> reply = pending.get();
    if (!reply) {
        process_->kill();
        throw WorkerError(ErrorKind::Device, "{}", std::exchange(process_, nullptr)->waitForExit());
    }
    if (reply->errorKind)
        throw Error(*reply->errorKind, "{}", reply->bytes);
    return std::move(reply->bytes);
}

void Worker::stop()
{
    if (!isRunning())
        return;
    process_->kill();
    runOnThreadPool([process = std::move(process_)] { process->waitForExit(); });
}

void serve(const Services& services)
{
    const ParentPipes parent = takeOverStandardStreams();
    TaskQueue requests;
    // This thread keeps reading during a request, to see the parent's end of the pipe close.
    try {
        while (true) {
            std::string service;
            std::string request;
            receive(parent.input, service, request);
            requests.run([&services, parent, service, request = std::move(request)] {
                Reply reply;
                try {
                    reply.bytes = services.at(service)(request);
                } catch (...) {
                    reply = {currentError().kind(), currentError().what()};
                }
                send(parent.output, reply.errorKind, reply.bytes);
            });
        }
    } catch (const std::exception&) {
        std::_Exit(0);
    }
}

} // namespace ocellus::platform
