#include "engine/io/tables/statistics_writers.h"

#include "engine/analysis/statistics_accumulator.h"
#include "engine/data/appearance.h"

namespace ocellus::io {
namespace {

/// In ASCII, as in "um/s".
std::string speedUnitOf(const UnitScale& scale)
{
    return fmt::format("{}/{}", nameOf(scale.unit), scale.isTimed ? "s" : "frame");
}

class SummaryWriter : public Writer {
public:
    SummaryWriter(const std::string& path, CsvStyle style, std::optional<int> minFrames)
        : Writer(path), style_(style), csv_(style), accumulator_(minFrames)
    {
    }

    void write(const FrameResult& result) override { accumulator_.add(result); }

private:
    void finish() override
    {
        const std::vector<analysis::StatisticsAccumulator::Entry> entries = accumulator_.entries();
        std::string header = "source,frames,counted,measure,unit,count,mean,sd,cv_percent,d10,d50,d90,sauter,manual,"
                             "mean_speed,speed_unit";
        if (!entries.empty()) {
            for (const analysis::Quantity& quantity : analysis::averagedQuantitiesOf(Table(*entries.front().schema))) {
                header += fmt::format(",mean_{}", quantity.name);
                ++averageCount_;
            }
        }
        file().append(CsvBuilder::header(style_, header));
        for (const analysis::StatisticsAccumulator::Entry& entry : entries)
            addRow(entry);
        if (entries.size() > 1 && accumulator_.all())
            addRow(analysis::StatisticsAccumulator::Entry::of("(all)", *accumulator_.all()));
        file().append(csv_.take());
    }

    void addRow(const analysis::StatisticsAccumulator::Entry& entry)
    {
        const analysis::Statistics& statistics = entry.statistics;
        const auto ifAny = [&](double value) { return statistics.count > 0 ? std::optional(value) : std::nullopt; };
        csv_.text(entry.source);
        csv_.addDouble(static_cast<double>(entry.frames));
        csv_.text(entry.isTracked ? trackLayer.name : entry.schema->name);
        csv_.text(analysis::sizeNameOf(*entry.schema));
        csv_.text(nameOf(entry.scale.unit));
        csv_.addDouble(static_cast<double>(statistics.count));
        for (const std::optional<double> value : {ifAny(statistics.mean), statistics.deviation, statistics.cvPercent(),
                                                  ifAny(statistics.d10), ifAny(statistics.d50), ifAny(statistics.d90)})
            csv_.addFloat(value);
        csv_.addFloat(entry.schema->hasArea() ? ifAny(statistics.sauter) : std::nullopt);
        csv_.addDouble(static_cast<double>(entry.manual));
        csv_.addFloat(entry.meanSpeed);
        csv_.text(entry.meanSpeed ? speedUnitOf(entry.scale) : "");
        for (std::size_t i = 0; i < averageCount_; ++i)
            csv_.addFloat(i < entry.averages.size() ? std::optional(entry.averages[i]) : std::nullopt);
        csv_.endRow();
    }

    CsvStyle style_;
    std::size_t averageCount_ = 0;
    CsvBuilder csv_;
    analysis::StatisticsAccumulator accumulator_;
};

class TracksWriter : public Writer {
public:
    TracksWriter(const std::string& path, const Schema& schema, CsvStyle style, std::optional<int> minFrames)
        : Writer(path), csv_(style), minFrames_(minFrames), population_(minFrames)
    {
        file().append(CsvBuilder::header(
            style, fmt::format("source,track,first_frame,last_frame,frames,{},unit,speed,speed_unit,manual",
                               analysis::sizeNameOf(schema))));
    }

    void write(const FrameResult& result) override
    {
        if (std::exchange(start_, result.frame.sequenceStart()) != result.frame.sequenceStart() ||
            !population_.accepts(result))
            finish();
        source_ = result.frame.origin.sequence;
        population_.add(result);
    }

private:
    void finish() override
    {
        for (const auto& [number, track] : population_.tracks()) {
            if (!population_.isCounted(track))
                continue;
            csv_.text(source_);
            for (const int count : {number, track.firstFrame, track.lastFrame, track.observations})
                csv_.addDouble(count);
            csv_.addFloat(track.size());
            csv_.text(nameOf(population_.scale().unit));
            csv_.addFloat(track.speed());
            csv_.text(speedUnitOf(population_.scale()));
            csv_.addDouble(track.isManual ? 1 : 0);
            csv_.endRow();
        }
        file().append(csv_.take());
        population_ = analysis::Population(minFrames_);
    }

    CsvBuilder csv_;
    std::optional<int> minFrames_;
    analysis::Population population_; ///< Of the latest sequence
    int start_ = 0;
    std::string source_;
};

} // namespace

std::unique_ptr<Writer> openSummaryWriter(const std::string& path, CsvStyle style, std::optional<int> minFrames)
{
    return std::make_unique<SummaryWriter>(path, style, minFrames);
}

std::unique_ptr<Writer> openTracksWriter(const std::string& path, const Schema& schema, CsvStyle style,
                                         std::optional<int> minFrames)
{
    return std::make_unique<TracksWriter>(path, schema, style, minFrames);
}

} // namespace ocellus::io
