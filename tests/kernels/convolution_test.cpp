#include "engine/ops/filter/convolution.h"
#include "engine/ops/filter/presets.h"
#include "engine/plan/tiling.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <numeric>

namespace ocellus::test {
namespace {

constexpr double floatRounding = 2e-5;

Matrix randomWeights(int rows, int columns)
{
    const Image values = randomImage({columns, rows}, SampleType::Float32, 2);
    return {rows, columns, {values.samples<float>().begin(), values.samples<float>().end()}};
}

Step convolveWith(const Matrix& weights, const QString& border = "nearest", const QString& method = "direct")
{
    Step step = stepOf("convolve border=" + border + " method=" + method);
    step.settings.set(step.operation->setting("weights"), weights);
    return step;
}

double errorOn(const Step& step, const Image& image)
{
    return relativeError(runOnDevice(step, image).image, runReference(step, image).image);
}

opencl::Recording recordingOf(const Step& step, Shape shape)
{
    const plan::TileableWork work = plan::TileableWork::of(step, {shape});
    return work.recordFor(opencl::Tuning(executor().device()), work.wholeTile(), {});
}

/// The names of the kernels that the step launches, except those of the `excluded` variant.
QString kernelsOf(const Step& step, Shape shape, opencl::KernelVariant excluded = opencl::KernelVariant::Generic)
{
    QStringList names;
    for (const opencl::Launch& launch : recordingOf(step, shape).launches) {
        if (launch.variant != excluded)
            names << QString::fromStdString(std::string(launch.kernel));
    }
    return names.join(' ');
}

int countNans(const Image& image)
{
    return static_cast<int>(
        std::ranges::count_if(image.samples<float>(), [](float value) { return std::isnan(value); }));
}

class ConvolutionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void flipsAndCentresWeightsAsSciPyDoes()
    {
        const Image impulse = generateImage({5, 1}, SampleType::UInt8, [](int x, int, int) { return x == 2; });
        const Image result = runOnDevice(convolveWith({1, 4, {1, 2, 3, 4}}), impulse).image;
        QVERIFY(std::ranges::equal(result.samples<float>(), std::array{1, 2, 3, 4, 0}));
    }

    void equalsTheReference_data()
    {
        QTest::addColumn<QSize>("imageSize");
        QTest::addColumn<QSize>("weights");
        QTest::addColumn<QString>("border");
        for (const std::string_view name : ops::borderNames) {
            const QString border = QString::fromStdString(std::string(name));
            QTest::addRow("%s", qPrintable(border)) << QSize(37, 21) << QSize(4, 3) << border;
            QTest::addRow("%s, weights larger than the image", qPrintable(border))
                << QSize(3, 2) << QSize(11, 8) << border;
            QTest::addRow("%s, in strips", qPrintable(border)) << QSize(12, 17) << QSize(7, 6) << border;
            QTest::addRow("%s, in two strips", qPrintable(border)) << QSize(8, 13) << QSize(4, 5) << border;
            QTest::addRow("%s, one pixel", qPrintable(border)) << QSize(1, 1) << QSize(3, 3) << border;
        }
        QTest::newRow("one weight") << QSize(17, 9) << QSize(1, 1) << "nearest";
        QTest::newRow("one row") << QSize(67, 1) << QSize(9, 1) << "mirror";
        QTest::newRow("several windows tall") << QSize(35, 45) << QSize(2, 19) << "nearest";
        if (isSimulated())
            return;
        QTest::newRow("many groups") << QSize(523, 131) << QSize(15, 15) << "reflect";
        QTest::newRow("31×31") << QSize(129, 97) << QSize(31, 31) << "wrap";
    }

    void equalsTheReference()
    {
        QFETCH(const QSize, imageSize);
        QFETCH(const QSize, weights);
        QFETCH(const QString, border);
        const Step step = convolveWith(randomWeights(weights.height(), weights.width()), border);
        QCOMPARE_LT(errorOn(step, randomImage({imageSize.width(), imageSize.height()}, SampleType::Float32)),
                    floatRounding);
    }

    void takesEveryTypeAndColour()
    {
        for (const SampleType type : {SampleType::UInt8, SampleType::UInt16, SampleType::Float32}) {
            for (const int width : {35, 36})
                QCOMPARE_LT(errorOn(stepOf("convolve preset=emboss"), randomImage({width, 11, 3}, type)),
                            floatRounding);
        }
    }

    void keepsLargeWeightsOutOfConstantMemory()
    {
        QVERIFY(recordingOf(convolveWith(randomWeights(3, 3)), {9, 9}).launches.back().options.ends_with("constant"));
        const int side = static_cast<int>(std::sqrt(executor().device().constantMemory / sizeof(float))) + 1;
        const Step step = convolveWith(randomWeights(side, side), "zero");
        QVERIFY(recordingOf(step, {1, 2}).launches.at(0).options.ends_with("global"));
        QCOMPARE_LT(errorOn(step, randomImage({1, 2}, SampleType::Float32)), floatRounding);
    }

    void findsSeparableWeights()
    {
        Matrix weights = Matrix::filled(7, 8, 0);
        for (int row = 0; row < weights.rows; ++row) {
            for (int column = 0; column < weights.columns; ++column)
                weights.at(row, column) = std::sin(column) * (row - 2);
        }
        QCOMPARE(kernelsOf(convolveWith(weights), {19, 13}), "convolveSeparable");
        QCOMPARE(kernelsOf(convolveWith(weights), {19, 13}, opencl::KernelVariant::Specialised), "convolve convolve");
        QCOMPARE_LT(errorOn(convolveWith(weights, "zero"), randomImage({19, 13}, SampleType::Float32)), floatRounding);
        weights.at(2, 3) = 1e-6;
        QCOMPARE(kernelsOf(convolveWith(weights), {19, 13}), "convolveDense");
    }

    void spreadsNanOnlyAsFarAsTheWeightsReach()
    {
        const Image image =
            generateImage({33, 19}, SampleType::Float32, [](int x, int y, int) { return x == 17 && y == 9 ? NAN : 1; });
        const Image result = runOnDevice(stepOf("convolve preset=box size=3"), image).image;
        QCOMPARE(countNans(result), 9);
    }

    void slicedLaunchesGiveSameResult()
    {
        SKIP_IF_SIMULATED();
        const double work = 2.5 * opencl::Tuning(executor().device()).workPerSlice();
        const Shape shape{1024, 1024};
        const int side = static_cast<int>(std::sqrt(work / static_cast<double>(shape.pixels()))) | 1;
        Matrix shift = Matrix::filled(side, side, 0);
        shift.at(side / 2 + 1, side / 2) = 1;
        shift.at(side / 2, side / 2 - 1) = 2;
        QCOMPARE_GE(kernelsOf(convolveWith(shift), shape).count(' '), 2);
        const Image image = randomImage(shape, SampleType::UInt8);
        const Image expected = runReference(convolveWith({3, 3, {0, 0, 0, 2, 0, 0, 0, 1, 0}}), image).image;
        QCOMPARE(relativeError(runOnDevice(convolveWith(shift), image).image, expected), 0);
    }

    void previewUsesGenericKernelWithIdenticalResult()
    {
        const Image image = randomImage({45, 19}, SampleType::UInt16);
        runtime::Executor fresh(executor().device());
        for (const auto& [step, specialised] :
             {std::pair(stepOf("gaussian sigma=1.3 border=mirror"), "convolveSeparable"),
              std::pair(convolveWith(randomWeights(3, 4)), "convolveDense")}) {
            Image shown;
            std::string_view kernel;
            runtime::Job job{.source = std::make_shared<runtime::MemoryFrameSource>(std::vector{image}),
                             .frames = {0, 1},
                             .pipeline = {step},
                             .wantsPixels = true,
                             .reuse = runtime::Reuse::Steps,
                             .onFrame = [&](const FrameResult& result) { shown = result.image; },
                             .onSpans =
                                 [&](std::span<const Span> spans) {
                                     kernel = std::ranges::find(spans, Lane::Compute, &Span::lane)->name;
                                 }};
            fresh.run(job);
            QCOMPARE(kernel, "convolve");
            const Image generic = shown;
            job.reuse = runtime::Reuse::Nothing;
            fresh.run(job);
            QCOMPARE(kernel, specialised);
            QVERIFY(std::ranges::equal(shown.bytes(), generic.bytes()));
        }
    }

    void fftIsChosenWhereItIsFaster()
    {
        const auto usesFft = [](int side, Shape shape) {
            return kernelsOf(convolveWith(randomWeights(side, side), "nearest", "auto"), shape)
                .contains("filterColumns");
        };
        QVERIFY(usesFft(31, {2000, 2000}) && usesFft(127, {300, 300}));
        QVERIFY(!usesFft(15, {2000, 2000}) && !usesFft(31, {50, 50}));
        VERIFY_CONTAINS(errorOf([] {
                            recordingOf(convolveWith(randomWeights(1, 450), "zero", "fourier"), {9, 9});
                        }),
                        "at most 449");
    }

    void fftEqualsTheReference()
    {
        SKIP_IF_SIMULATED();
        for (const std::string_view name : ops::borderNames) {
            const Step step = convolveWith(randomWeights(6, 9), QString::fromStdString(std::string(name)), "fourier");
            QCOMPARE_LT(errorOn(step, randomImage({1031, 517}, SampleType::Float32)), floatRounding);
            QCOMPARE_LT(errorOn(step, randomImage({3, 2, 3}, SampleType::UInt16)), floatRounding);
        }
        QCOMPARE_LT(
            errorOn(convolveWith(randomWeights(449, 2), "wrap", "fourier"), randomImage({5, 2200}, SampleType::UInt8)),
            floatRounding);
    }

    void fftSpreadsNanOnlyAsFarAsTheWeightsReach()
    {
        SKIP_IF_SIMULATED(); // The next test runs the same kernels.
        const Image image = generateImage({33, 19}, SampleType::Float32, [](int x, int y, int) {
            return x == 17 && y == 9 ? NAN : static_cast<float>(x);
        });
        const Step step = convolveWith(randomWeights(4, 3), "nearest", "fourier");
        const Image result = runOnDevice(step, image).image;
        const Image expected = runReference(step, image).image;
        QCOMPARE(countNans(result), 12);
        QVERIFY(std::ranges::equal(result.samples<float>(), expected.samples<float>(), [](float a, float b) {
            return std::isnan(b) ? std::isnan(a) : std::abs(a - b) < 1e-4 * std::abs(b) + 1;
        }));
    }

    void fftKeepsFaintValuesAndZerosBesideHugeOnes()
    {
        const Shape shape = isSimulated() ? Shape{23, 19} : Shape{700, 530};
        for (const float huge : {4e9F, 3e37F, INFINITY}) {
            const Image image = generateImage(shape, SampleType::Float32, [=](int x, int y, int) {
                if (x == 5 && (y == 6 || y == 16))
                    return y == 6 ? huge : NAN;
                return x > shape.width / 2 ? 0 : 1.0F + static_cast<float>((7 * x + 3 * y) % 5);
            });
            for (const Step& step : {convolveWith(ops::presetWeights(ops::Preset::Disc, 7, 0), "mirror", "fourier"),
                                     convolveWith(randomWeights(4, 5), "zero", "fourier")}) {
                const Image result = runOnDevice(step, image).image;
                const Image expected = runReference(step, image).image;
                QVERIFY(std::ranges::equal(result.samples<float>(), expected.samples<float>(), [](float a, float b) {
                    return a == b || (std::isnan(a) && std::isnan(b)) ||
                           (b != 0 && std::abs(a - b) < 2e-4 * std::max(std::abs(b), 10.0F));
                }));
                if (isSimulated())
                    return;
            }
        }
    }

    void blursAsTheReferenceDoes()
    {
        const Image image = randomImage({23, 18}, SampleType::UInt16);
        for (const char* settings : {"sigma=0.1", "sigma=1.3 border=mirror", "sigma=6 border=wrap"})
            QCOMPARE_LT(errorOn(stepOf(QString("gaussian ") + settings), image), floatRounding);
    }

    void gaussianHasSciPysTaps()
    {
        const Matrix taps = ops::gaussianFactors(1).row;
        QCOMPARE(taps.columns, 9);
        QCOMPARE_LT(std::abs(taps.at(0, 4) - 0.39894347), 1e-8);
    }

    void blurPresetsSumToOne()
    {
        for (const ops::Preset preset : {ops::Preset::Box, ops::Preset::Motion, ops::Preset::Disc}) {
            for (const int size : {1, 4, 9}) {
                const std::vector<double> weights = ops::presetWeights(preset, size, 30).values;
                QCOMPARE(std::reduce(weights.begin(), weights.end()), 1.0);
            }
        }
        const Matrix upright = ops::presetWeights(ops::Preset::Motion, 5, 90);
        QCOMPARE(upright.at(0, 2), 0.2);
        QCOMPARE_LT(upright.at(2, 0), 1e-12);
    }

    void sobelPresetsRiseWithTheirAxis()
    {
        const Image ramp = generateImage({5, 5}, SampleType::UInt8, [](int x, int y, int) { return x + 3 * y; });
        QCOMPARE(runOnDevice(stepOf("convolve preset=sobel-x"), ramp).image.at(2, 2), 8);
        QCOMPARE(runOnDevice(stepOf("convolve preset=sobel-y"), ramp).image.at(2, 2), 24);
    }
};

OCELLUS_SUITE(convolution, ConvolutionTest);

} // namespace
} // namespace ocellus::test

#include "convolution_test.moc"
