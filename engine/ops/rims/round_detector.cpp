#include "engine/ops/rims/round_detector.h"

#include "engine/opencl/recorder.h"
#include "engine/ops/rims/hidden_rims.h"
#include "engine/ops/rims/object_population.h"
#include "engine/ops/rims/rim_finder.h"
#include "engine/ops/rims/rims_reference.h"
#include "kernels/hough/edge_constants.h"

namespace ocellus::ops {
namespace {

using namespace round_settings;

/// Allows for fitting error, so that an object with exactly the min or max radius is kept.
constexpr double radiusSlack = 0.25;

double maxRadiusOf(const Settings& settings, Size image)
{
    return settings[maxRadius].value_or(
        std::max(2 * settings[minRadius].value_or(smallestAutomaticRadius), std::min(image.width, image.height) / 2.0));
}

/// A higher min score only drops results, so that it does not change which rims make up an object.
double leniencyOf(const Settings& settings)
{
    return std::min(settings[minScore] / minScore.defaultValue, 1.0) - scoreSlack;
}

RimSearch searchOf(const Settings& settings, ShapeKind shape, Size image)
{
    return RimSearch::of(shape, settings[minRadius].value_or(0) / smallestRelevantRatio,
                         maxRadiusOf(settings, image) + radiusSlack, leniencyOf(settings), settings.scene.pixelAspect);
}

void sortBestFirst(std::vector<Ellipse>& outlines)
{
    std::ranges::sort(outlines, {}, [](const Ellipse& any) { return std::tuple(-any.score, any.y, any.x, any.a); });
}

/// Sorts keys, since the objects are large.
void sortByRow(std::vector<RoundObject>& objects)
{
    std::vector<std::pair<float, int>> keys;
    keys.reserve(objects.size());
    for (const RoundObject& object : objects)
        keys.emplace_back(object.outer.y, keys.size());
    std::ranges::sort(keys);
    std::vector<RoundObject> sorted;
    sorted.reserve(objects.size());
    for (const auto& [y, index] : keys)
        sorted.push_back(std::move(objects[index]));
    objects = std::move(sorted);
}

Detections detectionsOf(const RoundDetector& detector, std::span<const Rim> found, const Settings& settings, Size image)
{
    const ShapeKind shape = detector.schema->shape;
    const RimModel model = searchOf(settings, shape, image).model;
    const RimCriteria criteria{shape == ShapeKind::Circle, model.stretch, static_cast<float>(leniencyOf(settings))};
    std::vector<RoundObject> objects;
    objects.reserve(found.size());
    for (RimGroup& group : selectRims(found, criteria, image)) {
        if (std::optional<RoundObject> object = RoundObject::of(std::move(group), criteria, settings[polarity]))
            objects.push_back(std::move(*object));
    }
    sortByRow(objects);
    doubtEnclosingArcs(objects);
    const std::vector<bool> isAccepted = acceptObjects(objects, criteria);
    std::vector<RoundObject> accepted;
    std::vector<RoundObject> rejected;
    accepted.reserve(objects.size());
    for (std::size_t i = 0; i < objects.size(); ++i)
        (isAccepted[i] ? accepted : rejected).push_back(std::move(objects[i]));

    inferHiddenOuterRims(accepted);

    Detections detections;
    const double largest = maxRadiusOf(settings, image);
    const double smallest = settings[minRadius].value_or(std::min(automaticMinRadius(accepted), largest / 2));
    for (const auto& [setting, value] : {std::pair(&minRadius, smallest), std::pair(&maxRadius, largest)}) {
        if (!settings[*setting])
            detections.automatic.push_back({setting->name, std::clamp(value, setting->range.min, setting->range.max)});
    }

    std::vector<Ellipse> kept;
    std::vector<Ellipse> missed;
    const auto add = [&](const RoundObject& object, bool isBelieved) {
        for (const Ellipse& outline : object.outlines(settings[rims])) {
            const double radius = outline.asCircle().radius;
            if (radius < smallest - radiusSlack || radius > largest + radiusSlack ||
                outline.score < nearMissScoreRatio * settings[minScore])
                continue;
            (isBelieved && outline.score >= settings[minScore] - scoreSlack ? kept : missed).push_back(outline);
        }
    };
    for (const RoundObject& object : accepted)
        add(object, true);
    for (const RoundObject& object : rejected)
        add(object, false);
    sortBestFirst(kept);
    sortBestFirst(missed);
    missed.resize(std::min(missed.size(), Detections::maxNearMisses));
    detections.tables = {detector.tableOf(settings, kept)};
    detections.nearMisses = {detector.tableOf(settings, missed)};
    return detections;
}

} // namespace

opencl::DeviceImage RoundDetector::record(opencl::Recorder& recorder, const Settings& settings,
                                          const opencl::DeviceImage& input) const
{
    const Size image = recorder.tile().imageSize;
    const FoundRims found =
        findRims(recorder, input, searchOf(settings, schema->shape, image), settings[houghViewSetting]);
    recorder.readBack(found.rims, [this, settings, image](std::span<const Rim> all, Detections& detections) {
        detections = detectionsOf(*this, all, settings, image);
    });
    return found.shown;
}

ReferenceResult RoundDetector::cpuReference(const Settings& settings, const Image& input) const
{
    const Size image = input.shape().size();
    return {.detections = detectionsOf(*this, reference::findRims(input, searchOf(settings, schema->shape, image)),
                                       settings, image)};
}

Footprint RoundDetector::footprint(const Settings& settings, Shape input) const
{
    return footprintOf(searchOf(settings, schema->shape, input.size()), input.size());
}

int roundRegionMargin(const Settings& settings, double maxAspect)
{
    constexpr double rimMargin = 16; // The fit looks a little beyond the rim, and further on a coarse level.
    return static_cast<int>(settings[maxRadius] ? 2 * *settings[maxRadius] * std::sqrt(maxAspect) + rimMargin
                                                : maxSide);
}

} // namespace ocellus::ops
