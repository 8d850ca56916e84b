#include "engine/analysis/population.h"
#include "engine/base/text.h"

#include <numeric>

namespace ocellus::analysis {

bool Population::accepts(const FrameResult& result) const
{
    const UnitScale scale = UnitScale::of(result);
    return frames_.empty() || (scale.unit == scale_.unit && (!isTracked_ || scale.isTimed == scale_.isTimed));
}

void Population::add(const FrameResult& result)
{
    const Table* table = result.detections.sized();
    schema_ = table ? &table->schema() : schema_;
    scale_ = UnitScale::of(result);
    isTracked_ = table && table->find(Role::Track);
    const std::vector<double> all = table ? sizesOf(*table, scale_) : std::vector<double>();
    const int frame = result.frame.index;
    const auto count = static_cast<int>(all.size());
    frames_.push_back(
        {frame, result.frame.time, count, std::accumulate(all.begin(), all.end(), 0.0) / std::max(count, 1)});

    const Quantity speed = isTracked_ ? quantityNamed(*table, "speed") : Quantity();
    const std::vector<Quantity> averaged = table ? averagedQuantitiesOf(*table) : std::vector<Quantity>();
    const auto addAveraged = [&](std::vector<double>& sums, std::size_t row) {
        sums.resize(averaged.size());
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] += averaged[i].of(row, scale_).value_or(0);
    };
    for (std::size_t i = 0; i < all.size(); ++i) {
        const bool isManual = table->number(Role::Manual, i) == 1;
        const std::optional<double> number = table->number(Role::Track, i);
        if (!number) {
            untracked_.push_back(all[i]);
            addAveraged(untrackedSumsOfAveraged_, i);
            untrackedManual_ += isManual ? 1 : 0;
            continue;
        }
        Track& track = tracks_.try_emplace(static_cast<int>(*number), frame).first->second;
        track.lastFrame = frame;
        ++track.observations;
        ++observations_;
        track.sumOfSizes += all[i];
        addAveraged(track.sumsOfAveraged, i);
        track.isManual |= isManual;
        if (const std::optional<double> latest = speed.of(i, scale_)) {
            ++track.speedSamples;
            track.sumOfSpeeds += *latest;
        }
    }
}

bool Population::isCounted(const Track& track) const
{
    constexpr std::size_t lastingFrames = 8;
    if (minFrames_)
        return track.observations >= *minFrames_;
    return track.observations > 1 || track.isManual || observations_ < lastingFrames * tracks_.size();
}

std::vector<double> Population::sizes() const
{
    std::vector<double> all = untracked_;
    for (const auto& [number, track] : tracks_) {
        if (isCounted(track))
            all.push_back(track.size());
    }
    return all;
}

std::optional<double> Population::meanSpeed() const
{
    double sum = 0;
    int count = 0;
    for (const auto& [number, track] : tracks_) {
        if (const std::optional<double> speed = track.speed(); speed && isCounted(track)) {
            sum += *speed;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::vector<double> Population::averages() const
{
    std::vector<double> means = untrackedSumsOfAveraged_;
    auto count = static_cast<double>(untracked_.size());
    for (const auto& [number, track] : tracks_) {
        if (!isCounted(track))
            continue;
        ++count;
        means.resize(track.sumsOfAveraged.size());
        for (std::size_t i = 0; i < means.size(); ++i)
            means[i] += track.sumsOfAveraged[i] / track.observations;
    }
    for (double& mean : means)
        mean /= count;
    return means;
}

std::size_t Population::manualCount() const
{
    return untrackedManual_ + std::ranges::count_if(tracks_, [this](const auto& entry) {
               return entry.second.isManual && isCounted(entry.second);
           });
}

TimeSeries TimeSeries::of(const Population& population)
{
    constexpr std::size_t maxPoints = 2000;
    const std::vector<Population::FrameSummary>& all = population.frames();
    // The times of several sources each start at zero.
    TimeSeries series{.isTimed = population.scale().isTimed &&
                                 std::ranges::is_sorted(all, {}, &Population::FrameSummary::time)};
    for (std::size_t i = 0; i < all.size(); i += ceilDiv(all.size(), maxPoints))
        series.frames.push_back(all[i]);
    return series;
}

std::vector<SummaryLine> summaryLinesOf(const Population& population, const Statistics& statistics)
{
    std::vector<SummaryLine> lines{{"Count", std::to_string(statistics.count)}};
    if (statistics.count == 0)
        return lines;
    const UnitScale& scale = population.scale();
    const auto addSize = [&](std::string_view label, double size) {
        lines.push_back({label, formatSignificant(size, statistics.mean) + " " + scale.symbol(Dimension::Length)});
    };
    addSize("Mean", statistics.mean);
    if (statistics.deviation)
        addSize("Standard deviation", *statistics.deviation);
    if (const std::optional<double> cvPercent = statistics.cvPercent())
        lines.push_back({"Coefficient of variation", formatSignificant(*cvPercent, 10) + "%"});
    addSize("D10", statistics.d10);
    addSize("D50", statistics.d50);
    addSize("D90", statistics.d90);
    if (population.schema()->hasArea())
        addSize("Sauter mean", statistics.sauter);
    const std::vector<double> averages = population.averages();
    const std::vector<Quantity> averaged = averagedQuantitiesOf(Table(*population.schema()));
    for (std::size_t i = 0; i < averages.size(); ++i)
        lines.push_back({interned(fmt::format("Mean {}", averaged[i].name)),
                         std::string(trimmed(formatSignificant(averages[i], averages[i]) + " " +
                                             scale.symbol(averaged[i].dimension)))});
    if (const std::optional<double> speed = population.meanSpeed())
        lines.push_back({"Mean speed", formatSignificant(*speed, *speed) + " " + scale.symbol(Dimension::Speed)});
    if (const std::size_t manual = population.manualCount(); manual > 0)
        lines.push_back({"Manually corrected", std::to_string(manual)});
    return lines;
}

} // namespace ocellus::analysis
