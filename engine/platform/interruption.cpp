#include "engine/platform/interruption.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace ocellus::platform {
namespace {

constexpr int signalExitBase = 128;
std::atomic<int> exitCode = 0;

} // namespace

std::stop_token watchForInterruption()
{
    // A closed pipe or a file past its size limit then gives a write error, which is reported like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    // Use sigwait, since OpenCL drivers install signal handlers of their own. A signal that is already ignored, as
    // under nohup, stays ignored.
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(number, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            sigaddset(&awaited, number);
    }
    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);

    const std::stop_source source;
    std::thread([awaited, source] {
        int first = 0;
        sigwait(&awaited, &first);
        exitCode = signalExitBase + first;
        source.request_stop();
        int second = 0;
        sigwait(&awaited, &second);
        std::_Exit(signalExitBase + first);
    }).detach();
    return source.get_token();
}

void acceptInterruption()
{
    exitCode = 0;
}

int interruptionExitCode()
{
    return exitCode;
}

} // namespace ocellus::platform
