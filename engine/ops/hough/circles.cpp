#include "engine/ops/common/ranking.h"
#include "engine/ops/common/statistics.h"
#include "engine/ops/filter/convolution.h"
#include "engine/ops/hough/circle_search.h"
#include "engine/ops/hough/directions.h"
#include "engine/ops/operation.h"
#include "kernels/hough/circle_rules.h"
#include "kernels/hough/edge_rules.h"

namespace ocellus {
namespace {

constexpr Automatic minRadius{.name = "min-radius",
                              .label = "Least radius",
                              .range = {2, 10000},
                              .typical = 8,
                              .unit = "px",
                              .help = "The smallest circle to look for; 8 px when automatic"};
constexpr Automatic maxRadius{.name = "max-radius",
                              .label = "Most radius",
                              .range = {2, 10000},
                              .typical = 100,
                              .unit = "px",
                              .help = "The largest circle to look for; half the picture when automatic"};
constexpr Real minScore{.name = "min-score",
                        .label = "Least score",
                        .range = {0.1, 1},
                        .fallback = 0.45,
                        .help = "How much of the rim must be there"};
constexpr std::array<std::string_view, 3> polarityNames{"either", "bright", "dark"};
constexpr Choice<Polarity> polarity{.name = "polarity",
                                    .label = "Brightness",
                                    .options = polarityNames,
                                    .fallback = Polarity::Either,
                                    .help = "Whether circles are brighter or darker than what is round them"};

CircleSearch searchOf(const Settings& settings, Shape shape)
{
    const double least =
        settings[minRadius].value_or(std::min(minRadius.typical, settings[maxRadius].value_or(maxRadius.typical) / 2));
    const double most = settings[maxRadius].value_or(std::max(2 * least, std::min(shape.width, shape.height) / 2.0));
    // A circle whose radius is just the limit must not be lost to the error of its fit.
    constexpr double slack = 0.25;
    return {static_cast<float>(least - slack), static_cast<float>(most + slack), static_cast<float>(settings[minScore]),
            settings[polarity]};
}

// As in kernels/hough/circle_pyramid.cl.
struct Centre {
    std::int32_t x, y, level;
};

struct Guess {
    Centre centre;
    float radius;
};

struct Pyramid {
    std::vector<PyramidLevel> levels;
    Buffer<PyramidLevel> table;
    Buffer<float> samples;
    Buffer<SlopeLevels> slopes;
    int channels;
};

Program votingProgram(const Recorder& recorder)
{
    return recorder.program("hough/circle_votes.cl", {sampleDefine(SampleType::Float32)});
}

Pyramid buildPyramid(Recorder& recorder, const DeviceImage& input, const CircleSearch& search)
{
    const std::vector<PyramidLevel> levels = pyramidFor(search, input.shape);
    const int channels = input.shape.channels;
    const auto table = recorder.constants<PyramidLevel>(levels);
    const auto samples = recorder.buffer<float>(std::size_t{levels.back().end()} * channels);
    const DeviceImage base{samples.id, input.shape};
    convolve(recorder, input, base, gaussianFactors(edgeBlur), Border::Nearest);

    const Program program = votingProgram(recorder);
    for (int i = 1; i < std::ssize(levels); ++i) {
        recorder.launch(program, "halve", program.plane(levels[i].width, levels[i].height, channels), samples, table, i,
                        channels);
    }
    return {levels, table, samples, measureSlopes(recorder, base), channels};
}

DeviceList<Guess> guessCircles(Recorder& recorder, const Pyramid& pyramid, float leastScore)
{
    const Program program = votingProgram(recorder);
    const std::size_t pixels = pyramid.levels.back().end();
    const auto normals = recorder.buffer<std::array<std::int8_t, 2>>(pixels);
    const auto centres = recorder.list<Centre>(pixels / 32);
    for (int i = 0; i < std::ssize(pyramid.levels); ++i) {
        const PyramidLevel& level = pyramid.levels[i];
        if (!level.isSearched())
            continue;
        recorder.launch(program, "markEdges", program.plane(level.width, level.height), pyramid.samples, pyramid.table,
                        i, pyramid.channels, pyramid.slopes, normals);
        const int tile = program.shape("TILE");
        recorder.launch(program, "voteForCentres",
                        program.groups(partsOf(level.width, tile), partsOf(level.height, tile)), normals, pyramid.table,
                        i, leastScore, recorder.counts(), centres);
    }
    const auto guesses = recorder.list<Guess>(pixels / 64);
    recorder.launch(program, "guessRadii", program.groupsOver(centres.info.capacity), normals, pyramid.table,
                    leastScore, recorder.counts(), centres, guesses);
    return guesses;
}

DeviceImage record(Recorder& recorder, const Settings& settings, const DeviceImage& input)
{
    const CircleSearch search = searchOf(settings, input.shape);
    const Pyramid pyramid = buildPyramid(recorder, input, search);
    const DeviceList<Guess> guesses = guessCircles(recorder, pyramid, search.leastScore);

    const Program program = recorder.program("hough/circle_fit.cl");
    constexpr std::size_t usualCount = 2048;
    const RankedList<Circle> fitted(recorder, usualCount);
    recorder.launch(program, "fitCircles", program.groupsOver(guesses.info.capacity), pyramid.samples, pyramid.table,
                    pyramid.channels, pyramid.slopes, directionTable(recorder, RayCount, 360), search.leastRadius,
                    search.mostRadius, search.leastScore, search.polarity, recorder.counts(), guesses, fitted.list,
                    fitted.keys);

    const DeviceList<SortKey> byRow = sortKeys(recorder, {fitted.keys, fitted.list.info});
    const RankedList<Circle> distinct(recorder, byRow.info.capacity);
    recorder.launch(program, "dropTwins", program.itemsOver(byRow.info.capacity), recorder.counts(), fitted.list.items,
                    byRow, distinct.list, distinct.keys);
    recorder.report(strongestFirst(recorder, distinct));
    return input;
}

Expectation expect(const Settings& settings, const Image& input)
{
    return {.findings = {.circles = reference::findCircles(input, searchOf(settings, input.shape()))}};
}

} // namespace

Operation circlesOperation()
{
    return {{.name = "circles",
             .label = "Circles",
             .summary = "Finds circles to a fraction of a pixel. The score is the share of the rim that is there.",
             .role = OperationInfo::Role::Detector,
             .settings = {minRadius, maxRadius, minScore, polarity},
             .checkTogether = [](const Settings& settings) { checkOrder(settings, minRadius, maxRadius); }},
            record,
            expect};
}

} // namespace ocellus
