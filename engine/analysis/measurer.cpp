#include "engine/analysis/measurer.h"

#include "engine/analysis/brightness.h"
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
    if (!method_.tracking)
        return;
    const FrameOrigin& origin = result.frame.origin;
    Tracker& tracker = trackers_.try_emplace(origin.position % origin.slices, *method_.tracking).first->second;
    tracker.link(result, searchAreaOf(result.frame), lastTrack_);
}

FrameResult Measurer::measureWithoutTracking(FrameResult result) const
{
    result = select(std::move(result));
    prepare(result);
    return result;
}

FrameResult Measurer::select(FrameResult result) const
{
    calibrate(result);
    result.measurements.regions = measurementSettings_.regions;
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
    return result;
}

void Measurer::prepare(FrameResult& result) const
{
    const Image& image = result.frame.image;
    for (Table& table : result.detections.tables) {
        if (!table.schema().hasArea())
            continue;
        measureIntensity(table, method_.keepsCoordinates ? image : Image::withoutPixels(image.format()),
                         result.frame.pixelAspect());
        table.edit<std::int32_t>(fields::manual);
        if (method_.tracking && &table == result.detections.sized())
            Tracker::addColumns(table);
    }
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
                measurementSettings_.excludesOnEdges && touchesEdge(shapes[row], view, measurementSettings_.regions);
            (isWeak || isOnEdge ? excluded : kept).push_back(row);
        }
    };
    if (table.schema().isRound())
        split(table.ellipses(frame.pixelAspect()));
    else
        split(table.shapesAs<Polygon>());
    return std::exchange(table, table.selected(kept)).selected(excluded);
}

} // namespace ocellus::analysis
