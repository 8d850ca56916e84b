#include "engine/diagnostics/bench/bench_case.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/data/opencv_view.h"
#include "engine/diagnostics/bench/bench_images.h"
#include "engine/diagnostics/bench/bench_stack.h"
#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/operation.h"
#include "engine/ops/probe/limits.h"
#include "engine/ops/user/kernel.h"
#include "engine/platform/files.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace ocellus::bench {
namespace {

Step stepOf(const std::vector<std::string>& arguments)
{
    return parseStep(ops::catalogue(), arguments);
}

Step unlistedStep(std::string_view name)
{
    return {&ops::operationNamed(name).info};
}

/// Uses random weights, so that the filter is not separable.
BenchCase denseConvolution(int side, std::string_view method = "auto")
{
    Matrix weights = Matrix::filled(side, side, 0);
    cv::RNG random;
    std::ranges::generate(weights.values, [&] { return random.gaussian(1); });
    Step step = stepOf({"convolve", fmt::format("method={}", method)});
    step.settings.set(step.operation->setting("weights"), weights);
    return {fmt::format("convolve-{}", side), step, noise, baselines::filter(weights), 1.0 * side * side, true};
}

BenchCase gaussian(int sigma)
{
    return {fmt::format("gaussian-{}", sigma), stepOf({"gaussian", fmt::format("sigma={}", sigma)}), noise,
            baselines::gaussian(sigma),        2.0 * (2 * ops::gaussianRadius(sigma) + 1),           true};
}

BenchCase median(int radius)
{
    return {fmt::format("median-{}", radius),
            stepOf({"median", fmt::format("radius={}", radius)}),
            noiseIn(SampleType::UInt16),
            baselines::median(radius),
            0,
            true};
}

BenchCase variantOf(BenchCase original, std::string name, std::function<Image()> image,
                    BenchCase::Input input = BenchCase::Input::OnDevice)
{
    original.name = std::move(name);
    original.image = std::move(image);
    original.input = input;
    if (input != BenchCase::Input::OnDevice)
        original.baseline = {};
    return original;
}

BenchCase localFilter(std::string name, const std::vector<std::string>& words, ImageMaker image,
                      OpenCvBaseline baseline = {})
{
    return {std::move(name), stepOf(words), std::move(image), std::move(baseline), 0, true};
}

BenchCase userKernel()
{
    BenchCase doubling{"kernel", stepOf({"kernel", "trusted=true"}), noise, baselines::add()};
    doubling.completeStep = [](Step& step, const Image& /*image*/, const platform::TemporaryFolder& folder) {
        platform::StagedFile file(folder.pathOf("twice.cl"));
        file.append("kernel void twice(global const float* in, global float* out, int width, int height) {"
                    "  const int x = get_global_id(0), y = get_global_id(1);"
                    "  if (x < width && y < height) out[y * width + x] = 2 * in[y * width + x];"
                    "}");
        file.close();
        file.commit();
        step.settings.set(ops::kernelFile, FileName{file.path()});
    };
    return doubling;
}

/// The operations that do little arithmetic for each pixel.
std::vector<BenchCase> simpleCases()
{
    const ImageMaker bytes = noiseIn(SampleType::UInt8);
    const ImageMaker words = noiseIn(SampleType::UInt16);
    return {localFilter("gradient", {"gradient"}, noise, baselines::gradient()),
            localFilter("invert", {"invert"}, words, baselines::invert()),
            variantOf(localFilter("", {"invert"}, {}, baselines::invert()), "invert-uint8", bytes),
            localFilter("channel", {"channel"}, colourNoise()),
            {"crop", stepOf({"crop", "x=8", "y=8"}), words, baselines::crop(8)},
            {"resize", stepOf({"resize"}), words, baselines::halve()},
            {"background", stepOf({"background"}), words},
            {"combine", stepOf({"combine", "by=add"}), noise, baselines::add()},
            {"expression", stepOf({"expression", "formula=2 * v"}), noise, baselines::add()},
            {"noise", stepOf({"noise"}), noise},
            userKernel()};
}

std::vector<BenchCase> morphologyCases()
{
    const auto byDisc = [](const std::string& operation, int radius, cv::MorphTypes kind) {
        return localFilter(fmt::format("{}-{}", operation, radius), {operation, fmt::format("radius={}", radius)},
                           noise, baselines::morphology(kind, radius));
    };
    return {byDisc("erode", 1, cv::MORPH_ERODE),
            byDisc("erode", 10, cv::MORPH_ERODE),
            variantOf(byDisc("erode", 10, cv::MORPH_ERODE), "erode-uint8", noiseIn(SampleType::UInt8)),
            variantOf(byDisc("erode", 10, cv::MORPH_ERODE), "erode-uint16", noiseIn(SampleType::UInt16)),
            byDisc("dilate", 1, cv::MORPH_DILATE),
            byDisc("open", 1, cv::MORPH_OPEN),
            byDisc("close", 1, cv::MORPH_CLOSE),
            byDisc("top-hat", 15, cv::MORPH_TOPHAT)};
}

std::vector<BenchCase> referenceCases(const ImageMaker& photo)
{
    BenchCase search{"match-object", stepOf({"match"}), photo};
    search.completeStep = [](Step& step, const Image& image, const platform::TemporaryFolder& /*folder*/) {
        step.settings.set(
            *step.operation->imageSetting(),
            LoadedImage{.image = image.cropped(Box::of({480, 360}).intersected(Box::of(image.shape().size())))});
    };
    BenchCase align{"align", stepOf({"align"}), photo};
    align.completeStep = [](Step& step, const Image& image, const platform::TemporaryFolder& /*folder*/) {
        const auto [width, height] = image.shape().size();
        step.settings.set(*step.operation->imageSetting(),
                          LoadedImage{.image = samples::renderView(image, {width, height},
                                                                   {width / 2.0 + 7.5, height / 2.0 - 3, 1})});
    };
    return {search, align};
}

std::vector<BenchCase> volumeCases()
{
    const ImageMaker slice = [] { return noise().cropped(Box::of({512, 512})); };
    const auto ofSlices = [&](const std::string& name) {
        return BenchCase{.name = name, .step = stepOf({name}), .image = slice, .input = BenchCase::Input::Volume};
    };
    const auto ofStack = [](std::string name, BenchCase::Input input) {
        BenchCase stack = variantOf(
            denseConvolution(5), std::move(name), [] { return BenchStack().read(0, allocateOnHeap).image; }, input);
        stack.laterSteps = {stepOf({"volume"})};
        return stack;
    };
    return {ofSlices("gaussian-3d"), ofSlices("project"), ofStack("stack", BenchCase::Input::PinnedStack),
            ofStack("stack-tiff", BenchCase::Input::TiffStack)};
}

std::vector<BenchCase> restorationCases()
{
    // A sigma of 3.75 makes the blur 31 pixels wide.
    const auto ofSide = [](int side) {
        return [side] {
            return samples::asSeenByMicroscope(samples::drawDeadLeaves({side, side}, 1), 3.75, 200, 1)
                .as(SampleType::Float32);
        };
    };
    const auto caseOf = [&](std::string name, std::vector<std::string> words, bool isVolume) {
        words.insert(words.begin(), {"deconvolve", "sigma=3.75"});
        BenchCase one{std::move(name), stepOf(words), ofSide(isVolume ? 512 : 2048)};
        one.validationImage = ofSide(isVolume ? 24 : 96);
        one.input = isVolume ? BenchCase::Input::Volume : BenchCase::Input::OnDevice;
        one.earlierSteps = isVolume ? Pipeline{stepOf({"volume"})} : Pipeline();
        return one;
    };
    const std::vector<std::string> plain{"method=plain", "border=wrap", "iterations=20"};
    const ImageMaker scene = [] { return samples::drawDeadLeaves({3000, 3000}, 1); };
    return {caseOf("deconvolve-plain", plain, false),
            caseOf("deconvolve-plain-3d", plain, true),
            caseOf("deconvolve-default", {}, false),
            caseOf("deconvolve-default-3d", {}, true),
            caseOf("deconvolve-wiener", {"method=wiener"}, false),
            {.name = "stitch", .step = stepOf({"stitch"}), .image = scene, .input = BenchCase::Input::Tiles}};
}

std::vector<BenchCase> wholeRunCases(const BenchCase& circles)
{
    const auto run = [&](std::string name, BenchCase work, WholeRun files, Pipeline laterSteps = {}) {
        work = variantOf(std::move(work), std::move(name), circles.image, BenchCase::Input::Files);
        work.files = files;
        work.laterSteps = std::move(laterSteps);
        return work;
    };
    using From = WholeRun::From;
    using To = WholeRun::To;
    const Step track = stepOf({"track"});
    constexpr int shortVideo = 120;
    return {run("video", circles, {From::Video, To::Csv, shortVideo}),
            run("run-video-to-csv", circles, {From::Video, To::Csv}, {track}),
            run("run-video-to-video", circles, {From::Video, To::AnnotatedVideo}),
            run("run-png-to-csv", circles, {From::Pngs, To::Csv}),
            run("run-png-to-png", gaussian(1), {From::Pngs, To::Pngs}),
            run("run-raw-to-csv", circles, {From::Npy, To::Csv}, {track})};
}

std::vector<BenchCase> maskCases()
{
    const std::function<Image()> mask = blobs(maskSize, 6);
    const BenchCase label{"label", stepOf({"label"}), mask, baselines::label(false)};
    const BenchCase measure{"measure",
                            stepOf({"particles", "level=0", "split=false", "fill-holes=false", "min-area=1"}), mask,
                            baselines::label(true)};
    const BenchCase distance{"distance", stepOf({"distance"}), mask, baselines::distance()};
    std::vector<BenchCase> cases{label,
                                 measure,
                                 distance,
                                 {"fill-holes", stepOf({"fill-holes"}), mask},
                                 {"watershed", stepOf({"watershed"}), mask}};
    for (const BenchCase& base : {label, measure, distance})
        cases.insert(cases.end(),
                     {variantOf(base, fmt::format("growth-{}-small", base.name), blobs({1295, 1295}, 6)),
                      variantOf(base, fmt::format("growth-{}-crowded", base.name), blobs(maskSize, 6 / std::sqrt(10))),
                      variantOf(base, fmt::format("growth-{}-spiral", base.name), spiral),
                      variantOf(base, fmt::format("growth-{}-checkerboard", base.name), checkerboard)});
    return cases;
}

std::vector<BenchCase> allCases(const BenchImageFiles& files)
{
    const auto photo = [path = files.photo] {
        return path.empty() ? samples::drawDeadLeaves(fullHd, 1) : firstFrameOf(path);
    };
    const auto beads = [path = files.beads] { return path.empty() ? discs(200, 12, 58)() : firstFrameOf(path); };

    const BenchCase canny{"canny", stepOf({"canny", "low=50", "high=150"}), photo, baselines::canny()};
    const BenchCase lines{.name = "lines",
                          .step = stepOf({"lines"}),
                          .image = photo,
                          .baseline = baselines::lines(),
                          .validationImage = fibres};
    const BenchCase segments{.name = "segments",
                             .step = stepOf({"segments"}),
                             .image = photo,
                             .baseline = baselines::segments(),
                             .validationImage = fibres};
    const BenchCase circles{"circles", stepOf({"circles", "min-radius=10", "max-radius=60"}), beads,
                            baselines::circles(10, 60)};
    const BenchCase features{"features", stepOf({"features"}), photo, baselines::sift()};

    const BenchCase threshold{"threshold", stepOf({"threshold"}), noiseIn(SampleType::UInt16), baselines::otsu()};
    const BenchCase particles{"particles", stepOf({"particles"}), beads};

    std::vector<BenchCase> cases;
    for (const int side : {3, 5, 7, 15, 31, 63, 127})
        cases.push_back(denseConvolution(side));
    cases.insert(
        cases.end(),
        {variantOf(denseConvolution(31, "direct"), "direct-31", noise),
         gaussian(2),
         gaussian(8),
         variantOf(gaussian(2), "gaussian-uint8", noiseIn(SampleType::UInt8)),
         variantOf(gaussian(2), "gaussian-uint16", noiseIn(SampleType::UInt16)),
         median(1),
         median(2),
         median(5),
         median(15),
         variantOf(median(1), "median-uint8", noiseIn(SampleType::UInt8)),
         variantOf(median(1), "median-float32", noise),
         threshold,
         variantOf(threshold, "threshold-uint8", noiseIn(SampleType::UInt8)),
         variantOf(threshold, "threshold-float32", noise),
         canny,
         {"canny-default", stepOf({"canny"}), photo},
         lines,
         segments,
         circles,
         {"circles-default", stepOf({"circles"}), beads},
         variantOf(circles, "circles-4k", tiled(beads, 2, 2)),
         {.name = "circles-photo", .step = stepOf({"circles"}), .image = photo, .validationImage = discs(40, 12, 200)},
         {"ellipses", stepOf({"ellipses"}), beads},
         particles,
         {"spots", stepOf({"spots"}),
          [] { return samples::drawSpots(fullHd, samples::scatterCircles(fullHd, 2000, 2.5F, 3, 1), 1); }},
         features,
         variantOf(features, "features-4k", tiled(photo, 2, 2)),
         {"match", unlistedStep("two-nearest"), unitDescriptors, baselines::twoNearest(), descriptorsPerSet / 2.0},

         variantOf(circles, "growth-sparse", discs(200, 10.5, 11.5)),
         variantOf(circles, "growth-crowded", discs(2000, 10.5, 11.5)),
         {"limit-memory", unlistedStep("copy"), noise, {}, 0, true},
         {"limit-arithmetic", unlistedStep("multiply-add"), noise, {}, ops::probeRounds, true}});
    for (const std::vector<BenchCase>& more : {simpleCases(), morphologyCases(), maskCases(), referenceCases(photo),
                                               volumeCases(), restorationCases(), wholeRunCases(circles)})
        std::ranges::copy(more, std::back_inserter(cases));
    for (const BenchCase& small : {canny, lines, circles, particles, features})
        cases.push_back(variantOf(small, "growth-" + small.name, tiled(small.image, 5, 2)));
    return cases;
}

} // namespace

Pipeline BenchCase::pipeline() const
{
    Pipeline steps = earlierSteps;
    steps.push_back(step);
    steps.insert(steps.end(), laterSteps.begin(), laterSteps.end());
    return steps;
}

std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchImageFiles& images)
{
    std::vector<BenchCase> all = allCases(images);
    if (names.empty()) {
        std::erase_if(all, [](const BenchCase& any) {
            return any.name.starts_with("growth-") || any.name.starts_with("limit-") || any.name.starts_with("run-");
        });
        return all;
    }
    std::vector<std::string_view> known(all.size());
    std::ranges::transform(all, known.begin(), &BenchCase::name);

    std::vector<BenchCase> chosen;
    for (const std::string& name : names) {
        const bool isExact = std::ranges::count(known, name) > 0;
        const std::size_t before = chosen.size();
        std::ranges::copy_if(all, std::back_inserter(chosen), [&](const BenchCase& candidate) {
            return isExact ? candidate.name == name : candidate.name.starts_with(name + "-");
        });
        if (chosen.size() == before)
            throw Error(ErrorKind::Usage, "There is no case \"{}\". {}", name, didYouMean(name, known));
    }
    return chosen;
}

} // namespace ocellus::bench
