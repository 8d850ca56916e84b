#include "engine/platform/stop_signals.h"

#include <csignal>
#include <thread>

namespace ocellus::platform {

void handleStopSignals(std::function<void(int number)> handler)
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

    std::thread([awaited, handler = std::move(handler)] {
        for (int number = 0; sigwait(&awaited, &number) == 0;)
            handler(number);
    }).detach();
}

} // namespace ocellus::platform
