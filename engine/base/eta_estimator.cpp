#include "engine/base/eta_estimator.h"

namespace ocellus::inline base {

std::optional<std::chrono::seconds> EtaEstimator::timeLeft(int done, int total, Clock::time_point now)
{
    constexpr std::chrono::seconds interval(1);
    constexpr std::size_t maxCheckpoints = 15;
    if (!checkpoints_.empty() && done < checkpoints_.back().done)
        checkpoints_.clear();
    if (done > 0 &&
        (checkpoints_.empty() || (now - checkpoints_.back().time >= interval && done > checkpoints_.back().done)))
        checkpoints_.push_back({now, done});
    if (checkpoints_.size() > maxCheckpoints)
        checkpoints_.pop_front();
    if (checkpoints_.size() < 2)
        return std::nullopt;
    const Checkpoint& oldest = checkpoints_.front();
    return std::chrono::round<std::chrono::seconds>((now - oldest.time) *
                                                    (1.0 * (total - done) / (done - oldest.done)));
}

} // namespace ocellus::inline base
