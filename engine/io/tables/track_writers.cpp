#include "engine/io/tables/track_writers.h"

#include "engine/analysis/population.h"
#include "engine/io/tables/statistics_writers.h"

namespace ocellus::io {
namespace {

using analysis::Trajectories;

/// What is known about the tracks of one sequence.
struct Sequence {
    std::string source;
    analysis::Population population;
    Trajectories trajectories;
};

/// Collects each sequence, and then has its rows written.
class SequenceWriter : public Writer {
public:
    using AddRows = void (*)(CsvBuilder&, const Sequence&);

    SequenceWriter(const std::string& path, const TrackTableOptions& options, std::string_view header, AddRows addRows,
                   Trajectories trajectories = Trajectories())
        : Writer(path), csv_(options.style),
          addRows_(addRows), empty_{{},
                                    analysis::Population(options.minFrames, options.schema->hasSize() ? "" : "x"),
                                    std::move(trajectories)},
          latest_(empty_)
    {
        file().append(CsvBuilder::header(options.style, header));
    }

    void write(const FrameResult& result) override
    {
        if (std::exchange(start_, result.frame.sequenceStart()) != result.frame.sequenceStart() ||
            !latest_.population.accepts(result))
            finish();
        latest_.source = result.frame.origin.sequence;
        latest_.population.add(result);
        latest_.trajectories.add(result);
    }

private:
    void finish() override
    {
        addRows_(csv_, std::exchange(latest_, empty_));
        file().append(csv_.take());
    }

    CsvBuilder csv_;
    AddRows addRows_;
    Sequence empty_, latest_;
    int start_ = 0;
};

void addTrackRows(CsvBuilder& csv, const Sequence& sequence)
{
    const UnitScale& scale = sequence.population.scale();
    for (const auto& [number, track] : sequence.population.tracks()) {
        if (!sequence.population.isCounted(track))
            continue;
        csv.text(sequence.source);
        for (const int count : {number, track.firstFrame, track.lastFrame, track.observations})
            csv.addDouble(count);
        if (sequence.population.isOfSize())
            csv.addFloat(track.size());
        csv.text(nameOf(scale.unit));
        csv.addFloat(track.speed());
        csv.text(rateUnitOf(scale, Dimension::Length));
        csv.addDouble(track.isManual ? 1 : 0);

        const Trajectories::Path& path = sequence.trajectories.paths().at(number);
        csv.addFloat(path.length);
        csv.addFloat(path.displacement());
        csv.addFloat(path.length > 0 ? std::optional(path.displacement() / path.length) : std::nullopt);
        csv.addFloat(path.diffusion.coefficient());
        csv.text(rateUnitOf(scale, Dimension::Area));
        csv.endRow();
    }
}

void addPositionRows(CsvBuilder& csv, const Sequence& sequence)
{
    for (const auto& [number, track] : sequence.population.tracks()) {
        if (!sequence.population.isCounted(track))
            continue;
        for (const Trajectories::Sample& sample : sequence.trajectories.paths().at(number).samples) {
            csv.text(sequence.source);
            for (const double value : {1.0 * number, 1.0 * sample.frame, sample.time})
                csv.addDouble(value);
            csv.addFloat(sample.position.real());
            csv.addFloat(sample.position.imag());
            csv.text(nameOf(sequence.population.scale().unit));
            csv.text(timeUnitOf(sequence.population.scale()));
            csv.endRow();
        }
    }
}

void addLagRows(CsvBuilder& csv, const Sequence& sequence)
{
    for (double lag = 0; const auto& [sum, duration, count] : sequence.trajectories.byLag()) {
        if (const auto pairs = static_cast<double>(count); pairs > 0) {
            csv.text(sequence.source);
            csv.addDouble(lag);
            csv.addFloat(duration / pairs);
            csv.addFloat(sum / pairs);
            csv.addDouble(pairs);
            csv.text(fmt::format("{}2", nameOf(sequence.population.scale().unit)));
            csv.text(timeUnitOf(sequence.population.scale()));
            csv.endRow();
        }
        ++lag;
    }
}

void addCrossingRows(CsvBuilder& csv, const Sequence& sequence)
{
    for (int line = 1; const auto& byTrack : sequence.trajectories.crossings()) {
        for (const auto& [track, crossing] : byTrack) {
            csv.text(sequence.source);
            for (const int count : {line, track, crossing.direction, crossing.frame})
                csv.addDouble(count);
            csv.addDouble(crossing.time);
            csv.text(timeUnitOf(sequence.population.scale()));
            csv.endRow();
        }
        ++line;
    }
}

} // namespace

std::unique_ptr<Writer> openTracksWriter(const std::string& path, const TrackTableOptions& options)
{
    const std::string size = options.schema->hasSize() ? fmt::format("{},", analysis::sizeNameOf(*options.schema)) : "";
    return std::make_unique<SequenceWriter>(
        path, options,
        fmt::format("source,track,first_frame,last_frame,frames,{}unit,speed,speed_unit,manual,path_length,"
                    "displacement,straightness,diffusion,diffusion_unit",
                    size),
        addTrackRows);
}

std::unique_ptr<Writer> openTrajectoriesWriter(const std::string& path, const TrackTableOptions& options)
{
    return std::make_unique<SequenceWriter>(path, options, "source,track,frame,time,x,y,unit,time_unit",
                                            addPositionRows, Trajectories(SIZE_MAX));
}

std::unique_ptr<Writer> openMsdWriter(const std::string& path, const TrackTableOptions& options)
{
    constexpr std::size_t maxLag = 100;
    return std::make_unique<SequenceWriter>(path, options, "source,lag,time,msd,pairs,unit,time_unit", addLagRows,
                                            Trajectories(maxLag, maxLag + 1));
}

std::unique_ptr<Writer> openCrossingsWriter(const std::string& path, const TrackTableOptions& options)
{
    return std::make_unique<SequenceWriter>(path, options, "source,line,track,direction,frame,time,time_unit",
                                            addCrossingRows);
}

} // namespace ocellus::io
