#include "engine/base/text.h"
#include "engine/diagnostics/verify/image_difference.h"
#include "engine/ops/common/philox.h"
#include "engine/ops/formula/formula.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

Step formulaStep(const QString& formula)
{
    return parseStep(ops::catalogue(), std::array<std::string, 2>{"expression", "formula=" + formula.toStdString()});
}

class GeneratedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void formulasHaveTheirUsualMeaning_data()
    {
        QTest::addColumn<QString>("formula");
        QTest::addColumn<double>("expected");
        // At x 2, y 1, where v is 7.
        for (const auto& [formula, expected] : {std::pair("1/2 + x/4", 1.0),
                                                {"-2^2 + 2**3^2", 508},
                                                {"v > 10 ? 0 : v < 5 ? 1 : exp(-v)", std::exp(-7)},
                                                {"-v % 3 + (y == 1 && !(x > 2) || 0)", 3},
                                                {"floor(v * 30 / 210) + width − height × 2", 0}})
            QTest::newRow(formula) << formula << expected;
    }

    void formulasHaveTheirUsualMeaning()
    {
        QFETCH(const QString, formula);
        QFETCH(const double, expected);
        const Image image = generateImage({5, 3}, SampleType::UInt8, [](int x, int y, int) { return x + 5 * y; });
        QCOMPARE_LT(std::abs(runOnDevice(formulaStep(formula), image).image.at(2, 1) - expected),
                    1e-6 * (1 + expected));
    }

    void everyFunctionAgreesWithItsReference()
    {
        QString formula = "channel + frame";
        for (const ops::FormulaFunction& function : ops::formulaFunctions()) {
            const std::array operands{"v / 300 + 0.1", "x - 2.5", "y"};
            formula += QString(" + %1(%2)")
                           .arg(std::string(function.name).c_str(),
                                QStringList(operands.begin(), operands.begin() + function.arity).join(", "));
        }
        const Step step = formulaStep(formula);
        const Image image = randomImage({7, 5, 3}, SampleType::UInt8);
        const Image expected = ops::operationOf(step).referenceOfFrame(step.settings, image, 1).image;
        QCOMPARE_LT(relativeError(runOnFrames({step}, {image, image}).results.at(1).image, expected), 1e-5);
    }

    /// From the known-answer tests that come with the paper's Random123.
    void philoxGivesItsPublishedVectors()
    {
        using ops::reference::PhiloxWords;
        QVERIFY(ops::reference::philox({}, {}) == (PhiloxWords{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}));
        QVERIFY(ops::reference::philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) ==
                (PhiloxWords{0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD}));
        QVERIFY(ops::reference::philox({0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, {0xA4093822, 0x299F31D0}) ==
                (PhiloxWords{0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1}));
    }

    void noiseHasItsMeanAndDeviation_data()
    {
        QTest::addColumn<QString>("step");
        QTest::addColumn<double>("mean");
        QTest::addColumn<double>("deviation");
        QTest::newRow("gaussian") << "noise sigma=5" << 100.0 << 5.0;
        QTest::newRow("uniform") << "noise kind=uniform sigma=5" << 100.0 << 5.0;
        QTest::newRow("salt and pepper") << "noise kind=salt-and-pepper amount=0.25 salt=200" << 100.0 << 50.0;
        QTest::newRow("few photons") << "noise kind=poisson photons=0.04" << 100.0 << 50.0;
        QTest::newRow("many photons") << "noise kind=poisson photons=4" << 100.0 << 5.0;
    }

    void noiseHasItsMeanAndDeviation()
    {
        QFETCH(const QString, step);
        QFETCH(const double, mean);
        QFETCH(const double, deviation);
        const Image flat = generateImage(isSimulated() ? Shape{11, 7, 3} : Shape{203, 157, 3}, SampleType::UInt8,
                                         [](int, int, int) { return 100; });
        const Step noise = stepOf(step + " seed=7");
        const RunOutput run = runOnFrames({noise}, {flat, flat});
        const Image& noisy = run.results.at(1).image;
        QVERIFY(verify::compareImages(noisy, ops::operationOf(noise).referenceOfFrame(noise.settings, flat, 1).image,
                                      {1e-5, 1e-3})
                    .agrees);
        QCOMPARE_GT(relativeError(noisy, run.results[0].image), 0.05);

        double sum = 0;
        double squares = 0;
        for (const double value : noisy.samples<float>()) {
            sum += value - mean;
            squares += (value - mean) * (value - mean);
        }
        const auto count = static_cast<double>(flat.shape().samples());
        QCOMPARE_LT(std::abs(sum / count), 5 * deviation / std::sqrt(count));
        QCOMPARE_LT(std::abs(std::sqrt(squares / count) / deviation - 1), 5 / std::sqrt(count));
    }

    /// Two compilers gave this digest. Every other device must give it too.
    void noiseIsTheSameOnEveryDevice()
    {
        const Image zeros = generateImage({9, 7}, SampleType::UInt8, [](int, int, int) { return 0; });
        const Image noisy = runOnDevice(stepOf("noise"), zeros).image;
        QCOMPARE(digestOf({reinterpret_cast<const char*>(noisy.bytes().data()), noisy.bytes().size()}).c_str(),
                 "bd1742c21a21cf66");
    }

    void tilesUseFullImageCoordinates()
    {
        SKIP_IF_SIMULATED();
        const Pipeline steps{stepOf("noise"), formulaStep("v + x * y / width")};
        const Image image = randomImage({101, 83, 3}, SampleType::UInt16);
        const Image whole = runOnDevice(steps, image).image;
        const ScopedMemoryLimit limit(70'000);
        const RunOutput tiled = runOnFrames(steps, {image});
        QCOMPARE_GE(tiled.tiles, 4);
        QCOMPARE(relativeError(tiled.results.at(0).image, whole), 0);
    }
};

OCELLUS_SUITE(generated, GeneratedTest);

} // namespace
} // namespace ocellus::test

#include "generated_test.moc"
