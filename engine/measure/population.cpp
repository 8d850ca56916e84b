#include "engine/measure/population.h"

#include <numeric>

namespace ocellus {

bool Population::accepts(const FrameResult& result) const
{
    const Scale scale = Scale::of(result);
    return moments_.empty() || (scale.unit == scale_.unit && (!isTracked_ || scale.isTimed == scale_.isTimed));
}

void Population::add(const FrameResult& result)
{
    const std::optional<Layer> kind = sizedKindOf(result.findings);
    kind_ = kind.value_or(kind_);
    scale_ = Scale::of(result);
    isTracked_ = result.measures.isTracked && kind == Layer::Circles;
    const std::vector<double> all = kind ? sizesOf(result, *kind) : std::vector<double>();
    const int frame = result.frame.index;
    const auto count = static_cast<int>(all.size());
    moments_.push_back(
        {frame, result.frame.time, count, std::accumulate(all.begin(), all.end(), 0.0) / std::max(count, 1)});

    const Quantity& speed = *findQuantity(Layer::Circles, "speed");
    for (std::size_t i = 0; i < all.size(); ++i) {
        const CircleFacts facts = result.measures.factsOf(i);
        if (facts.track == 0) {
            untracked_.push_back(all[i]);
            untrackedManual_ += facts.isManual ? 1 : 0;
            continue;
        }
        Track& track = tracks_.try_emplace(facts.track, frame).first->second;
        track.lastFrame = frame;
        ++track.sightings;
        ++sightings_;
        track.sumOfSizes += all[i];
        track.isManual |= facts.isManual;
        if (const std::optional<double> latest = speed.of(result, i, scale_)) {
            ++track.strides;
            track.sumOfSpeeds += *latest;
        }
    }
}

bool Population::isMember(const Track& track) const
{
    constexpr std::size_t lastingFrames = 8;
    if (leastFrames_)
        return track.sightings >= *leastFrames_;
    return track.sightings > 1 || track.isManual || sightings_ < lastingFrames * tracks_.size();
}

std::vector<double> Population::sizes() const
{
    std::vector<double> all = untracked_;
    for (const auto& [number, track] : tracks_) {
        if (isMember(track))
            all.push_back(track.size());
    }
    return all;
}

std::optional<double> Population::meanSpeed() const
{
    double sum = 0;
    int count = 0;
    for (const auto& [number, track] : tracks_) {
        if (const std::optional<double> speed = track.speed(); speed && isMember(track)) {
            sum += *speed;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::size_t Population::manualCount() const
{
    return untrackedManual_ + std::ranges::count_if(tracks_, [this](const auto& entry) {
               return entry.second.isManual && isMember(entry.second);
           });
}

TimeSeries TimeSeries::of(const Population& population)
{
    constexpr std::size_t mostMoments = 2000;
    const std::vector<Population::Moment>& all = population.moments();
    // The times of several sources each start at zero.
    TimeSeries series{.isTimed =
                          population.scale().isTimed && std::ranges::is_sorted(all, {}, &Population::Moment::time)};
    for (std::size_t i = 0; i < all.size(); i += partsOf(all.size(), mostMoments))
        series.moments.push_back(all[i]);
    return series;
}

std::vector<SummaryLine> summaryLinesOf(const Population& population, const Statistics& statistics)
{
    std::vector<SummaryLine> lines{{"Count", std::to_string(statistics.count)}};
    if (statistics.count == 0)
        return lines;
    const Scale& scale = population.scale();
    const auto addSize = [&](std::string_view label, double size) {
        lines.push_back({label, withDigitsOf(size, statistics.mean) + " " + scale.symbol(Dimension::Length)});
    };
    addSize("Mean", statistics.mean);
    if (statistics.deviation)
        addSize("Standard deviation", *statistics.deviation);
    if (const std::optional<double> variation = statistics.variation())
        lines.push_back({"Coefficient of variation", withDigitsOf(*variation, 10) + "%"});
    addSize("D10", statistics.d10);
    addSize("D50", statistics.d50);
    addSize("D90", statistics.d90);
    if (population.kind() == Layer::Circles)
        addSize("Sauter mean", statistics.sauter);
    if (const std::optional<double> speed = population.meanSpeed())
        lines.push_back({"Mean speed", withDigitsOf(*speed, *speed) + " " + scale.symbol(Dimension::Speed)});
    if (const std::size_t manual = population.manualCount(); manual > 0)
        lines.push_back({"Set by hand", std::to_string(manual)});
    return lines;
}

} // namespace ocellus
