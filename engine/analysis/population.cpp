#include "engine/analysis/population.h"
#include "engine/base/text.h"

namespace ocellus::analysis {

bool Population::accepts(const FrameResult& result) const
{
    const UnitScale scale = UnitScale::of(result);
    return frames_.empty() || (scale.unit == scale_.unit && (!isTracked_ || scale.isTimed == scale_.isTimed));
}

void Population::add(const FrameResult& result)
{
    const Table* table = column_.empty() ? result.detections.sized() : result.detections.tracked();
    schema_ = table ? &table->schema() : schema_;
    scale_ = UnitScale::of(result);
    isTracked_ = table && table->find(Role::Track);
    trajectories_.add(result);
    if (!table) {
        frames_.push_back({result.frame.index, result.frame.time});
        return;
    }
    // A volume counts as one frame.
    if (schema_->isVolumetric() && result.slice.value_or(0) > 0)
        return;
    const Quantity measure = quantityNamed(*table, column_.empty() ? sizeNameOf(*schema_) : column_);
    measure_ = {measure.name, measure.role, measure.dimension};
    const int frame = result.frame.index;
    FrameSummary& summary = frames_.emplace_back(FrameSummary{frame, result.frame.time});

    const Quantity speed = isTracked_ ? quantityNamed(*table, "speed") : Quantity();
    const std::vector<Quantity> averaged = averagedQuantitiesOf(*table);
    const auto addAveraged = [&](std::vector<double>& sums, std::size_t row) {
        sums.resize(averaged.size());
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] += averaged[i].of(row, scale_).value_or(0);
    };
    for (std::size_t i = 0; i < table->size(); ++i) {
        const std::optional<double> value = measure.of(i, scale_);
        if (!value)
            continue;
        ++summary.count;
        summary.meanSize += *value;
        const bool isManual = table->number(Role::Manual, i) == 1;
        const std::optional<double> number = table->number(Role::Track, i);
        if (!number) {
            untracked_.push_back(*value);
            addAveraged(untrackedSumsOfAveraged_, i);
            untrackedManual_ += isManual ? 1 : 0;
            continue;
        }
        Track& track = tracks_.try_emplace(static_cast<int>(*number), frame).first->second;
        track.lastFrame = frame;
        ++track.observations;
        ++observations_;
        track.sumOfSizes += *value;
        addAveraged(track.sumsOfAveraged, i);
        track.isManual |= isManual;
        if (const std::optional<double> latest = speed.of(i, scale_)) {
            ++track.speedSamples;
            track.sumOfSpeeds += *latest;
        }
    }
    summary.meanSize /= std::max(summary.count, 1);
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

namespace {

void addMotionLines(const Population& population, std::vector<SummaryLine>& lines)
{
    const Trajectories& trajectories = population.trajectories();
    const std::string_view period = population.scale().isTimed ? "s" : "frame";
    if (const std::optional<double> coefficient = trajectories.diffusion().coefficient();
        coefficient && trajectories.diffusion().isDiffusive())
        lines.push_back({"Diffusion coefficient", fmt::format("{} {}/{}", formatSignificant(*coefficient, *coefficient),
                                                              population.scale().symbol(Dimension::Area), period)});
    for (std::size_t line = 0; line < trajectories.crossings().size(); ++line) {
        const double rate = trajectories.crossingRate(line).value_or(0);
        lines.push_back({interned(fmt::format("Crossing line {}", line + 1)),
                         fmt::format("{}, or {}/{}", trajectories.crossings()[line].size(),
                                     formatSignificant(rate, rate), period)});
    }
}

} // namespace

std::vector<SummaryLine> summaryLinesOf(const Population& population, const Statistics& statistics)
{
    std::vector<SummaryLine> lines{{"Count", std::to_string(statistics.count)}};
    if (statistics.count == 0)
        return lines;
    const UnitScale& scale = population.scale();
    const auto addSize = [&](std::string_view label, double size) {
        lines.push_back(
            {label, std::string(trimmed(formatSignificant(size, statistics.mean) + " " + population.unit()))});
    };
    addSize("Mean", statistics.mean);
    if (statistics.deviation)
        addSize("Standard deviation", *statistics.deviation);
    if (const std::optional<double> cvPercent = statistics.cvPercent())
        lines.push_back({"Coefficient of variation", formatSignificant(*cvPercent, 10) + "%"});
    addSize("D10", statistics.d10);
    addSize("D50", statistics.d50);
    addSize("D90", statistics.d90);
    if (population.schema()->hasArea() && population.isOfSize())
        addSize("Sauter mean", statistics.sauter);
    const std::vector<double> averages = population.averages();
    const std::vector<Quantity> averaged = averagedQuantitiesOf(Table(*population.schema()));
    for (std::size_t i = 0; i < averages.size(); ++i)
        lines.push_back({interned(fmt::format("Mean {}", averaged[i].name)),
                         std::string(trimmed(formatSignificant(averages[i], averages[i]) + " " +
                                             scale.symbol(averaged[i].dimension)))});
    if (const std::optional<double> speed = population.meanSpeed())
        lines.push_back({"Mean speed", formatSignificant(*speed, *speed) + " " + scale.symbol(Dimension::Speed)});
    addMotionLines(population, lines);
    if (const std::size_t manual = population.manualCount(); manual > 0)
        lines.push_back({"Manually corrected", std::to_string(manual)});
    return lines;
}

} // namespace ocellus::analysis
