#include "engine/core/eta_estimator.h"

namespace ocellus {

std::optional<std::chrono::seconds> EtaEstimator::timeLeft(int done, int total, Clock::time_point now)
{
    constexpr std::chrono::seconds interval(1);
    constexpr std::size_t maxMarks = 15;
    if (!marks_.empty() && done < marks_.back().done)
        marks_.clear();
    if (done > 0 && (marks_.empty() || (now - marks_.back().time >= interval && done > marks_.back().done)))
        marks_.push_back({now, done});
    if (marks_.size() > maxMarks)
        marks_.pop_front();
    if (marks_.size() < 2)
        return std::nullopt;
    const Mark& oldest = marks_.front();
    return std::chrono::round<std::chrono::seconds>((now - oldest.time) *
                                                    (1.0 * (total - done) / (done - oldest.done)));
}

} // namespace ocellus
