#include "engine/data/opencv_view.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

// Regression tests of complete runs with default settings.

namespace ocellus::test {
namespace {

/// Three frames of a scene that drifts by `step` pixels per frame, with a high offset like a camera's.
std::vector<Image> driftingStack(unsigned seed, int step)
{
    const Image scene = rescaled(samples::drawDeadLeaves({260, 260}, seed), 1, 30000, SampleType::UInt16);
    std::vector<Image> frames;
    for (const int shift : {0, step, 2 * step})
        frames.push_back(scene.cropped({shift, shift, 220 + shift, 220 + shift}));
    return frames;
}

int rowsOf(const ProcessResult& outcome)
{
    return static_cast<int>(outcome.output.count('\n')) - 1;
}

class DefaultsTest : public CommandLineFixture {
    Q_OBJECT

private Q_SLOTS:
    void eachStackIsAlignedToItsOwnFirstFrame()
    {
        const std::array stacks{driftingStack(1, 6), driftingStack(2, 9)};
        tempDir().write("one.tif", stacks[0]);
        tempDir().write("two.tif", stacks[1]);
        const ProcessResult outcome = cli("run one.tif two.tif --step align --out aligned.tif --quiet");
        QCOMPARE(outcome.report, "exit 0: ");
        const Box covered{30, 30, 200, 200};
        for (const int frame : {2, 5})
            QCOMPARE_LT(relativeError(tempDir().readImage("aligned.tif", frame).cropped(covered),
                                      stacks.at(frame / 3).front().cropped(covered)),
                        5e-4);

        QCOMPARE(cli("run one.tif two.tif --frames 5:6 --step align --out last.tif --quiet").report, "exit 0: ");
        QCOMPARE(relativeError(tempDir().readImage("last.tif"), tempDir().readImage("aligned.tif", 5)), 0);
    }

    void alignTreatsUncoveredPixelsAsMissingAndWritesZero()
    {
        const std::vector<Image> stack = driftingStack(1, 12);
        tempDir().write("drift.tif", stack);
        QCOMPARE(cli("run drift.tif --step align --out aligned.npy --quiet").report, "exit 0: ");
        QCOMPARE(tempDir().readImage("aligned.npy", 2).at(5, 100), 0);

        for (const QString method : {"mean", "min", "max"}) {
            QCOMPARE(
                cli("run drift.tif --step align --step project method=" + method + " --out flat.npy --quiet").report,
                "exit 0: ");
            VERIFY_NEAR(tempDir().readImage("flat.npy").at(5, 100), stack[0].at(5, 100), 0.5);
        }
        QCOMPARE(cli("run drift.tif --step align --step canny --out edges.npy --quiet").report, "exit 0: ");
        QCOMPARE(cv::countNonZero(asMat(tempDir().readImage("edges.npy", 2)).colRange(0, 25)), 0);
    }

    void regionDoesNotLimitTheRadius()
    {
        tempDir().write("wide.png",
                        samples::drawDroplets({300, 200}, std::vector<Circle>{{100, 100, 40}, {220, 100, 15}}, 1));
        const ProcessResult whole = cli("run wide.png --step circles --quiet");
        QCOMPARE(rowsOf(whole), 2);
        QCOMPARE(cli("run wide.png --region 90,95,140,10 --step circles --quiet").output, whole.output);
        QCOMPARE(rowsOf(cli("run wide.png --region 90,95,20,10 --step circles max-radius=45 --quiet")), 1);

        QCOMPARE(cli("run wide.png --region 90,95,140,10 --step circles --out box.npy --quiet").report, "exit 0: ");
        QCOMPARE(
            relativeError(tempDir().readImage("box.npy"), tempDir().readImage("wide.png").cropped({90, 95, 230, 105})),
            0);
    }

    void detectionCountIsUnlimitedByDefault()
    {
        constexpr int strokes = 230;
        cv::Mat1b grating(10 * strokes + 20, 400, 200);
        for (int i = 1; i <= strokes; ++i)
            cv::line(grating, {0, 10 * i}, {399, 10 * i}, 30);
        tempDir().write("grating.png", fromMat(grating));
        QCOMPARE(rowsOf(cli("run grating.png --step lines --quiet")), strokes);
        QCOMPARE(rowsOf(cli("run grating.png --step lines max=7 --quiet")), 7);

        cv::Mat1b dashes(10 * strokes + 20, 1000, 200);
        for (int i = 0; i < 10 * strokes; ++i)
            cv::line(dashes, {20 + i % 10 * 96, 10 + i / 10 * 10}, {80 + i % 10 * 96, 10 + i / 10 * 10}, 30);
        tempDir().write("dashes.png", fromMat(dashes));
        QCOMPARE(rowsOf(cli("run dashes.png --step segments --quiet")), 10 * strokes);
    }
};

OCELLUS_SUITE(defaults, DefaultsTest);

} // namespace
} // namespace ocellus::test

#include "defaults_test.moc"
