#include "engine/diagnostics/lab/variant_comparison.h"
#include "engine/diagnostics/verify/detection_tolerance.h"
#include "engine/diagnostics/verify/image_difference.h"
#include "engine/sandbox/binary.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

namespace ocellus::test {
namespace {

class VerdictsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void commonKernelBugsAreRecognised()
    {
        const Image correct = randomImage({31, 23, 3}, SampleType::Float32);
        const auto causeOf = [&](const std::function<double(int, int, int)>& wrong) {
            const verify::ImageDifference difference =
                verify::compareImages(generateImage(correct.shape(), SampleType::Float32, wrong), correct);
            return difference.agrees ? std::nullopt : std::optional(difference.cause);
        };
        QCOMPARE(causeOf([&](int x, int y, int c) { return correct.at(x, y, c) * (1 + 1e-6); }), std::nullopt);
        QCOMPARE(causeOf([](int, int, int) { return 0; }), verify::DifferenceCause::AllZeros);
        QCOMPARE(causeOf([&](int x, int y, int c) { return x == 9 && y == 9 ? NAN : correct.at(x, y, c); }),
                 verify::DifferenceCause::NotANumber);
        QCOMPARE(causeOf([&](int x, int y, int c) { return correct.at((y * 31 + x) / 23, (y * 31 + x) % 23, c); }),
                 verify::DifferenceCause::Transposed);
        QCOMPARE(causeOf([&](int x, int y, int c) { return correct.at(std::max(x - 1, 0), y, c); }),
                 verify::DifferenceCause::Shifted);
        QCOMPARE(causeOf([&](int x, int y, int c) { return y > 20 ? 0 : correct.at(x, y, c); }),
                 verify::DifferenceCause::OnlyAtBorder);
        QCOMPARE(causeOf([&](int x, int y, int c) { return 2 * correct.at(x, y, c); }),
                 verify::DifferenceCause::Unknown);
        QVERIFY(!verify::compareImages(correct.cropped({0, 0, 30, 23}), correct).agrees);
    }

    void largestErrorIsLocated()
    {
        const Image correct = generateImage({40, 30}, SampleType::UInt8, [](int x, int, int) { return 10 + x; });
        const Image wrong = generateImage({40, 30}, SampleType::UInt8,
                                          [](int x, int y, int) { return 10 + x + (x == 17 && y == 12 ? 3 : 0); });
        const verify::ImageDifference difference = verify::compareImages(wrong, correct);
        VERIFY_CONTAINS(difference.describe().c_str(), "largest error 3 at x 17, y 12; 1 of 1200 values");
        QVERIFY(!difference.agrees && difference.image.at(17, 12) == 3 && difference.image.at(16, 12) == 0);
    }

    void toleranceIsLocal()
    {
        const auto withFactor = [](double factor) {
            return generateImage({40, 30}, SampleType::Float32, [&](int x, int y, int) {
                return x < 25 ? 4e9 : 2 * (x == 33 && y == 20 ? factor : 1);
            });
        };
        QVERIFY(verify::compareImages(withFactor(1.00005), withFactor(1)).agrees);
        const verify::ImageDifference difference = verify::compareImages(withFactor(1.001), withFactor(1));
        QVERIFY(!difference.agrees && difference.x == 33 && difference.y == 20);
        QVERIFY(verify::compareImages(withFactor(NAN), withFactor(NAN)).agrees);
        QVERIFY(!verify::compareImages(withFactor(1), withFactor(NAN)).agrees);
        QVERIFY(!verify::compareImages(withFactor(NAN), withFactor(1)).agrees);
    }

    void integersMustBeExact()
    {
        const auto flat = [](int value) {
            return generateImage({9, 9}, SampleType::UInt16, [&](int, int, int) { return value; });
        };
        QVERIFY(!verify::compareImages(flat(60001), flat(60000)).agrees);
    }

    void outlierMustLieAtABoundary()
    {
        const auto stepWith = [](int brightX) {
            return generateImage({40, 30}, SampleType::Float32,
                                 [&](int x, int y, int) { return x >= 20 || (x == brightX && y == 9) ? 200 : 10; });
        };
        QVERIFY(verify::compareImages(stepWith(19), stepWith(-1), {.outliers = 1e-3}).agrees);
        QVERIFY(!verify::compareImages(stepWith(19), stepWith(-1)).agrees);
        QVERIFY(!verify::compareImages(stepWith(12), stepWith(-1), {.outliers = 1e-3}).agrees);
    }

    void blankMaskIsWrongEvenIfExpectedIsSparse()
    {
        const Image correct = generateImage({100, 100}, SampleType::UInt8,
                                            [](int x, int y, int) { return x == 50 && y == 50 ? 255 : 0; });
        QVERIFY(!verify::compareImages(rescaled(correct, 0, 0, SampleType::UInt8), correct, {.outliers = 0.01}).agrees);
    }

    void detectionsArePairedOnceEach()
    {
        const Circle strong{10, 10, 5, 0.9F};
        const Circle weak{50, 50, 5, 0.41F};
        const verify::DetectionTolerance tolerance(foundBy<Circle>("circles", {strong, weak}), {200, 200});
        const auto agree = [&](const std::vector<Circle>& got) {
            return tolerance.compare(foundBy("circles", got)).agrees();
        };
        QVERIFY(agree({weak, {10.2F, 10, 5, 0.88F}}));
        QVERIFY(!agree({weak, {10.5F, 10, 5, 0.9F}}) && !agree({weak, {10, 10, 5, 0.8F}}));
        QVERIFY(!agree({strong, strong, weak}) && !agree({strong}) && !agree({weak, {10, 10, 5, NAN}}));
        QVERIFY(verify::DetectionTolerance(foundBy<Line>("lines", {{40, 0.1F, 1}}), {200, 200})
                    .compare(foundBy<Line>("lines", {{-39.7F, 179.95F, 1}}))
                    .agrees());
    }

    void onlyTheReferencesOwnVariationIsTolerated()
    {
        const Circle strong{10, 10, 5, 0.9F};
        const Circle weak{50, 50, 5, 0.41F};
        const Circle faint{90, 90, 5, 0.4F};
        verify::DetectionTolerance tolerance(foundBy<Circle>("circles", {strong, weak}), {200, 200});
        tolerance.widen(foundBy<Circle>("circles", {{10, 10, 5, 0.85F}, faint}));
        const auto agree = [&](const std::vector<Circle>& got) {
            return tolerance.compare(foundBy("circles", got)).agrees();
        };
        QVERIFY(agree({strong}) && agree({strong, weak, faint}) && agree({{10, 10, 5, 0.84F}, weak}));
        // A score that varies under dither justifies neither a far lower score nor losing the circle.
        QVERIFY(!agree({{10, 10, 5, 0.55F}, weak}) && !agree({weak}));
        QVERIFY(!agree({strong, faint, faint}) && !agree({strong, {120, 90, 5, 0.4F}}));
    }

    void speedVerdictNeedsSignificantDifference()
    {
        const std::vector<double> baseline{10, 11, 10, 30, 10, 12, 10, 10, 11, 10, 10, 13};
        const auto verdictOn = [&](double even, double odd) {
            std::vector<double> times = baseline;
            for (std::size_t round = 0; round < times.size(); ++round)
                times[round] *= round % 2 ? odd : even;
            return lab::compareTimes(times, baseline);
        };
        QCOMPARE(verdictOn(0.9, 0.95), lab::SpeedVerdict::Faster);
        QCOMPARE(verdictOn(1.05, 2), lab::SpeedVerdict::Slower);
        QCOMPARE(verdictOn(0.99, 0.99), lab::SpeedVerdict::NoDifference);
        QCOMPARE(verdictOn(0.5, 1.1), lab::SpeedVerdict::NoDifference);
    }

    void assemblyIsComparedWithoutItsComments()
    {
        using namespace std::string_literals;
        QCOMPARE(sandbox::assemblyOf("add.f32 a, b;\n\0"s), "add.f32 a, b;\n"s);
        QCOMPARE(sandbox::assemblyOf("\177ELF\0\1"s), ""s);
        QCOMPARE(sandbox::digestOfCode("// built at 10\nadd a;"), sandbox::digestOfCode("// built at 11\nadd a;"));
        QVERIFY(sandbox::digestOfCode("add a;") != sandbox::digestOfCode("add b;"));
        QCOMPARE(sandbox::digestOfCode(""), ""s);
    }
};

OCELLUS_SUITE(verdicts, VerdictsTest);

} // namespace
} // namespace ocellus::test

#include "verdicts_test.moc"
