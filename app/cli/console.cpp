#include "app/cli/console.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/platform/environment.h"

#include <cstdio>

namespace ocellus::cli {

void print(std::string_view text)
{
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Error(ErrorKind::File, "Cannot write to standard output: {}", errnoMessage());
}

bool printsToTerminal()
{
    return platform::isTerminal(stdout);
}

Console::Console(bool quiet) : quiet_(quiet), onTerminal_(platform::isTerminal(stderr)), lastDrawn_(Clock::now()) {}

Console::~Console()
{
    replaceBar("");
}

void Console::info(std::string_view message)
{
    const std::scoped_lock lock(mutex_);
    if (!quiet_)
        replaceBar(fmt::format("{}\n", message));
}

void Console::warn(std::string_view message)
{
    const std::scoped_lock lock(mutex_);
    replaceBar(fmt::format("Warning: {}\n", message));
}

void Console::showProgress(std::string_view label, int done, int total)
{
    const std::scoped_lock lock(mutex_);
    if (done == total)
        replaceBar("");
    if (done == total || quiet_ || !onTerminal_ || Clock::now() - lastDrawn_ < std::chrono::milliseconds(100))
        return;
    constexpr std::size_t width = 30;
    if (std::exchange(progressLabel_, label) != label)
        eta_ = {};
    if (total == 0) {
        replaceBar(fmt::format("{} {}. Ctrl-C ends the run.", label, done));
    } else {
        const std::optional<std::chrono::seconds> left = eta_.timeLeft(done, total);
        replaceBar(fmt::format("{} [{:<{}}] {} of {}{}", label, std::string(width * done / total, '#'), width, done,
                               total, left ? ", " + formatDuration(*left) + " left" : ""));
    }
    isBarVisible_ = true;
    lastDrawn_ = Clock::now();
}

void Console::replaceBar(std::string_view text)
{
    if (std::exchange(isBarVisible_, false))
        std::fputs("\r\x1B[K", stderr);
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace ocellus::cli
