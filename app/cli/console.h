#pragma once

#include "engine/base/eta_estimator.h"

#include <mutex>
#include <string>

namespace ocellus::cli {

/// Writes data to standard output. Throws if it cannot.
void print(std::string_view text);

bool printsToTerminal();

/// Prints messages and a progress bar to standard error. Thread-safe. The bar appears only on a terminal.
class Console {
public:
    explicit Console(bool quiet = false);
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    void info(std::string_view message);

    /// Printed even when quiet.
    void warn(std::string_view message);

    /// Redraws the bar and the time left, at most ten times a second. The bar is erased when `done` reaches `total`.
    /// With a `total` of 0, only the count is shown.
    void showProgress(std::string_view label, int done, int total);

private:
    void replaceBar(std::string_view text);

    bool quiet_;
    bool onTerminal_;
    std::mutex mutex_;
    Clock::time_point lastDrawn_;
    std::string progressLabel_;
    EtaEstimator eta_;
    bool isBarVisible_ = false;
};

} // namespace ocellus::cli
