#include "engine/bench/answer.h"
#include "engine/bench/measure.h"
#include "engine/bench/tuner.h"
#include "engine/samples/scenes.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"

#include <QScopeGuard>

#include <filesystem>

namespace ocellus::test {
namespace {

/// An awkward picture for the case's step, small enough for the simulator.
Image smallPictureFor(const BenchCase& judge)
{
    if (judge.name == "match")
        return judge.picture().cut(Box::of({64, isSimulated() ? 22 : 1222}));
    const bool isStrips = judge.name == "convolve-5" || judge.name == "convolve-7";
    if (judge.isLocal)
        return randomPicture(isSimulated() ? Shape{20, isStrips ? 15 : 5} : Shape{isStrips ? 532 : 531, 75},
                             SampleType::Float32);
    return drawDroplets({75, 41}, std::vector<Circle>{{41, 20, 13}}, 1);
}

DeviceInfo deviceWith(const ShapeTable& table)
{
    DeviceInfo device = executor().device();
    device.trialShapes = toJson(table);
    return device;
}

class TuningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyCandidateEqualsTheReference()
    {
        // The default table has no candidates of its own.
        const std::string table = Tuning(executor().device()).tableName();
        if (table == "default" && isSimulated())
            QSKIP("They are tried with NVIDIA's table");
        for (const auto& [section, judge, candidates] :
             shapeSearchesFor(table == "cpu" ? DeviceType::Cpu : DeviceType::Gpu)) {
            const Answer answer(judge, smallPictureFor(judge));
            for (const Shapes& shapes : candidates) {
                Executor trying(deviceWith({{section, shapes}}));
                const std::string fault =
                    answer.faultIn(runOnFrames({judge.step}, {answer.question()}, {}, trying).results.at(0));
                QVERIFY2(fault.empty(), fmt::format("{} {}: {}", section, describe(shapes), fault).c_str());
            }
        }
    }

    void aWrongShapeIsRejectedAndTheRestAreKept()
    {
        SKIP_IF_SIMULATED();
        const Scratch cache;
        const auto restore = qScopeGuard([before = qgetenv("XDG_CACHE_HOME")] { qputenv("XDG_CACHE_HOME", before); });
        qputenv("XDG_CACHE_HOME", cache.folder().toUtf8());
        const DeviceInfo& device = executor().device();
        const std::string section = "filter/dense.cl#tiny";
        ShapeSearch search{section, benchCases(std::vector<std::string>{"convolve-3"}).at(0), {{{"ROWS", 7}}}};
        search.judge.picture = [] { return randomPicture({99, 99}, SampleType::Float32); };

        std::vector<Trial> trials;
        const auto note = [&](const Trial& trial) { trials.push_back(trial); };
        QVERIFY(tune(device, std::span(&search, 1), note, {}).value().empty());
        QVERIFY(trials.at(0).leads && !trials.at(1).leads);
        VERIFY_CONTAINS(QString::fromStdString(trials.at(1).rejection), "values are off by more than");

        const QString file =
            QString::fromStdString(std::filesystem::relative(tunedShapesFile(device), cache.folder().toStdString()));
        const int shipped = Tuning(device).shapesFor(section).at("ROWS");
        cache.write(file, QByteArray::fromStdString(toJson({{section, {{"ROWS", 1}}}})));
        QCOMPARE(Tuning(device).shapesFor(section).at("ROWS"),
                 qEnvironmentVariableIsSet("OCELLUS_SHAPES") ? shipped : 1);
        cache.write(file, QByteArray::fromStdString(toJson({{section, {{"ROWS", 1}, {"RUN", 0}}}})));
        QCOMPARE(Tuning(device).shapesFor(section).at("ROWS"), shipped);
    }

    void theProbesOfLimitsDoAllTheirWork()
    {
        for (const BenchCase& probe : benchCases(std::vector<std::string>{"limit"})) {
            const Answer answer(probe, randomPicture({16, isSimulated() ? 1 : 301}, SampleType::Float32));
            QCOMPARE(answer.faultIn(runOnDevice(probe.step, answer.question())), "");
        }
    }
};

OCELLUS_SUITE(tuning, TuningTest);

} // namespace
} // namespace ocellus::test

#include "tuning_test.moc"
