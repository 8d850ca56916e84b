#include "engine/io/tables/statistics_writers.h"

#include "engine/analysis/group_comparison.h"
#include "engine/analysis/region_measures.h"
#include "engine/analysis/statistics_accumulator.h"
#include "engine/data/appearance.h"

namespace ocellus::io {
namespace {

using Entry = analysis::StatisticsAccumulator::Entry;

/// In ASCII, as in "um2". Empty for a plain number.
std::string unitOf(const UnitScale& scale, Dimension dimension)
{
    if (dimension == Dimension::Area || dimension == Dimension::Volume)
        return fmt::format("{}{}", nameOf(scale.unit), dimension == Dimension::Area ? 2 : 3);
    if (dimension == Dimension::Speed)
        return fmt::format("{}/{}", nameOf(scale.unit), timeUnitOf(scale));
    return std::string(dimension == Dimension::Length ? nameOf(scale.unit) : "");
}

class SummaryWriter : public Writer {
public:
    SummaryWriter(const std::string& path, CsvStyle style, std::optional<int> minFrames,
                  std::span<const std::string> comparedColumns)
        : Writer(path), style_(style), csv_(style), accumulator_(minFrames),
          comparisons_(analysis::comparisonsOf(comparedColumns, minFrames))
    {
    }

    void write(const FrameResult& result) override
    {
        accumulator_.add(result);
        for (analysis::GroupComparison& comparison : comparisons_)
            comparison.add(result);
    }

private:
    void finish() override
    {
        std::vector<Entry> entries = accumulator_.entries();
        if (entries.size() > 1 && accumulator_.all())
            entries.push_back(Entry::of("(all)", *accumulator_.all()));
        file().append(CsvBuilder::header(style_, chooseColumns(entries)));
        for (const Entry& entry : entries)
            addRow(entry, {});
        for (const analysis::GroupComparison& comparison : comparisons_) {
            for (const analysis::GroupComparison::Group& group : comparison.groups()) {
                Entry entry = Entry::of("(group)", group.population);
                entry.group = group.name;
                addRow(entry, group.ofImageMeans());
            }
        }
        file().append(csv_.take());
    }

    /// Returns the header. Columns that only some runs fill come last, and only if this one does.
    std::string chooseColumns(std::span<const Entry> entries)
    {
        std::string header = "source,frames,counted,measure,unit,count,mean,sd,cv_percent,d10,d50,d90,sauter,manual,"
                             "mean_speed,speed_unit";
        if (entries.empty())
            return header;
        for (const analysis::Quantity& quantity : analysis::averagedQuantitiesOf(Table(*entries.front().schema))) {
            header += fmt::format(",mean_{}", quantity.name);
            ++averageCount_;
        }
        isTracked_ = entries.front().isTracked;
        header += isTracked_ ? ",diffusion,diffusion_unit" : "";
        for (std::size_t line = 1; line <= entries.front().crossings.size(); ++line)
            header += fmt::format(",crossings_{0},crossing_rate_{0}", line);
        return header + (hasGroups() ? ",group,mean_of_images,sd_of_images" : "");
    }

    bool hasGroups() const { return !comparisons_.front().groups().empty(); }

    void addRow(const Entry& entry, const analysis::BasicStatistics& ofImages)
    {
        const analysis::Statistics& statistics = entry.statistics;
        const auto ifAny = [&](double value) { return statistics.count > 0 ? std::optional(value) : std::nullopt; };
        csv_.text(entry.source);
        csv_.addDouble(static_cast<double>(entry.frames));
        csv_.text(entry.isTracked ? trackLayer.name : entry.schema->name);
        csv_.text(entry.measure);
        csv_.text(unitOf(entry.scale, entry.dimension));
        csv_.addDouble(static_cast<double>(statistics.count));
        for (const std::optional<double> value : {ifAny(statistics.mean), statistics.deviation, statistics.cvPercent(),
                                                  ifAny(statistics.d10), ifAny(statistics.d50), ifAny(statistics.d90)})
            csv_.addFloat(value);
        csv_.addFloat(entry.schema->hasArea() && entry.isOfSize ? ifAny(statistics.sauter) : std::nullopt);
        csv_.addDouble(static_cast<double>(entry.manual));
        csv_.addFloat(entry.meanSpeed);
        csv_.text(entry.meanSpeed ? rateUnitOf(entry.scale, Dimension::Length) : "");
        for (std::size_t i = 0; i < averageCount_; ++i)
            csv_.addFloat(i < entry.averages.size() ? std::optional(entry.averages[i]) : std::nullopt);
        if (isTracked_) {
            csv_.addFloat(entry.diffusion);
            csv_.text(entry.diffusion ? rateUnitOf(entry.scale, Dimension::Area) : "");
        }
        for (const auto& [count, rate] : entry.crossings) {
            csv_.addDouble(static_cast<double>(count));
            csv_.addFloat(rate);
        }
        if (hasGroups()) {
            csv_.text(entry.group);
            csv_.addFloat(ofImages.count > 0 ? std::optional(ofImages.mean) : std::nullopt);
            csv_.addFloat(ofImages.deviation);
        }
        csv_.endRow();
    }

    CsvStyle style_;
    std::size_t averageCount_ = 0;
    bool isTracked_ = false;
    CsvBuilder csv_;
    analysis::StatisticsAccumulator accumulator_;
    std::vector<analysis::GroupComparison> comparisons_;
};

class RegionWriter : public Writer {
public:
    RegionWriter(const std::string& path, CsvStyle style) : Writer(path), csv_(style)
    {
        file().append(CsvBuilder::header(style, "source,frame,time,region,channel,area,unit,mean,sd,min,max,sum"));
    }

    void write(const FrameResult& result) override
    {
        const UnitScale scale = UnitScale::of(result);
        for (const analysis::RegionMeasure& region : analysis::measureRegions(result)) {
            for (int channel = 0; const auto& [mean, sd, min, max, sum] : region.channels) {
                csv_.text(result.frame.source);
                for (const double value :
                     {1.0 * result.frame.index, result.frame.time, 1.0 * region.number, 1.0 * channel++})
                    csv_.addDouble(value);
                csv_.addFloat(static_cast<double>(region.area) * scale.x * scale.y);
                csv_.text(unitOf(scale, Dimension::Area));
                for (const float value : {mean, sd, min, max, sum})
                    csv_.addFloat(std::isnan(value) ? std::nullopt : std::optional<double>(value));
                csv_.endRow();
            }
        }
        file().append(csv_.take());
    }

private:
    CsvBuilder csv_;
};

} // namespace

std::unique_ptr<Writer> openSummaryWriter(const std::string& path, CsvStyle style, std::optional<int> minFrames,
                                          std::span<const std::string> comparedColumns)
{
    return std::make_unique<SummaryWriter>(path, style, minFrames, comparedColumns);
}

std::unique_ptr<Writer> openRegionWriter(const std::string& path, CsvStyle style)
{
    return std::make_unique<RegionWriter>(path, style);
}

std::string_view timeUnitOf(const UnitScale& scale)
{
    return scale.isTimed ? "s" : "frame";
}

std::string rateUnitOf(const UnitScale& scale, Dimension dimension)
{
    return fmt::format("{}/{}", unitOf(scale, dimension), timeUnitOf(scale));
}

} // namespace ocellus::io
