#include "engine/diagnostics/bench/bench_case.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/data/opencv_view.h"
#include "engine/diagnostics/bench/bench_stack.h"
#include "engine/diagnostics/samples/cells.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/inputs.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/operation.h"
#include "engine/ops/probe/limits.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace ocellus::bench {
namespace {

constexpr Shape fullHd{1920, 1080};

Image noise()
{
    constexpr int side = 4096;
    Image image({side, side}, SampleType::Float32);
    cv::RNG().fill(asMat(image), cv::RNG::UNIFORM, 0, 1);
    return image;
}

/// Over the whole range of an integer type.
std::function<Image()> noiseIn(SampleType type)
{
    return [type] { return fromMat(asMat(noise()) * (type == SampleType::UInt8 ? UINT8_MAX : UINT16_MAX)).as(type); };
}

/// Blurred noise, of which the brightest 30% are set. At 4096 px and a sigma of 6 it has about 7,000 regions.
std::function<Image()> blobs(Size size, double sigma)
{
    return [=] {
        cv::Mat1f smooth(size.height, size.width);
        cv::RNG().fill(smooth, cv::RNG::NORMAL, 0, 1);
        cv::GaussianBlur(smooth, smooth, {}, sigma);
        constexpr double seventiethPercentile = 0.5244;
        return fromMat(smooth >
                       seventiethPercentile * cv::norm(smooth) / std::sqrt(static_cast<double>(smooth.total())));
    };
}

constexpr Size maskSize{4096, 4096};

/// One object that winds through the whole image, the worst case for labelling by propagation.
Image spiral()
{
    cv::Mat1b mask = cv::Mat1b::zeros(maskSize.height, maskSize.width);
    std::vector<cv::Point> corners;
    for (int low = 0, high = maskSize.width - 1; low < high; low += 4, high -= 4)
        corners.insert(corners.end(),
                       {{std::max(low - 4, 0), low}, {high, low}, {high, high}, {low, high}, {low, low + 4}});
    cv::polylines(mask, corners, false, UINT8_MAX);
    return fromMat(mask);
}

/// The most runs that an image can have.
Image checkerboard()
{
    return fromMat(cv::repeat(cv::Mat1b::eye(2, 2) * UINT8_MAX, maskSize.height / 2, maskSize.width / 2));
}

Image firstFrameOf(const std::string& path)
{
    return io::Inputs(std::span(&path, 1)).read(0, allocateOnHeap).image;
}

std::function<Image()> tiled(const std::function<Image()>& image, int columns, int rowCount)
{
    return [=] {
        const Image one = image();
        return fromMat(cv::repeat(asMat(one), rowCount, columns));
    };
}

std::function<Image()> discs(int count, float minRadius, float maxRadius)
{
    return [=] {
        return samples::drawDroplets(fullHd, samples::scatterCircles(fullHd, count, minRadius, maxRadius, 1), 1);
    };
}

Image fibres()
{
    constexpr Shape shape{960, 540};
    return samples::drawFibres(shape, samples::scatterSegments(shape, 12, 1), 1);
}

constexpr int descriptorsPerSet = 10'000;

Image unitDescriptors()
{
    constexpr int length = 64;
    cv::Mat1f rows(2 * descriptorsPerSet, length);
    cv::RNG().fill(rows, cv::RNG::NORMAL, 0, 1);
    for (int row = 0; row < rows.rows; ++row)
        rows.row(row) /= cv::norm(rows.row(row));
    return fromMat(rows);
}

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

std::vector<BenchCase> maskCases()
{
    const std::function<Image()> mask = blobs(maskSize, 6);
    const BenchCase label{"label", stepOf({"label"}), mask, baselines::label(false)};
    const BenchCase measure{"measure",
                            stepOf({"particles", "level=0", "split=false", "fill-holes=false", "min-area=1"}), mask,
                            baselines::label(true)};
    const BenchCase distance{"distance", stepOf({"distance"}), mask, baselines::distance()};
    std::vector<BenchCase> cases{
        label, measure, distance, {"erode-10", stepOf({"erode", "radius=10"}), noise, baselines::erode(10), 0, true}};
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
    const auto slice = [] { return BenchStack().read(0, allocateOnHeap).image; };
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

    const BenchCase particles{"particles", stepOf({"particles"}), beads};

    std::vector<BenchCase> cases;
    for (const int side : {3, 5, 7, 15, 31, 63, 127})
        cases.push_back(denseConvolution(side));
    cases.insert(
        cases.end(),
        {variantOf(denseConvolution(31, "direct"), "direct-31", noise),
         gaussian(2),
         gaussian(8),
         median(1),
         median(2),
         median(5),
         median(15),
         variantOf(median(1), "median-uint8", noiseIn(SampleType::UInt8)),
         variantOf(median(1), "median-float32", noise),
         {"threshold", stepOf({"threshold"}), noiseIn(SampleType::UInt16), baselines::otsu()},
         canny,
         lines,
         segments,
         circles,
         variantOf(circles, "circles-4k", tiled(beads, 2, 2)),
         {.name = "circles-photo", .step = stepOf({"circles"}), .image = photo, .validationImage = discs(40, 12, 200)},
         {"ellipses", stepOf({"ellipses"}), beads},
         particles,
         {"spots", stepOf({"spots"}),
          [] { return samples::drawSpots(fullHd, samples::scatterCircles(fullHd, 2000, 2.5F, 3, 1), 1); }},
         features,
         variantOf(features, "features-4k", tiled(photo, 2, 2)),
         {"match", unlistedStep("two-nearest"), unitDescriptors, baselines::twoNearest(), descriptorsPerSet / 2.0},
         variantOf(denseConvolution(5), "stack", slice, BenchCase::Input::PinnedStack),
         variantOf(denseConvolution(5), "stack-tiff", slice, BenchCase::Input::TiffStack),
         variantOf(circles, "video", beads, BenchCase::Input::VideoFile),
         variantOf(circles, "growth-sparse", discs(200, 10.5, 11.5)),
         variantOf(circles, "growth-crowded", discs(2000, 10.5, 11.5)),
         {"limit-memory", unlistedStep("copy"), noise, {}, 0, true},
         {"limit-arithmetic", unlistedStep("multiply-add"), noise, {}, ops::probeRounds, true}});
    std::ranges::copy(maskCases(), std::back_inserter(cases));
    for (const BenchCase& small : {canny, lines, circles, particles, features})
        cases.push_back(variantOf(small, "growth-" + small.name, tiled(small.image, 5, 2)));
    return cases;
}

} // namespace

std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchImageFiles& images)
{
    std::vector<BenchCase> all = allCases(images);
    if (names.empty()) {
        std::erase_if(all, [](const BenchCase& any) {
            return any.name.starts_with("growth-") || any.name.starts_with("limit-");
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
