#include "engine/diagnostics/devices/kernel_families.h"

#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/operation.h"

#include <opencv2/core.hpp>

namespace ocellus::devices {
namespace {

using SelfTestCases = std::vector<SelfTestCase>;
using StepWords = std::vector<std::string>;

// Odd sizes, so that the work-groups at the edges are only partly filled.
constexpr Shape greyShape{203, 157};
constexpr Shape colourShape{203, 157, 3};

Step stepFromWords(const StepWords& words)
{
    return parseStep(std::array{&ops::operationNamed(words.front()).info}, words);
}

SelfTestCases casesOn(const std::vector<Image>& frames, const std::vector<StepWords>& steps)
{
    SelfTestCases cases;
    for (const StepWords& words : steps)
        cases.push_back({stepFromWords(words), frames});
    return cases;
}

SelfTestCase caseWithImage(const StepWords& words, const LoadedImage& image, const Image& frame)
{
    Step step = stepFromWords(words);
    step.settings.set(*step.operation->imageSetting(), image);
    return {step, {frame}};
}

Image fewDroplets()
{
    return samples::drawDroplets(greyShape, samples::scatterCircles(greyShape, 6, 10, 24, 1), 1);
}

SelfTestCases transferCases()
{
    return casesOn({fewDroplets()}, {{"invert"}});
}

SelfTestCases preparationCases()
{
    SelfTestCases cases = casesOn({samples::drawDeadLeaves(colourShape, 1)}, {{"median"},
                                                                              {"median", "radius=3"},
                                                                              {"resize"},
                                                                              {"background"},
                                                                              {"channel"},
                                                                              {"crop", "x=9"},
                                                                              {"threshold"},
                                                                              {"threshold", "method=li"},
                                                                              {"threshold", "method=triangle"},
                                                                              {"threshold", "method=local-mean"},
                                                                              {"combine", "by=multiply"}});
    const Image flat = fewDroplets();
    const double mean = cv::mean(asMat(flat))[0];
    cases.push_back(caseWithImage({"background"}, {.image = flat, .means = {mean}}, cases.front().frames.front()));
    return cases;
}

SelfTestCases filterCases()
{
    const std::string weights = "weights=[1 2 3; 4 5 7; 9 8 6]";
    return casesOn({samples::drawDeadLeaves(colourShape, 1)}, {{"gaussian"},
                                                               {"convolve", weights},
                                                               {"convolve", "preset=disc", "size=13", "method=direct"},
                                                               {"convolve", weights, "method=fourier"}});
}

SelfTestCases formulaCases()
{
    return casesOn({fewDroplets()}, {{"expression", "formula=sqrt(v) + x / 3"}, {"noise"}});
}

SelfTestCases edgeCases()
{
    return casesOn({samples::drawDeadLeaves(colourShape, 1)}, {{"canny"}, {"gradient"}});
}

/// More circles than a small work-group has items. The largest exercises the kernels for coarse pyramid levels, and two
/// overlapping ones score less than the others.
SelfTestCases circleCases()
{
    constexpr Shape shape{451, 331};
    std::vector<Circle> circles = samples::scatterCircles({265, 331}, 70, 8.5F, 14, 1);
    circles.insert(circles.end(), {{358, 95, 76, 1}, {335, 255, 36, 1}, {385, 262, 30, 1}});
    return casesOn({samples::drawDroplets(shape, circles, 1)}, {{"circles"}});
}

SelfTestCases ellipseCases()
{
    const std::vector<Ellipse> ellipses{
        {60, 50, 44, 14, 25, 1}, {150, 60, 30, 24, 110, 1}, {40, 120, 12, 5, 150, 1}, {130, 125, 50, 16, 170, 1}};
    return casesOn({samples::drawEllipses({201, 163}, ellipses, 1)}, {{"ellipses"}});
}

SelfTestCases morphologyCases()
{
    return casesOn({fewDroplets()}, {{"erode", "radius=5"}, {"dilate"}, {"open"}, {"close"}, {"top-hat", "radius=3"}});
}

Image fewCells()
{
    return samples::drawCells(greyShape, samples::scatterCells(greyShape, 14, 1), 1);
}

SelfTestCases maskCases()
{
    return casesOn({fromMat(asMat(fewCells()) > cv::mean(asMat(fewCells()))[0])},
                   {{"fill-holes"}, {"distance"}, {"label"}, {"watershed"}});
}

SelfTestCases particleCases()
{
    return casesOn({fewCells()}, {{"particles"}});
}

SelfTestCases spotCases()
{
    return casesOn({samples::drawSpots(greyShape, samples::scatterCircles(greyShape, 40, 2.5F, 3, 1), 1)}, {{"spots"}});
}

SelfTestCases lineCases()
{
    constexpr Shape shape{283, 211};
    return casesOn({samples::drawFibres(shape, samples::scatterSegments(shape, 9, 1), 1)}, {{"lines"}, {"segments"}});
}

SelfTestCases featureCases()
{
    return casesOn({samples::drawDeadLeaves(colourShape, 1)}, {{"features", "export-descriptors=true"}});
}

SelfTestCases matchingCases()
{
    cv::Mat1f descriptors(302, 64);
    cv::RNG(1).fill(descriptors, cv::RNG::NORMAL, 0, 1);
    for (int row = 0; row < descriptors.rows; ++row)
        cv::normalize(descriptors.row(row), descriptors.row(row));
    SelfTestCases cases = casesOn({fromMat(descriptors)}, {{"two-nearest"}});

    const Image scene = samples::drawDeadLeaves({300, 240}, 1);
    const LoadedImage reference{.image = samples::renderView(scene, {171, 133}, {150, 120})};
    const Image frame = samples::renderView(scene, greyShape.size(), {154.5, 117, 4});
    cases.push_back(caseWithImage({"match", "steep-views=false"}, reference, frame));
    // A part too small for keypoints is found as a template.
    cases.push_back(caseWithImage({"match", "steep-views=false"}, {.image = frame.cropped({40, 30, 60, 50})}, frame));
    cases.push_back(caseWithImage({"align"}, reference, frame));
    return cases;
}

SelfTestCases restorationCases()
{
    return casesOn({samples::drawDeadLeaves({43, 29}, 1)},
                   {{"deconvolve", "sigma=1", "iterations=3"}, {"deconvolve", "sigma=1", "method=wiener"}});
}

SelfTestCases stitchingCases()
{
    const Image scene = samples::drawDeadLeaves({171, 89}, 1);
    return casesOn({scene.cropped({0, 0, 103, 85}), scene.cropped({68, 4, 171, 89})}, {{"stitch"}});
}

SelfTestCases volumeCases()
{
    constexpr Shape shape{37, 29};
    return casesOn(
        {samples::drawDeadLeaves(shape, 1), samples::drawDeadLeaves(shape, 2), samples::drawDeadLeaves(shape, 3)},
        {{"gaussian-3d"}, {"project", "method=mean"}, {"project", "method=max"}});
}

} // namespace

std::span<const KernelFamily> kernelFamilies()
{
    static const std::vector<KernelFamily> all{
        {"transfers", {"invert"}, transferCases},
        {"preparation",
         {"median", "resize", "background", "channel", "crop", "threshold", "combine"},
         preparationCases},
        {"filters", {"gaussian", "convolve"}, filterCases},
        {"formulas and noise", {"expression", "noise"}, formulaCases},
        {"edges", {"canny", "gradient"}, edgeCases},
        {"circles", {"circles"}, circleCases},
        {"ellipses", {"ellipses"}, ellipseCases},
        {"morphology", {"erode", "dilate", "open", "close", "top-hat"}, morphologyCases},
        {"masks", {"fill-holes", "distance", "label", "watershed"}, maskCases},
        {"particles", {"particles"}, particleCases},
        {"spots", {"spots"}, spotCases},
        {"lines", {"lines", "segments"}, lineCases},
        {"features", {"features", "match", "align"}, featureCases},
        {"matching", {"match", "align"}, matchingCases},
        {"deconvolution", {"deconvolve"}, restorationCases},
        {"stitching", {"stitch"}, stitchingCases},
        {"volumes", {"gaussian-3d", "project"}, volumeCases}};
    return all;
}

std::set<std::size_t> familiesOf(const Pipeline& pipeline)
{
    std::set<std::size_t> used;
    for (const Step& step : pipeline) {
        for (std::size_t family = 0; step.enabled && family < kernelFamilies().size(); ++family) {
            if (std::ranges::count(kernelFamilies()[family].operations, step.operation->name) > 0)
                used.insert(family);
        }
    }
    return used;
}

} // namespace ocellus::devices
