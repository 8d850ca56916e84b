#include "engine/platform/interruption.h"

#include "engine/platform/stop_signals.h"

#include <atomic>
#include <cstdlib>

namespace ocellus::platform {
namespace {

constexpr int signalExitBase = 128;
std::atomic<int> exitCode = 0;

} // namespace

std::stop_token watchForInterruption()
{
    const std::stop_source source;
    handleStopSignals([source](int number) {
        static const int firstExitCode = signalExitBase + number;
        if (source.stop_requested())
            std::_Exit(firstExitCode);
        exitCode = firstExitCode;
        source.request_stop();
    });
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
