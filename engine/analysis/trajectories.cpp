#include "engine/analysis/trajectories.h"

#include <ranges>
#include <utility>

namespace ocellus::analysis {

std::optional<double> DiffusionSums::coefficient() const
{
    if (pairs == 0 || duration <= 0 || isDirected())
        return std::nullopt;
    return (squares / steps / 2 + products / pairs) / (2 * duration / steps);
}

bool DiffusionSums::isDirected() const
{
    constexpr double maxRatio = 9; // One random walk in 8,000 exceeds it.
    return netSquares > maxRatio * squares;
}

bool DiffusionSums::isDiffusive() const
{
    constexpr double minPairs = 20;
    constexpr double maxCorrelation = 0.3; // An exposure of the whole period gives 0.25.
    return pairs >= minPairs && !isDirected() && products / pairs < maxCorrelation * squares / steps;
}

void Trajectories::add(const FrameResult& result)
{
    const Table* table = result.detections.tracked();
    if (!table || !table->find(Role::Track))
        return;
    const Frame& frame = result.frame;
    const UnitScale scale = UnitScale::of(result);
    Sample now{frame.index, frame.timePoint() + frame.origin.droppedBefore};
    now.time = scale.isTimed ? frame.time : static_cast<double>(now.period);
    if (std::exchange(sequenceStart_, frame.sequenceStart()) == frame.sequenceStart())
        duration_ += now.time - lastTime_;
    else
        drifts_.clear();
    lastTime_ = now.time;
    crossings_.resize(result.measurements.countingLines.size());

    const std::vector<Point> centres = table->centres();
    const auto trackOf = [table](std::size_t row) {
        return static_cast<int>(table->number(Role::Track, row).value_or(0));
    };
    const auto inUnits = [&scale](Point pixel) { return Vector(pixel.x * scale.x, pixel.y * scale.y); };
    Vector& drift = drifts_[frame.origin.position % frame.origin.slices];
    Vector sumOfMoves;
    double moves = 0;
    for (std::size_t row = 0; row < centres.size() && result.measurements.removesDrift; ++row) {
        if (const auto known = paths_.find(trackOf(row)); known != paths_.end()) {
            sumOfMoves += inUnits(centres[row]) - drift - known->second.samples.back().position;
            ++moves;
        }
    }
    drift += moves > 1 ? sumOfMoves / moves : 0;

    for (std::size_t row = 0; row < centres.size(); ++row) {
        now.position = inUnits(centres[row]) - drift;
        Path& path = paths_.try_emplace(trackOf(row), now.position).first->second;
        if (!path.samples.empty())
            countCrossings(trackOf(row), path.lastPixel, centres[row], now, result.measurements.countingLines);
        path.lastPixel = centres[row];
        // The mean of n moves takes 1/n of each one's own variance with it.
        extend(path, now, moves > 1 ? moves / (moves - 1) : 1);
    }
}

void Trajectories::countCrossings(int track, Point from, Point to, const Sample& now, std::span<const Segment> lines)
{
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const int direction = crossingOf({lines[i].x1, lines[i].y1}, {lines[i].x2, lines[i].y2}, from, to);
        if (direction == 0)
            continue;
        Crossing& crossing = crossings_[i].try_emplace(track, 0, now.frame, now.time).first->second;
        crossing.direction += direction;
        if (crossing.direction == 0)
            crossings_[i].erase(track);
    }
}

void Trajectories::extend(Path& path, const Sample& now, double driftCorrection)
{
    std::vector<Sample>& samples = path.samples;
    for (const Sample& earlier : std::views::reverse(samples)) {
        const auto lag = static_cast<std::size_t>(now.period - earlier.period);
        if (lag >= byLag_.size())
            break;
        byLag_[lag].sum += driftCorrection * std::norm(now.position - earlier.position);
        byLag_[lag].duration += now.time - earlier.time;
        ++byLag_[lag].count;
    }
    if (!samples.empty())
        path.length += std::abs(now.position - samples.back().position);

    if (!samples.empty() && samples.back().period + 1 == now.period) {
        const Sample& last = samples.back();
        const Vector step = now.position - last.position;
        const Sample* before = samples.size() > 1 ? &samples[samples.size() - 2] : nullptr;
        const double growth = std::norm(path.sumOfSteps + step) - std::norm(path.sumOfSteps);
        path.sumOfSteps += step;
        for (DiffusionSums* sums : {&path.diffusion, &diffusion_}) {
            sums->netSquares += growth;
            ++sums->steps;
            sums->squares += driftCorrection * std::norm(step);
            sums->duration += now.time - last.time;
            if (before && before->period + 2 == now.period) {
                ++sums->pairs;
                sums->products += driftCorrection * (step * std::conj(last.position - before->position)).real();
            }
        }
    }
    if (samples.size() == history_)
        samples.erase(samples.begin());
    samples.push_back(now);
}

std::optional<double> Trajectories::crossingRate(std::size_t line) const
{
    return duration_ > 0 ? std::optional(static_cast<double>(crossings_.at(line).size()) / duration_) : std::nullopt;
}

} // namespace ocellus::analysis
