#pragma once

#include <array>
#include <chrono>
#include <string_view>

namespace ocellus::inline base {

using Clock = std::chrono::steady_clock;

/// A timeline lane: the stages that a frame passes through, in order, and compiling, which belongs to no frame.
enum class Lane { Decode, Upload, Compute, Download, Encode, Compile };

constexpr std::array<std::string_view, 6> laneNames{"decode", "upload", "compute", "download", "encode", "compile"};

constexpr bool isDeviceLane(Lane lane)
{
    return lane == Lane::Upload || lane == Lane::Compute || lane == Lane::Download;
}

constexpr std::string_view nameOf(Lane lane)
{
    return laneNames.at(static_cast<std::size_t>(lane));
}

/// One timed interval on the host's clock, such as a decode, a transfer or a kernel.
struct Span {
    Lane lane = Lane::Compute;
    std::string_view name; ///< A literal, so spans are cheap to keep
    Clock::time_point start;
    Clock::time_point end;
    int frame = 0;
    int step = -1;          ///< The pipeline step that a kernel belongs to, or -1
    int thread = 0;         ///< Distinguishes the threads of a host lane
    std::size_t bytes = 0;  ///< For a transfer
    bool estimated = false; ///< The driver's timestamps were invalid, so these times were taken on the host

    // The rest apply only to commands on a device queue.
    Clock::duration sinceQueued{};       ///< From enqueueing to the start
    Clock::duration sinceSubmitted{};    ///< From submission to the device to the start
    std::size_t heldBytes = 0;           ///< Total device memory allocated at the time
    std::array<int, 3> items{}, group{}; ///< A kernel's global and local work size
    int device = 0;                      ///< Index among the devices that share the run

    Clock::duration duration() const { return end - start; }
};

inline double inMilliseconds(Clock::duration duration)
{
    return std::chrono::duration<double, std::milli>(duration).count();
}

} // namespace ocellus::inline base
