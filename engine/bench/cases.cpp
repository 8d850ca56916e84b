#include "engine/bench/cases.h"

#include "engine/core/error.h"
#include "engine/core/opencv_view.h"
#include "engine/core/text.h"
#include "engine/io/inputs.h"
#include "engine/ops/operation.h"
#include "engine/samples/scenes.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace ocellus {
namespace {

constexpr Shape fullHd{1920, 1080};

Image noise()
{
    constexpr int side = 4096;
    Image image({side, side}, SampleType::Float32);
    cv::RNG().fill(viewOf(image), cv::RNG::UNIFORM, 0, 1);
    return image;
}

Image firstFrameOf(const std::string& path)
{
    return Inputs(std::span(&path, 1)).read(0, allocateOnHeap).image;
}

std::function<Image()> tiled(const std::function<Image()>& picture)
{
    return [picture] {
        const Image one = picture();
        return imageOf(cv::repeat(viewOf(one), 2, 2));
    };
}

Step stepOf(const std::vector<std::string>& words)
{
    return parseStep(catalogue(), words);
}

/// Random weights, which no shortcut can separate.
Step denseConvolution(int side)
{
    Matrix weights = Matrix::filled(side, side, 0);
    cv::RNG random;
    std::ranges::generate(weights.values, [&] { return random.gaussian(1); });
    Step step = stepOf({"convolve"});
    step.settings.set(step.operation->setting("weights"), weights);
    return step;
}

std::vector<BenchCase> allCases(const BenchPictures& files)
{
    const auto photo = [path = files.photo] { return path.empty() ? drawLeaves(fullHd, 1) : firstFrameOf(path); };
    const auto beads = [path = files.beads] {
        return path.empty() ? drawDroplets(fullHd, scatterCircles(fullHd, 200, 12, 58, 1), 1) : firstFrameOf(path);
    };
    const Step circles = stepOf({"circles", "min-radius=10", "max-radius=60"});

    std::vector<BenchCase> cases;
    for (const int side : {3, 5, 7, 15, 31, 63, 127})
        cases.push_back({fmt::format("convolve-{}", side), denseConvolution(side), noise});
    cases.insert(cases.end(), {{"gaussian-2", stepOf({"gaussian", "sigma=2"}), noise},
                               {"gaussian-8", stepOf({"gaussian", "sigma=8"}), noise},
                               {"canny", stepOf({"canny", "low=50", "high=150"}), photo},
                               {"lines", stepOf({"lines"}), photo},
                               {"segments", stepOf({"segments"}), photo},
                               {"circles", circles, beads},
                               {"circles-4k", circles, tiled(beads)},
                               {"features", stepOf({"features"}), photo},
                               {"features-4k", stepOf({"features"}), tiled(photo)},
                               {"stack", denseConvolution(5), {}, BenchCase::Input::PinnedStack},
                               {"stack-tiff", denseConvolution(5), {}, BenchCase::Input::TiffStack}});
    return cases;
}

} // namespace

std::vector<BenchCase> benchCases(std::span<const std::string> names, const BenchPictures& pictures)
{
    std::vector<BenchCase> all = allCases(pictures);
    if (names.empty())
        return all;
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
            throw Error(Fault::Usage, "There is no case \"{}\". {}", name, suggestion(name, known));
    }
    return chosen;
}

} // namespace ocellus
