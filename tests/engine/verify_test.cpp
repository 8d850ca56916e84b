#include "engine/run/still_frames.h"
#include "engine/samples/scenes.h"
#include "engine/verify/verify.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

std::vector<StepVerdict> verdictsOn(const Pipeline& pipeline, const std::vector<Image>& frames)
{
    return verify(
               executor(),
               {std::make_shared<StillFrames>(frames), {0, static_cast<int>(frames.size())}, pipeline, listDevices()})
        .value();
}

class VerifyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyOperationHasAReferenceThatAgrees()
    {
        const Scratch scratch;
        const Image scene = drawLeaves({400, 300}, 1);
        const std::vector frames{viewFrom(scene, {240, 180}, {200, 150}), viewFrom(scene, {240, 180}, {204.5, 147, 2})};
        for (const OperationInfo* operation : catalogue()) {
            Step step{operation};
            if (operation->name == "expression")
                step = stepOf("expression formula=v/3+frame");
            if (operation->name == "match") {
                step = stepOf("match steep-views=false");
                step.settings.set(*operation->pictureSetting(),
                                  FileName{scratch.write("part.png", scene.cut({110, 80, 290, 220}))});
            }
            if (!operation->takesArguments)
                VERIFY_CONTAINS(verdictsOn({step}, frames).at(0).describe().c_str(), ", agrees: ");
        }
    }

    void volumesAreCheckedAlongEveryAxis()
    {
        for (const char* step : {"project method=std axis=x", "project method=min axis=y", "project method=sum"}) {
            const std::vector<StepVerdict> verdicts =
                verdictsOn(pipelineOf(QString("gaussian-3d | %1 | invert").arg(step)),
                           randomStack({9, 7, 3}, SampleType::UInt16, 5));
            QCOMPARE(std::ranges::count(verdicts, StepVerdict::Outcome::Agrees, &StepVerdict::outcome), 3);
        }
    }
};

OCELLUS_SUITE(verify, VerifyTest);

} // namespace
} // namespace ocellus::test

#include "verify_test.moc"
