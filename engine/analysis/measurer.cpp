#include "engine/analysis/measurer.h"

#include "engine/analysis/brightness.h"
#include "engine/analysis/containment.h"
#include "engine/analysis/regions.h"

#include <numeric>
#include <utility>

namespace ocellus::analysis {
namespace {

std::vector<int> rowsWithin(std::span<const Region> regions, const Table& table)
{
    std::vector<int> rows(table.size());
    std::iota(rows.begin(), rows.end(), 0);
    // A line has no centre, so it is always kept.
    if (const std::vector<Point> centres = table.centres(); !centres.empty())
        std::erase_if(rows, [&](int row) { return !isInRoi(regions, centres[row]); });
    return rows;
}

template <typename Outline>
bool liesOnEdge(const Outline& outline, const Box& view, std::span<const Region> regions)
{
    if constexpr (std::is_same_v<Outline, Mask>)
        return touchesEdge(outline, regions);
    else
        return touchesEdge(outline, view, regions);
}

} // namespace

Measurer::Measurer(MeasurementSettings measurementSettings, Method method)
    : measurementSettings_(std::move(measurementSettings)), method_(std::move(method))
{
}

FrameResult Measurer::measure(FrameResult result)
{
    result = measureWithoutTracking(std::move(result));
    track(result);
    return result;
}

void Measurer::track(FrameResult& result)
{
    const FrameOrigin& origin = result.frame.origin;
    findGroup(result);
    if (!method_.tracking)
        return;
    result.measurements.countingLines = measurementSettings_.countingLines;
    result.measurements.removesDrift = method_.tracking->removesDrift;
    Tracker& tracker = trackers_.try_emplace(origin.position % origin.slices, *method_.tracking).first->second;
    tracker.link(result, searchAreaOf(result.frame), lastTrack_);
}

FrameResult Measurer::measureWithoutTracking(FrameResult result) const
{
    result = select(std::move(result));
    findGroup(result);
    prepare(result);
    return result;
}

FrameResult Measurer::select(FrameResult result) const
{
    calibrate(result);
    result.measurements.regions = measurementSettings_.regions;
    result.measurements.countingLines = measurementSettings_.countingLines;
    result.measurements.isTracked = method_.tracking.has_value();
    applyCorrections(measurementSettings_.corrections, result);

    Detections& detections = result.detections;
    for (std::vector<Table>* tables : {&detections.tables, &detections.nearMisses}) {
        for (std::size_t i = 0; i < tables->size() && !measurementSettings_.regions.empty(); ++i)
            (*tables)[i] = (*tables)[i].selected(rowsWithin(measurementSettings_.regions, (*tables)[i]));
    }
    for (Table& table : detections.tables) {
        if (table.schema().hasArea())
            detections.append({.nearMisses = {takeExcluded(table, result.frame)}});
    }
    if (!measurementSettings_.filters.empty())
        prepare(result);
    for (const ColumnFilter& filter : measurementSettings_.filters)
        filter.applyTo(result);
    return result;
}

void Measurer::prepare(FrameResult& result) const
{
    const Image& stored = result.frame.image;
    const Image image = method_.keepsCoordinates ? stored : Image::withoutPixels(stored.format());
    for (Table& table : result.detections.tables) {
        const Schema& schema = table.schema();
        if (schema.shape == ShapeKind::Particle)
            measureEditedParticles(table, image);
        else if (schema.hasArea() && !schema.isVolumetric())
            measureIntensity(table, image, result.frame.pixelAspect());
        if (schema.hasArea())
            table.edit<std::int32_t>(fields::manual);
        if (method_.tracking && &table == result.detections.tracked())
            Tracker::addColumns(table);
    }
    countInsideParticles(result.detections);
}

void Measurer::findGroup(FrameResult& result) const
{
    const Frame& frame = result.frame;
    if (result.measurements.group.empty())
        result.measurements.group =
            groupOf(measurementSettings_.groups, frame.origin.file.empty() ? frame.source : frame.origin.file);
}

void Measurer::calibrate(FrameResult& result) const
{
    Frame& frame = result.frame;
    result.measurements.unit = measurementSettings_.outputUnit();
    if (measurementSettings_.frameRate) {
        frame.time =
            static_cast<double>(frame.timePoint() + frame.origin.droppedBefore) / *measurementSettings_.frameRate;
        frame.rate = measurementSettings_.frameRate;
    }
}

Box Measurer::searchAreaOf(const Frame& frame) const
{
    const Box searched = method_.searchAreaOf(frame.image.shape().size());
    return boundsOf(measurementSettings_.regions).value_or(searched).intersected(searched);
}

Table Measurer::takeExcluded(Table& table, const Frame& frame) const
{
    std::vector<int> kept;
    std::vector<int> excluded;
    const auto split = [&, view = searchAreaOf(frame), scores = table.find(Role::Score)](const auto& shapes) {
        for (int row = 0; row < std::ssize(shapes); ++row) {
            const bool isWeak = scores && scores->number(row).value_or(1) < measurementSettings_.scoreLimit;
            const bool isOnEdge =
                measurementSettings_.excludesOnEdges && liesOnEdge(shapes[row], view, measurementSettings_.regions);
            (isWeak || isOnEdge ? excluded : kept).push_back(row);
        }
    };
    if (table.schema().isRound())
        split(table.ellipses(frame.pixelAspect()));
    else if (table.schema().shape == ShapeKind::Particle)
        split(table.masks());
    else
        split(table.shapesAs<Polygon>());
    if (excluded.empty())
        return table.selected({});
    return std::exchange(table, table.selected(kept)).selected(excluded);
}

} // namespace ocellus::analysis
