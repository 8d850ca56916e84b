#include "engine/ops/common/directions.h"
#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/filter/disc.h"
#include "engine/ops/hough/line_search.h"
#include "engine/ops/hough/segment_search.h"
#include "engine/ops/match/descriptor_match.h"
#include "engine/ops/match/template_matcher.h"
#include "engine/ops/match/two_nearest.h"
#include "engine/ops/particles/measures.h"
#include "engine/ops/particles/regions.h"
#include "engine/ops/particles/spot_filter.h"
#include "engine/ops/prepare/source_coordinate.h"
#include "engine/ops/rims/rim.h"
#include "engine/ops/rims/rim_search.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <cstddef>

namespace ocellus::test {
namespace {

/// A size or an offset on the host, and the OpenCL C expression that gives the device's.
struct LayoutFact {
    std::string expression;
    std::size_t onHost;
};

#define SIZE_AS(Host, Device)                                                                                          \
    LayoutFact                                                                                                         \
    {                                                                                                                  \
        "sizeof(" #Device ")", sizeof(Host)                                                                            \
    }
#define SIZE(Type) SIZE_AS(Type, Type)
#define AT(Type, member)                                                                                               \
    LayoutFact                                                                                                         \
    {                                                                                                                  \
        "__builtin_offsetof(" #Type ", " #member ")", offsetof(Type, member)                                           \
    }

/// By the kernel file that defines them, the structs that the host and the kernels share.
const std::map<std::string_view, std::vector<LayoutFact>>& layoutFacts()
{
    using namespace ops;
    using namespace ops::rim_kernels;
    using namespace ops::particles;
    using analysis::Intensity, analysis::ParticleRow, analysis::VolumeParticleRow;
    using Region = Basin;
    using Span = RunSpan;
    using Tap = DiscTap;
    static const std::map<std::string_view, std::vector<LayoutFact>> facts{
        {"rims/pyramid.cl",
         {SIZE(PyramidLevel),
          AT(PyramidLevel, core),
          AT(PyramidLevel, size),
          AT(PyramidLevel, origin),
          AT(PyramidLevel, minRadius),
          AT(PyramidLevel, maxRadius),
          AT(PyramidLevel, start),
          SIZE(RimModel),
          AT(RimModel, minPoints),
          AT(RimModel, minRoughScore),
          AT(RimModel, minScore),
          AT(RimModel, stretch),
          AT(RimModel, roundPrior),
          AT(RimModel, arcPrior),
          AT(RimModel, maxAspect),
          AT(RimModel, maxExtent),
          SIZE(Outline),
          AT(Outline, radius),
          AT(Outline, stretch),
          AT(Outline, shear),
          SIZE(Centre),
          AT(Centre, level),
          AT(Centre, octave),
          SIZE(Hypothesis),
          AT(Hypothesis, outline),
          AT(Hypothesis, sign),
          SIZE(GradientStats),
          AT(GradientStats, noise),
          AT(GradientStats, contrast),
          AT(GradientStats, pixelNoise),
          SIZE(Box),
          SIZE_AS(opencl::ListInfo, List),
          SIZE_AS(Direction, float2)}},
        {"rims/refine.cl",
         {SIZE(Rim),
          AT(Rim, level),
          AT(Rim, sign),
          AT(Rim, score),
          AT(Rim, visible),
          AT(Rim, gradient),
          AT(Rim, variance),
          AT(Rim, samples),
          AT(Rim, significance),
          AT(Rim, gap),
          AT(Rim, support),
          AT(Rim, isBright),
          AT(Rim, runsOn),
          SIZE(Refinement),
          AT(Refinement, centre),
          AT(Refinement, channel),
          AT(Refinement, bestScore),
          AT(Refinement, isActive),
          SIZE(Ray),
          AT(Ray, offset),
          AT(Ray, gradient),
          AT(Ray, sideways),
          AT(Ray, variance),
          AT(Ray, clutter),
          AT(Ray, outerGap),
          AT(Ray, innerGap)}},
        {"common/list.cl",
         {SIZE(SortKey), AT(SortKey, strength), AT(SortKey, position), AT(SortKey, detail), AT(SortKey, slot)}},
        {"hough/line_marks.cl", {SIZE(RegionVertex), AT(RegionVertex, y), AT(RegionVertex, closes)}},
        {"hough/line_fit.cl",
         {SIZE(Line), AT(Line, rho), AT(Line, theta), AT(Line, score), SIZE(LineCandidate), AT(LineCandidate, pivot),
          AT(LineCandidate, at), AT(LineCandidate, tilt), AT(LineCandidate, steep), SIZE_AS(Peak, int2),
          SIZE_AS(PointBlock, uint2)}},
        {"hough/segment_ends.cl",
         {SIZE(Segment), AT(Segment, x1), AT(Segment, y1), AT(Segment, x2), AT(Segment, y2), AT(Segment, score),
          SIZE(SegmentSeed), AT(SegmentSeed, along), AT(SegmentSeed, across), SIZE(GrownSegment),
          AT(GrownSegment, first), AT(GrownSegment, last), AT(GrownSegment, rank)}},
        {"match/nearest.cl",
         {SIZE(Keypoint), AT(Keypoint, x), AT(Keypoint, y), AT(Keypoint, size), AT(Keypoint, angle),
          AT(Keypoint, response), SIZE(DescriptorMatch), AT(DescriptorMatch, index), AT(DescriptorMatch, trainIndex),
          AT(DescriptorMatch, distance), AT(DescriptorMatch, ratio), SIZE(BestTwo), AT(BestTwo, first),
          AT(BestTwo, second), AT(BestTwo, firstIndex), AT(BestTwo, secondIndex)}},
        {"match/template.cl", {SIZE(TemplatePeak), AT(TemplatePeak, y), AT(TemplatePeak, correlation)}},
        {"common/intensities.cl",
         {SIZE(IntensitySample), AT(IntensitySample, value), AT(IntensitySample, min), AT(IntensitySample, max),
          AT(IntensitySample, further), SIZE(IntensityRange), AT(IntensityRange, min), AT(IntensityRange, max),
          AT(IntensityRange, low), AT(IntensityRange, high), AT(IntensityRange, sampledMin),
          AT(IntensityRange, sampledMax)}},
        {"filter/morphology.cl", {SIZE(Tap), AT(Tap, y), AT(Tap, level)}},
        {"particles/regions.cl",
         {SIZE(Slab),
          AT(Slab, depth),
          AT(Slab, words),
          AT(Slab, area),
          AT(Slab, core),
          SIZE(Rows),
          AT(Rows, front),
          AT(Rows, height),
          AT(Rows, depth),
          SIZE(Spacing),
          AT(Spacing, z),
          SIZE(Layout),
          AT(Layout, pixelStride),
          AT(Layout, channelStride),
          SIZE(CellGrid),
          AT(CellGrid, side),
          AT(CellGrid, radius),
          SIZE(Background),
          AT(Background, brightness),
          AT(Background, meanLower),
          AT(Background, meanUpper),
          SIZE(Levels),
          AT(Levels, noise),
          AT(Levels, level),
          AT(Levels, gradient),
          AT(Levels, threshold),
          SIZE(Span),
          AT(Span, end),
          SIZE(Region),
          AT(Region, radius),
          AT(Region, firstRun),
          AT(Region, isOnBorder),
          AT(Region, root),
          AT(Region, pass),
          AT(Region, passHeight),
          SIZE(Contact),
          AT(Contact, distance),
          AT(Contact, height)}},
        {"particles/measures.cl",
         {SIZE(Run),
          AT(Run, length),
          SIZE(Object),
          AT(Object, bottom),
          AT(Object, notFront),
          AT(Object, back),
          AT(Object, firstSlot),
          AT(Object, firstRun),
          AT(Object, runCount),
          SIZE(Slot),
          AT(Slot, count),
          SIZE(RowShape),
          AT(RowShape, count),
          AT(RowShape, left),
          AT(RowShape, right),
          AT(RowShape, boundary),
          SIZE(RowIntensity),
          AT(RowIntensity, sum),
          AT(RowIntensity, scatter),
          AT(RowIntensity, min),
          AT(RowIntensity, max),
          SIZE(Intensity),
          AT(Intensity, sd),
          AT(Intensity, min),
          AT(Intensity, max),
          AT(Intensity, sum),
          SIZE(ParticleRow),
          AT(ParticleRow, area),
          AT(ParticleRow, perimeter),
          AT(ParticleRow, angle),
          AT(ParticleRow, feretMax),
          AT(ParticleRow, solidity),
          AT(ParticleRow, boxHeight),
          SIZE(VolumeParticleRow),
          AT(VolumeParticleRow, volume),
          AT(VolumeParticleRow, surface),
          AT(VolumeParticleRow, middle),
          AT(VolumeParticleRow, feretMax),
          AT(VolumeParticleRow, sphericity),
          AT(VolumeParticleRow, boxDepth)}},
        {"particles/spots.cl",
         {SIZE(SpotGains), AT(SpotGains, toNoise), AT(SpotGains, toPixel), SIZE(SpotLevels),
          AT(SpotLevels, minResponse), SIZE(Spot), AT(Spot, x), AT(Spot, y), AT(Spot, z), AT(Spot, contrast)}},
        {"prepare/reshape.cl", {SIZE(SourceCoordinate), AT(SourceCoordinate, pixel), AT(SourceCoordinate, fraction)}}};
    return facts;
}

constexpr TextParameter kernelFileSetting{.name = "file"};

/// Outputs one pixel per fact of the file, with the device's value.
opencl::DeviceImage recordLayouts(opencl::Recorder& recorder, const Settings& settings,
                                  const opencl::DeviceImage& /*input*/)
{
    const auto& [file, facts] = *layoutFacts().find(*settings[kernelFileSetting]);
    opencl::Program program = recorder.program(
        file, {opencl::sampleDefine(SampleType::Float32), {"EXTREME", "fmin"}, {"LENGTH", "64"}, {"CHANNELS", "1"}});
    program.text = "kernel void layouts(global float* values) {";
    for (std::size_t i = 0; i < facts.size(); ++i)
        program.text += fmt::format("values[{}] = {};\n", i, facts[i].expression);
    program.text += "}";
    const opencl::DeviceImage output = recorder.image({static_cast<int>(facts.size()), 1});
    recorder.launch(program, "layouts", {}, output);
    return output;
}

class LayoutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void hostAndKernelsAgreeOnEveryStruct()
    {
        static const ops::Operation probe{{.name = "layouts", .settings = {kernelFileSetting}}, recordLayouts};
        for (const auto& [file, facts] : layoutFacts()) {
            Step step{&probe.info};
            step.settings.set(kernelFileSetting, std::string(file));
            const Image onDevice = runOnDevice(step, randomImage({1, 1}, SampleType::Float32)).image;
            for (int i = 0; i < std::ssize(facts); ++i)
                QCOMPARE(fmt::format("{} = {}", facts[i].expression, onDevice.at(i, 0)),
                         fmt::format("{} = {}", facts[i].expression, facts[i].onHost));
        }
    }
};

OCELLUS_SUITE(layouts, LayoutsTest);

} // namespace

} // namespace ocellus::test

#include "layouts_test.moc"
