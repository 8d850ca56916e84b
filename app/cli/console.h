#pragma once

#include "engine/core/eta_estimator.h"

#include <mutex>
#include <string>

namespace ocellus::cli {

/// Writes data to standard output. Throws if it cannot.
void print(std::string_view text);

bool printsToTerminal();

/// Messages and a line of progress on standard error, from any thread. Progress shows only on a terminal.
class Console {
public:
    explicit Console(bool quiet = false);
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    void info(std::string_view message);

    /// Said even when quiet.
    void warn(std::string_view message);

    /// Redraws the bar and the time left, at most ten times a second. It goes away when `done` reaches `total`.
    void showProgress(std::string_view what, int done, int total);

private:
    void replaceBar(std::string_view text);

    bool quiet_;
    bool onTerminal_;
    std::mutex mutex_;
    Clock::time_point lastDrawn_;
    std::string counted_;
    EtaEstimator eta_;
    bool barShows_ = false;
};

} // namespace ocellus::cli
