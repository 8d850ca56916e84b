#include "engine/diagnostics/samples/scenes.h"
#include "engine/diagnostics/verify/verify.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

std::vector<verify::StepVerdict> verdictsOn(const Pipeline& pipeline, const std::vector<Image>& frames)
{
    return verify::verify(executor(), {std::make_shared<runtime::MemoryFrameSource>(frames),
                                       {0, static_cast<int>(frames.size())},
                                       pipeline,
                                       opencl::listDevices()})
        .value();
}

class VerifyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyOperationHasAReferenceThatAgrees()
    {
        const TempDir tempDir;
        const Image scene = samples::drawDeadLeaves({400, 300}, 1);
        const std::vector frames{samples::renderView(scene, {240, 180}, {200, 150}),
                                 samples::renderView(scene, {240, 180}, {204.5, 147, 2})};
        for (const OperationInfo* operation : ops::catalogue()) {
            Step step{operation};
            if (operation->name == "expression")
                step = stepOf("expression formula=v/3+frame");
            if (operation->name == "match") {
                step = stepOf("match steep-views=false");
                step.settings.set(*operation->imageSetting(),
                                  FileName{tempDir.write("part.png", scene.cropped({110, 80, 290, 220}))});
            }
            if (operation->name == "track")
                VERIFY_CONTAINS(verdictsOn({step}, frames).at(0).describe().c_str(),
                                "is unchecked: it runs on the host");
            else if (!operation->takesArguments)
                VERIFY_CONTAINS(verdictsOn({step}, frames).at(0).describe().c_str(), ", agrees: ");
        }
    }

    void cancellationAndTiesAreTolerated()
    {
        // Flat areas leave only rounding error under weights that sum to zero, and a symmetric edge is full of ties.
        const Image shapes = generateImage({120, 90}, SampleType::Float32, [](int x, int y, int) {
            return std::hypot(x - 40, y - 45) < 25 || (x > 80 && x < 110 && y > 10 && y < 80) ? 50000.3 : 49000.7;
        });
        for (const char* steps : {"convolve weights=[0.1,0.7,0.1;0.3,-2.4,0.3;0.1,0.7,0.1]", "gaussian | canny",
                                  "background", "gaussian | gradient"}) {
            for (const verify::StepVerdict& verdict : verdictsOn(pipelineOf(steps), {shapes}))
                VERIFY_CONTAINS(verdict.describe().c_str(), ", agrees: ");
        }
    }

    void otsuLevelEqualsReferenceInSparseHistogram()
    {
        // Here the variances of neighbouring thresholds differ by less than float precision.
        for (const int bright : {170, 185, 200, 215}) {
            const Image image = generateImage({1500, 1000}, SampleType::UInt8, [&](int x, int y, int) {
                return y == 0 && x < 256 ? x : (x < 1000 ? 50 : bright) + (x + y) % 9;
            });
            VERIFY_CONTAINS(verdictsOn({stepOf("threshold")}, {image}).at(0).describe().c_str(),
                            "every value is the same");
        }
    }

    void bothConvolutionsAgreeBesideAHotPixel()
    {
        const Image hot = generateImage({96, 96}, SampleType::Float32,
                                        [](int x, int y, int) { return x == 9 && y == 9 ? 4e9 : 1 + (x * y) % 3; });
        const auto verdictBy = [&](const QString& method) {
            return verdictsOn({stepOf("convolve preset=disc size=13 method=" + method)}, {hot}).at(0).outcome;
        };
        QCOMPARE(verdictBy("direct"), verify::StepVerdict::Outcome::Agrees);
        QCOMPARE(verdictBy("fourier"), verify::StepVerdict::Outcome::Agrees);
    }

    void volumesAreCheckedAlongEveryAxis()
    {
        for (const char* step : {"project method=std axis=x", "project method=min axis=y", "project method=sum"}) {
            const std::vector<verify::StepVerdict> verdicts =
                verdictsOn(pipelineOf(QString("gaussian-3d | %1 | invert").arg(step)),
                           randomStack({9, 7, 3}, SampleType::UInt16, 5));
            QCOMPARE(std::ranges::count(verdicts, verify::StepVerdict::Outcome::Agrees, &verify::StepVerdict::outcome),
                     3);
        }
    }
};

OCELLUS_SUITE(verify, VerifyTest);

} // namespace
} // namespace ocellus::test

#include "verify_test.moc"
