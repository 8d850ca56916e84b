#include "engine/platform/stop_signals.h"

#include "engine/platform/windows/win32.h"

#include <csignal>

namespace ocellus::platform {

void handleStopSignals(std::function<void(int number)> handler)
{
    // Never destroyed: Ctrl-C may come while the program exits.
    static const auto& onSignal = *new std::function(std::move(handler));
    ::SetConsoleCtrlHandler(
        [](DWORD event) -> BOOL {
            const bool isKey = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
            onSignal(isKey ? SIGINT : SIGTERM);
            // When the console closes, Windows ends the program as soon as this returns, or else after a few seconds.
            if (!isKey)
                ::Sleep(INFINITE);
            return TRUE;
        },
        TRUE);
}

} // namespace ocellus::platform
