#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <future>
#include <numeric>

namespace ocellus::test {
namespace {

double reduce(const QString& method, const std::vector<double>& values)
{
    const double sum = std::reduce(values.begin(), values.end());
    const double mean = sum / static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return QMap<QString, double>{{"max", std::ranges::max(values)},
                                 {"min", std::ranges::min(values)},
                                 {"sum", sum},
                                 {"mean", mean},
                                 {"std", std::sqrt(squares / static_cast<double>(values.size()))}}[method];
}

Image projected(const std::vector<Image>& stack, const QString& method, char axis)
{
    const auto [width, height, channels] = stack[0].shape();
    const auto depth = static_cast<int>(stack.size());
    const Shape shape{axis == 'x' ? height : width, axis == 'z' ? height : depth, channels};
    return generateImage(shape, SampleType::Float32, [&](int u, int v, int channel) {
        std::vector<double> values(
            QMap<char, int>{{'x', stack[0].shape().width}, {'y', stack[0].shape().height}, {'z', depth}}[axis]);
        for (int i = 0; i < std::ssize(values); ++i)
            values[i] = axis == 'z' ? stack[i].at(u, v, channel)
                                    : stack[v].at(axis == 'x' ? i : u, axis == 'x' ? u : i, channel);
        return reduce(method, values);
    });
}

runtime::VolumeViewResult viewsOf(const std::vector<Image>& stack, const ops::VolumeView& view,
                                  std::optional<PixelSize> pixelSize = {})
{
    executor().run({.source = std::make_shared<runtime::MemoryFrameSource>(stack, pixelSize),
                    .frames = {0, static_cast<int>(stack.size())},
                    .pipeline = pipelineOf("volume"),
                    .reuse = runtime::Reuse::Steps});
    runtime::VolumeViewResult seen;
    const auto ended = std::make_shared<std::promise<runtime::JobEnd>>();
    executor().requestVolumeView({.view = view,
                                  .onResult = [&](const runtime::VolumeViewResult& views) { seen = views; },
                                  .onEnd = [ended](const runtime::JobEnd& end) { ended->set_value(end); }});
    if (const std::optional<Error> error = ended->get_future().get().error)
        throw Error(*error);
    return seen;
}

class VolumeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void projectionsEqualTheirDefinitions()
    {
        for (const std::vector<Image>& stack :
             {randomStack({9, 5, 3}, SampleType::UInt16, 7), randomStack({1, 3}, SampleType::Float32, 1)}) {
            for (const char* method : {"max", "min", "mean", "sum", "std"}) {
                for (const char axis : {'x', 'y', 'z'}) {
                    const RunOutput run =
                        runOnFrames(pipelineOf(QString("project method=%1 axis=%2").arg(method).arg(axis)), stack);
                    QCOMPARE(run.results.size(), 1U);
                    QCOMPARE_LT(relativeError(run.results[0].image, projected(stack, method, axis)), 1e-6);
                }
            }
        }
    }

    void smallDeviationSurvivesBrightBackground()
    {
        SKIP_IF_SIMULATED();
        std::vector<Image> stack(2000);
        for (std::size_t z = 0; z < stack.size(); ++z)
            stack[z] = generateImage({1, 1}, SampleType::UInt16, [z](int, int, int) { return 65001 + 2 * (z % 2); });
        QCOMPARE(runOnFrames(pipelineOf("project method=mean"), stack).results.at(0).image.at(0, 0), 65002);
        QCOMPARE(runOnFrames(pipelineOf("project method=std"), stack).results.at(0).image.at(0, 0), 1);
    }

    void blurIsIsotropicInMicrometres()
    {
        std::vector<Image> stack(9);
        for (int z = 0; z < 9; ++z)
            stack[z] = generateImage({17, 17}, SampleType::UInt8,
                                     [z](int x, int y, int) { return x == 8 && y == 8 && z == 4; });
        const std::vector<FrameResult> blurred =
            runOnFrames(pipelineOf("gaussian-3d sigma=2"), stack, PixelSize{0.5, 0.5, 1}).results;
        const double peak = 1 / (2 * 2 * 1 * std::pow(2 * M_PI, 1.5));
        for (int z = 0; z < 9; ++z) {
            const Image expected = generateImage({17, 17}, SampleType::Float32, [=](int x, int y, int) {
                return peak * std::exp(-std::pow(std::hypot(x - 8, y - 8, 2 * (z - 4)), 2) / 8);
            });
            QCOMPARE_LT(relativeError(blurred.at(z).image, expected), 1e-4);
        }
    }

    void blurInOnePassEqualsBlurOfEachSlice()
    {
        // A physical length is known only with the frame, so each slice is then blurred first.
        const std::vector<Image> stack = randomStack({13, 7, 2}, SampleType::UInt8, 5);
        const PixelSize size{0.5, 0.5, 1};
        const RunOutput inOnePass = runOnFrames(pipelineOf("gaussian-3d sigma=1.2 border=reflect"), stack, size);
        const RunOutput bySlice = runOnFrames(pipelineOf("gaussian-3d sigma=0.6um border=reflect"), stack, size);
        for (std::size_t z = 0; z < stack.size(); ++z)
            QCOMPARE_LT(relativeError(inOnePass.results.at(z).image, bySlice.results.at(z).image), 1e-5);
    }

    void filteredSlicesStayInOrderAtAnyAlignment()
    {
        for (const Shape shape : {Shape{32, 8}, Shape{32, 8, 3}, Shape{31, 3}}) {
            const std::vector<Image> stack = randomStack(shape, SampleType::UInt8, 5);
            const RunOutput run = runOnFrames(pipelineOf("convolve weights=2 | project axis=y method=sum"), stack);
            QCOMPARE(relativeError(run.results.at(0).image,
                                   rescaled(projected(stack, "sum", 'y'), 2, 0, SampleType::Float32)),
                     0);
        }
    }

    void orthogonalSlicesPassThroughCrosshair()
    {
        const std::vector<Image> stack = randomStack({9, 5, 3}, SampleType::UInt16, 7);
        const auto [xy, xz, zy, projection] = viewsOf(stack, {.crosshair = {2, 3, 4}, .side = 0}).panes;
        QCOMPARE(relativeError(xy, stack[4]), 0);
        QCOMPARE(relativeError(xz, generateImage({9, 7, 3}, xz.type(),
                                                 [&](int x, int z, int c) { return stack[z].at(x, 3, c); })),
                 0);
        QCOMPARE(relativeError(zy, generateImage({7, 5, 3}, zy.type(),
                                                 [&](int z, int y, int c) { return stack[z].at(2, y, c); })),
                 0);
    }

    void brightVoxelShowsWhereTheCameraPutsIt()
    {
        std::vector<Image> stack(5);
        for (int z = 0; z < 5; ++z)
            stack[z] = generateImage({12, 9}, SampleType::UInt8,
                                     [z](int x, int y, int) { return x == 10 && y == 2 && z == 0 ? 200 : 7; });
        // The diagonal is 12 × 9 × 10 long, so 18 pixels; a quarter turn brings the front to the right.
        const PixelSize size{1, 1, 2};
        const Image front = viewsOf(stack, {.side = 36}, size).panes.back();
        QVERIFY(front.at(27, 14) == 200 && front.at(18, 18) == 7 && std::isnan(front.at(0, 0)));
        QCOMPARE(viewsOf(stack, {.rotation = {90, 0}, .side = 36}, size).panes.back().at(26, 14), 200);

        const runtime::VolumeViewResult oblique = viewsOf(stack, {.rotation = {-130, 35}, .side = 36}, size);
        const ops::Vector3 inView = ops::VolumeCamera(oblique.format, oblique.view.rotation).toView({10, 2, 0});
        QCOMPARE(oblique.panes.back().at(static_cast<int>(36 * inView[0]), static_cast<int>(36 * inView[1])), 200);
    }

    void spilledVolumeGivesSameViewsAndResults()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Image> stack = randomStack({41, 33}, SampleType::UInt16, 90);
        const ops::VolumeView view{{5, 6, 70}, {40, -25}, 48};
        const Pipeline pipeline = pipelineOf("volume | median | gaussian-3d border=wrap | crop x=2");
        const runtime::VolumeViewResult views = viewsOf(stack, view);
        const RunOutput run = runOnFrames(pipeline, stack);

        const ScopedMemoryLimit limited(200'000);
        const runtime::VolumeViewResult spilled = viewsOf(stack, view);
        for (std::size_t pane = 0; pane < views.panes.size(); ++pane)
            QCOMPARE(relativeError(spilled.panes.at(pane), views.panes.at(pane)), 0);
        const RunOutput tight = runOnFrames(pipeline, stack);
        for (std::size_t z = 0; z < stack.size(); ++z)
            QCOMPARE(relativeError(tight.results.at(z).image, run.results.at(z).image), 0);
    }
};

OCELLUS_SUITE(volume, VolumeTest);

} // namespace
} // namespace ocellus::test

#include "volume_test.moc"
