#include "engine/ops/operation.h"

#include "engine/base/text.h"
#include "engine/ops/common/channels.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ocellus::ops {

// Each is defined under engine/ops/FAMILY.
#define OCELLUS_OPERATIONS(ENTRY)                                                                                      \
    ENTRY(gaussianOperation)                                                                                           \
    ENTRY(convolveOperation)                                                                                           \
    ENTRY(gradientOperation)                                                                                           \
    ENTRY(cannyOperation)                                                                                              \
    ENTRY(medianOperation)                                                                                             \
    ENTRY(thresholdOperation)                                                                                          \
    ENTRY(erodeOperation)                                                                                              \
    ENTRY(dilateOperation)                                                                                             \
    ENTRY(openOperation)                                                                                               \
    ENTRY(closeOperation)                                                                                              \
    ENTRY(topHatOperation)                                                                                             \
    ENTRY(fillHolesOperation)                                                                                          \
    ENTRY(distanceOperation)                                                                                           \
    ENTRY(watershedOperation)                                                                                          \
    ENTRY(labelOperation)                                                                                              \
    ENTRY(invertOperation)                                                                                             \
    ENTRY(channelOperation)                                                                                            \
    ENTRY(cropOperation)                                                                                               \
    ENTRY(resizeOperation)                                                                                             \
    ENTRY(backgroundOperation)                                                                                         \
    ENTRY(combineOperation)                                                                                            \
    ENTRY(expressionOperation)                                                                                         \
    ENTRY(noiseOperation)                                                                                              \
    ENTRY(kernelOperation)                                                                                             \
    ENTRY(circlesOperation)                                                                                            \
    ENTRY(ellipsesOperation)                                                                                           \
    ENTRY(particlesOperation)                                                                                          \
    ENTRY(spotsOperation)                                                                                              \
    ENTRY(trackOperation)                                                                                              \
    ENTRY(linesOperation)                                                                                              \
    ENTRY(segmentsOperation)                                                                                           \
    ENTRY(featuresOperation)                                                                                           \
    ENTRY(matchOperation)                                                                                              \
    ENTRY(alignOperation)                                                                                              \
    ENTRY(warpOperation)                                                                                               \
    ENTRY(deconvolveOperation)                                                                                         \
    ENTRY(stitchOperation)                                                                                             \
    ENTRY(tileFeaturesOperation)                                                                                       \
    ENTRY(volumeOperation)                                                                                             \
    ENTRY(gaussian3dOperation)                                                                                         \
    ENTRY(projectOperation)                                                                                            \
    ENTRY(twoNearestOperation)                                                                                         \
    ENTRY(copyOperation)                                                                                               \
    ENTRY(multiplyAddOperation)

#define OCELLUS_DECLARE(name) Operation name();
OCELLUS_OPERATIONS(OCELLUS_DECLARE)

namespace {

const std::vector<Operation>& operations()
{
#define OCELLUS_MAKE(name) name(),
    static const std::vector<Operation> all{OCELLUS_OPERATIONS(OCELLUS_MAKE)};
    return all;
}

} // namespace

Catalogue catalogue()
{
    static const auto infos = [] {
        std::vector<const OperationInfo*> list;
        for (const Operation& operation : operations()) {
            if (operation.isListed)
                list.push_back(&operation.info);
        }
        return list;
    }();
    return infos;
}

const Operation& operationNamed(std::string_view name)
{
    return findByName(operations(), "operation", name, [](const Operation& operation) { return operation.info.name; });
}

bool hasPhysicalLengths(const Pipeline& pipeline)
{
    const auto isLength = [](const auto& given) { return std::holds_alternative<Length>(given.second); };
    return std::ranges::any_of(pipeline, [&](const Step& step) {
        return step.enabled && std::ranges::any_of(step.settings.given(), isLength);
    });
}

Pipeline withLengthsInPixels(Pipeline pipeline, const Frame& frame)
{
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        Step& step = pipeline[index];
        try {
            for (const Setting& setting : step.operation->settings) {
                const auto* length = std::get_if<Length>(&step.settings.valueOf(setting));
                if (!length || !step.enabled)
                    continue;
                if (!frame.pixelSize)
                    throw Error(ErrorKind::Usage,
                                "{}: a physical length needs a pixel size, and \"{}\" has none. Give --pixel-size.",
                                setting.name, frame.source);
                // A step without a kernel works on detections, which are in the frame's coordinates.
                const std::span before = std::span(pipeline).first(operationOf(step).record ? index : 0);
                const double pixel = std::sqrt(frame.pixelSize->x * frame.pixelSize->y) *
                                     outputGeometryOf(before, frame.image.shape().size()).mapping.scale;
                step.settings.set(setting, *parseNumber(fmt::format("{:.10g}", length->micrometres() / pixel)));
            }
        } catch (const Error& error) {
            throw error.inStep(index, step.operation->name);
        }
    }
    return pipeline;
}

namespace {

/// A channel step leaves the optics of its channel.
std::vector<Optics> opticsAfter(std::span<const Step> steps, std::vector<Optics> optics)
{
    for (const Step& step : steps) {
        const std::optional<double> chosen = step.settings[channelSetting];
        if (step.enabled && step.operation->name == "channel" && chosen)
            optics = {*chosen < static_cast<double>(optics.size()) ? optics[static_cast<std::size_t>(*chosen)]
                                                                   : Optics()};
    }
    return optics;
}

} // namespace

void setSceneGeometry(Pipeline& pipeline, const Frame& frame, std::span<const Region> regions,
                      const ScaleOffset& toFrame)
{
    for (std::size_t index = 0; index < pipeline.size(); ++index) {
        const Operation& operation = operationOf(pipeline[index]);
        SceneGeometry& scene = pipeline[index].settings.scene;
        const std::span<const Step> earlier = std::span(pipeline).first(index);
        const auto mappingOfInput = [&] { return outputGeometryOf(earlier, frame.image.shape().size()).mapping; };
        scene = {operation.usesPixelAspect ? frame.pixelAspect() : 1};
        if (searchesVolume(pipeline, static_cast<int>(index)))
            scene.sliceSpacing = frame.sliceSpacing() / mappingOfInput().scale;
        scene.isInVolume = operation.acrossSlices && isInVolume(pipeline, static_cast<int>(index));
        if (operation.usesOptics && frame.pixelSize)
            scene.pixelSize = frame.pixelSize->scaledBy(mappingOfInput().scale);
        if (operation.usesOptics && frame.series)
            scene.optics = opticsAfter(earlier, frame.series->acquisition.optics);
        if (!operation.usesRegions)
            continue;
        const ScaleOffset toInput = toFrame.then(mappingOfInput()).inverse();
        scene.regions.assign(regions.begin(), regions.end());
        for (Region& region : scene.regions)
            std::ranges::transform(region.points, region.points.begin(),
                                   [&](Point point) { return toInput.apply(point); });
    }
}

std::optional<int> matchStepIndex(const Pipeline& pipeline)
{
    for (int index = static_cast<int>(pipeline.size()) - 1; index >= 0; --index) {
        const Operation& operation = operationOf(pipeline[index]);
        if (pipeline[index].enabled && operation.preparation && !operation.followUp)
            return index;
    }
    return std::nullopt;
}

Pipeline withOnlyGeometry(Pipeline steps)
{
    bool isBeforeWarp = false;
    for (Step& step : std::views::reverse(steps)) {
        const SpatialEffect effect = operationOf(step).spatialEffect;
        isBeforeWarp |= step.enabled && effect == SpatialEffect::Warp;
        const bool isFilter = step.operation->role == OperationInfo::Role::Filter;
        const bool decidesGeometry =
            effect == SpatialEffect::CropOrResize || effect == SpatialEffect::Warp || (isBeforeWarp && isFilter);
        if (!step.enabled || !decidesGeometry)
            step = {step.operation, {}, false};
    }
    return steps;
}

bool hasFilters(const Pipeline& steps)
{
    return !std::ranges::equal(steps, withOnlyGeometry(steps), [](const Step& step, const Step& kept) {
        return step.enabled == kept.enabled || step.operation->role == OperationInfo::Role::Detector ||
               !operationOf(step).record;
    });
}

const Setting* labelSettingOf(const Step& step)
{
    const Setting* setting = step.operation->imageSetting();
    return step.enabled && setting && setting->holdsLabels && step.settings.has(setting->name) ? setting : nullptr;
}

int regionMarginOf(const Pipeline& pipeline)
{
    int margin = 0;
    for (const Step& step : pipeline) {
        if (step.enabled && operationOf(step).regionMargin)
            margin = std::max(margin, operationOf(step).regionMargin(step.settings));
    }
    return margin;
}

OutputKind outputKindOf(const Pipeline& pipeline)
{
    OutputKind outputKind = OutputKind::Frames;
    for (const Step& step : pipeline) {
        if (step.enabled && step.operation->isProjection)
            return OutputKind::SingleImage;
        if (step.enabled && step.operation->role == OperationInfo::Role::Volume)
            outputKind = OutputKind::Volume;
        else if (step.enabled && step.operation->joinsTiles)
            outputKind = OutputKind::SingleImage;
    }
    return outputKind;
}

bool worksAcrossSlices(const Pipeline& pipeline, int index)
{
    const Step& step = pipeline[index];
    return step.enabled && operationOf(step).acrossSlices &&
           (step.operation->role == OperationInfo::Role::Volume || isInVolume(pipeline, index));
}

std::optional<int> stepIndexOf(std::string_view operation, const Pipeline& pipeline)
{
    const auto found = std::ranges::find_if(
        pipeline, [&](const Step& step) { return step.enabled && step.operation->name == operation; });
    return found == pipeline.end() ? std::nullopt : std::optional(static_cast<int>(found - pipeline.begin()));
}

OutputGeometry outputGeometryOf(std::span<const Step> steps, Size frame)
{
    OutputGeometry geometry{frame};
    for (const Step& step : steps) {
        if (step.enabled && step.operation->joinsTiles)
            geometry = {frame}; // The mosaic is the frame of the later steps.
        if (!step.enabled || operationOf(step).spatialEffect != SpatialEffect::CropOrResize)
            continue;
        try {
            const Footprint footprint =
                operationOf(step).footprint(step.settings, {geometry.size.width, geometry.size.height});
            geometry = {footprint.output.value_or(geometry.size), geometry.mapping.then(footprint.mapping)};
        } catch (const Error&) {
            // Running the step reports it.
        }
    }
    return geometry;
}

const Operation& operationOf(const Step& step)
{
    // Every OperationInfo is the first member of an Operation.
    static_assert(std::is_standard_layout_v<Operation>);
    return *reinterpret_cast<const Operation*>(step.operation);
}

} // namespace ocellus::ops
