#include "engine/diagnostics/samples/degradations.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/restore/psf_settings.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <numeric>

namespace ocellus::test {
namespace {

Step withPsf(const QString& settings, const std::vector<Image>& slices, std::optional<PixelSize> size = {})
{
    Step step = stepOf("deconvolve " + settings);
    step.settings.set(*step.operation->imageSetting(),
                      LoadedImage{.path = "psf.tif", .image = slices.front(), .slices = slices, .pixelSize = size});
    return step;
}

std::vector<Image> positiveStack(Shape shape, int depth)
{
    std::vector<Image> stack = randomStack(shape, SampleType::UInt8, depth);
    for (Image& slice : stack)
        slice = rescaled(slice, 0.5, 20, SampleType::UInt16);
    return stack;
}

double rmsErrorOf(const Image& got, const Image& expected)
{
    double squares = 0;
    for (int i = 0; i < static_cast<int>(got.shape().pixels()); ++i) {
        const auto [y, x] = std::div(i, got.shape().width);
        squares += std::pow(got.at(x, y) - expected.at(x, y), 2);
    }
    return std::sqrt(squares / static_cast<double>(got.shape().pixels()));
}

double totalOf(const Image& image)
{
    return image.visit([](auto samples) { return std::accumulate(samples.begin(), samples.end(), 0.0); });
}

/// The second moment along x or z.
double varianceOf(const ops::Psf& psf, bool isAlongZ = false)
{
    double sum = 0;
    for (const float term : ops::Psf::sampled(psf.size, [&](int x, int y, int z) {
                                return psf.at(x, y, z) * std::pow(isAlongZ ? z : x, 2);
                            }).values)
        sum += term;
    return sum;
}

QString refusalOf(const Step& step)
{
    return errorOf([&] { ops::psfsFor(step.settings, 1, 1); });
}

class DeconvolutionTest : public QObject {
    Q_OBJECT

    const Image sharp_ = isSimulated() ? Image() : samples::drawDeadLeaves({120, 88}, 3);
    const Image blurred_ = isSimulated() ? Image() : samples::asSeenByMicroscope(sharp_, 2, 10, 1);

private Q_SLOTS:
    void imagesEqualTheReference()
    {
        // An uneven blur of even size shows a mirrored or shifted one.
        const std::vector<Image> psf = positiveStack({4, 3}, 1);
        const Image image = positiveStack(isSimulated() ? Shape{11, 5} : Shape{45, 31, 2}, 1).front();
        for (const char* settings :
             {"iterations=2", "method=wiener smoothing=1", "method=plain iterations=3 border=wrap"}) {
            const Step step = withPsf(settings, psf);
            QCOMPARE_LT(relativeError(runOnDevice(step, image).image, runReference(step, image).image), 2e-3);
            if (isSimulated())
                return;
        }
    }

    void wienerFilterOfAWideBlurIsRightAtTheBorder()
    {
        SKIP_IF_SIMULATED();
        const Image image = samples::asSeenByMicroscope(samples::drawDeadLeaves({96, 96}, 1), 3.75, 200, 1);
        const Step step = stepOf("deconvolve sigma=3.75 method=wiener");
        QCOMPARE_LT(relativeError(runOnDevice(step, image).image, runReference(step, image).image), 1e-4);
    }

    void longRowsAreSplitIntoBlocks()
    {
        SKIP_IF_SIMULATED();
        const Step step = withPsf("method=plain iterations=2", positiveStack({5, 4}, 1));
        for (const Shape shape : {Shape{2701, 3}, Shape{3, 1301}}) {
            const Image image = positiveStack(shape, 1).front();
            QCOMPARE_LT(relativeError(runOnDevice(step, image).image, runReference(step, image).image), 1e-4);
        }
    }

    void volumesEqualTheReference()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Image> stack = positiveStack({45, 31, 2}, 5);
        for (const char* settings : {"iterations=3", "method=plain iterations=2 border=wrap"}) {
            const Step step = withPsf(settings, positiveStack({4, 3}, 3));
            const RunOutput run = runOnFrames({stepOf("volume"), step}, stack);
            const std::vector<Image> expected = ops::operationOf(step).referenceOfVolume(step.settings, stack, {});
            for (std::size_t z = 0; z < stack.size(); ++z)
                QCOMPARE_LT(relativeError(run.results.at(z).image, expected[z]), 1e-3);
        }
    }

    void defaultBeatsPlainRoundsAndKeepsTheLight()
    {
        SKIP_IF_SIMULATED();
        const Image truth = rescaled(sharp_, 10, 100, SampleType::Float32);
        const Image restored = runOnDevice(stepOf("deconvolve sigma=2"), blurred_).image;
        for (const int rounds : {5, 15, 40, 100})
            QCOMPARE_LT(
                rmsErrorOf(restored, truth),
                rmsErrorOf(
                    runOnDevice(stepOf(QString("deconvolve sigma=2 method=plain iterations=%1").arg(rounds)), blurred_)
                        .image,
                    truth));
        VERIFY_NEAR(totalOf(restored) / totalOf(blurred_), 1, 1e-4);
        QCOMPARE_GE(std::ranges::min(restored.samples<float>()), 0);
    }

    void hotAndMissingPixelsStayLocal()
    {
        SKIP_IF_SIMULATED();
        Image faulty = blurred_.as(SampleType::Float32);
        faulty.samples<float>()[40 * 120 + 60] = 60000;
        faulty.samples<float>()[20 * 120 + 20] = NAN;
        Image restored = runOnDevice(stepOf("deconvolve sigma=2"), faulty).image.clone();
        const Image clean = runOnDevice(stepOf("deconvolve sigma=2"), blurred_).image;
        QVERIFY(std::isnan(std::exchange(restored.samples<float>()[20 * 120 + 20], clean.at(20, 20))));
        QCOMPARE_LT(relativeError(restored, clean), 0.03);
    }

    void tilesLeaveNoSeam()
    {
        SKIP_IF_SIMULATED();
        const Image image = samples::asSeenByMicroscope(samples::drawDeadLeaves({240, 200}, 3), 1, 10, 1);
        const Image whole = runOnDevice(stepOf("deconvolve sigma=1"), image).image;
        const ScopedMemoryLimit limited(1'300'000);
        const RunOutput tiled = runOnFrames(pipelineOf("deconvolve sigma=1"), {image});
        QCOMPARE_GE(tiled.tiles, 6);
        QCOMPARE_LT(relativeError(tiled.results.at(0).image, whole), 2e-3);
    }

    void blocksOfVolumeLeaveNoSeam()
    {
        SKIP_IF_SIMULATED();
        const std::vector<Image> stack = positiveStack({45, 150}, 5);
        const Pipeline pipeline{stepOf("volume"), withPsf("iterations=3", positiveStack({4, 3}, 3))};
        const RunOutput whole = runOnFrames(pipeline, stack);
        const ScopedMemoryLimit limited(1'000'000);
        const RunOutput blocks = runOnFrames(pipeline, stack);
        QCOMPARE_GT(relativeError(blocks.results.at(0).image, whole.results.at(0).image),
                    0); // Other FFT lengths round differently, which shows that it was split.
        for (std::size_t z = 0; z < stack.size(); ++z)
            QCOMPARE_LT(relativeError(blocks.results.at(z).image, whole.results.at(z).image), 1e-4);
    }

    void psfIsResampledToTheImagesPixels()
    {
        const Image fine = generateImage({41, 41}, SampleType::Float32, [](int x, int y, int) {
            return std::exp(-std::pow(std::hypot(x - 20, y - 20) / 5, 2) / 2);
        });
        Step step = withPsf("blur=file", {fine}, PixelSize{0.05, 0.05});
        step.settings.scene.pixelSize = PixelSize{0.1, 0.1};
        VERIFY_NEAR(std::sqrt(varianceOf(ops::psfsFor(step.settings, 1, 1).psfs.at(0))), 2.5, 0.04);
    }

    void beadsAreAveragedAboutTheirCentres()
    {
        const Image beads = generateImage({120, 50}, SampleType::Float32, [](int x, int y, int) {
            double value = 100 + (x * 7 + y * 13) % 3;
            for (const Point centre : {Point{20.3F, 20.5F}, {55.7F, 30.1F}, {95.2F, 24.8F}, {1, 40}})
                value += 900 * std::exp(-std::pow(std::hypot(1.0 * x - centre.x, 1.0 * y - centre.y) / 2, 2) / 2);
            return value;
        });
        const ops::Psf psf = ops::psfsFor(withPsf("blur=beads", {beads}).settings, 1, 1).psfs.at(0);
        VERIFY_NEAR(std::sqrt(varianceOf(psf)), 2, 0.06);
        VERIFY_NEAR(psf.at(2, 0, 0) / psf.at(-2, 0, 0), 1, 0.05);
    }

    void opticsGiveAirysDiscAndEachChannelItsOwn()
    {
        Settings settings;
        settings.scene.pixelSize = PixelSize{0.061, 0.061, 0.5};
        settings.scene.optics = {{0.5, 500, 1}, {0.5, 700, 1}, {0.5, 500, 1, true}};
        const std::vector<ops::Psf> psfs = ops::psfsFor(settings, 3, 9).psfs;
        // The first dark ring lies at 0.61 λ / NA.
        for (const auto& [channel, radius] : {std::pair(0, 10), {1, 14}}) {
            QCOMPARE_LT(psfs[channel].at(radius, 0, 0), 0.002 * psfs[channel].at(0, 0, 0));
            QCOMPARE_GT(psfs[channel].at(radius / 2, 0, 0), 0.3 * psfs[channel].at(0, 0, 0));
        }
        QCOMPARE_LT(varianceOf(psfs[2], true), 0.7 * varianceOf(psfs[0], true));
    }

    void unusablePsfIsRefusedByName()
    {
        const Image black = generateImage({5, 5}, SampleType::UInt8, [](int, int, int) { return 0; });
        VERIFY_CONTAINS(refusalOf(withPsf("blur=auto", {black})), "psf.tif\": it is empty");
        VERIFY_CONTAINS(refusalOf(withPsf("blur=beads", {black})), "no bead");
        VERIFY_CONTAINS(refusalOf(stepOf("deconvolve aperture=1.4 wavelength=520")), "pixel size");
    }
};

OCELLUS_SUITE(deconvolution, DeconvolutionTest);

} // namespace
} // namespace ocellus::test

#include "deconvolution_test.moc"
