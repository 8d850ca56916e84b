#include "engine/document/pipeline_file.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ocellus::test {
namespace {

QString errorInStep(const QString& text)
{
    return errorOf([&] { stepOf(text); });
}

QString errorInFile(const std::string& text)
{
    return errorOf([&] { document::parsePipeline(ops::catalogue(), text, "p.json"); });
}

std::string withSteps(const std::string& steps)
{
    return R"({"format": "ocellus-pipeline", "version": 1, "steps": [)" + steps + "]}";
}

class PipelineTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void stepReferencesFollowTheirStep()
    {
        const auto referenceAfter = [](const std::vector<int>& order) {
            Pipeline edited{parseStep(ops::catalogue(), std::array<std::string, 2>{"combine", "with=2"})};
            renumberStepReferences(edited, order);
            return formatValue(edited[0].settings.given().at("with"));
        };
        QCOMPARE(referenceAfter({-1, 0, 1, 2, 3}), "3");
        QCOMPARE(referenceAfter({1, 0, 2, 3}), "1");
        QCOMPARE(referenceAfter({0, 2, 3}), "1");
        QCOMPARE(referenceAfter({2, 3}), "0");
    }

    void everyDefaultIsWithinItsOwnRange()
    {
        for (const OperationInfo* operation : ops::catalogue()) {
            for (const Setting& setting : operation->settings) {
                QCOMPARE(errorOf([&] { setting.check(setting.defaultValue); }), "no error");
                QVERIFY(!setting.label.empty() && !setting.help.empty());
            }
        }
    }

    void wrongStepsAreRefusedByName()
    {
        VERIFY_CONTAINS(errorInStep("cirlces"), "2: there is no operation \"cirlces\". Did you mean \"circles\"?");
        VERIFY_CONTAINS(errorInStep("gaussian sigm=2"), "Did you mean \"sigma\"?");
        VERIFY_CONTAINS(errorInStep("gaussian sigma=-1"), "sigma must be a number from 0.1 to 200 px");
        VERIFY_CONTAINS(errorInStep("gaussian sigma=nan"), "sigma must be");
        VERIFY_CONTAINS(errorInStep("gaussian sigma="), "sigma must be");
        VERIFY_CONTAINS(errorInStep("gaussian sigma=1 sigma=2"), "sigma is given twice");
        VERIFY_CONTAINS(errorInStep("gaussian border=miror"), "Did you mean \"mirror\"?");
        VERIFY_CONTAINS(errorInStep("gaussian photo.png"), "Inputs go before");
        VERIFY_CONTAINS(errorInStep("lines max=2.5"), "max must be a whole number");
        VERIFY_CONTAINS(errorInStep("features max=1,000"), "could mean two numbers");
        VERIFY_CONTAINS(errorInStep("circles min-radius=50 max-radius=10"), "min-radius (50) must not be above");
    }

    void kernelsAndFormulasRoundTrip()
    {
        const TempDir tempDir;
        Pipeline steps = pipelineOf(
            "kernel trusted=true gain=-0.5 at=[1;2] define.Mode=(A+1) local=8x4 | expression formula=v>1?-v:x");
        steps[0].settings.set(steps[0].operation->setting("file"), FileName{tempDir.write("k.cl", "")});
        steps[0].settings.set(steps[0].operation->setting("table"), FileName{tempDir.write("t.npy", "")});
        document::savePipeline(steps, tempDir.path("p.json"));
        VERIFY_CONTAINS(tempDir.read("p.json"), R"("table": "t.npy")");
        QVERIFY(document::loadPipeline(ops::catalogue(), tempDir.path("p.json")) == steps);
        VERIFY_CONTAINS(errorInStep("kernel define.1=2"), "is neither an argument name");
    }

    void settingsAreReadAsPeopleTypeThem()
    {
        QVERIFY(stepOf("gaussian sigma=1,5 border=Wrap") == stepOf("gaussian sigma=1.5 border=wrap"));
        QVERIFY(stepOf("canny low=auto") == stepOf("canny"));
        QVERIFY(stepOf("convolve normalise=yes") == stepOf("convolve normalise=true"));
    }

    void version1LoadsCompletely()
    {
        const QString path = OCELLUS_SOURCE_DIR "/tests/formats/pipeline-1.json";
        const Pipeline pipeline = document::loadPipeline(ops::catalogue(), path.toStdString());
        QCOMPARE(pipeline.size(), 10U);
        QVERIFY(pipeline[0] == stepOf("gaussian sigma=1.5 border=mirror"));
        // Settings that came later are written too, at their defaults.
        const QJsonArray stored = QJsonDocument::fromJson(readFile(path))["steps"].toArray();
        const QJsonArray written =
            QJsonDocument::fromJson(document::formatPipeline(pipeline, path.toStdString()).c_str())["steps"].toArray();
        for (qsizetype i = 0; i < stored.size(); ++i) {
            for (const QString& key : stored[i].toObject().keys())
                QCOMPARE(written[i][key], stored[i][key]);
        }
    }

    void pathsFollowTheFileWhenItsFolderMoves()
    {
        const TempDir tempDir;
        QVERIFY(QDir(tempDir.folder()).mkdir("old"));
        Step step = stepOf("convolve");
        const Setting weights = step.operation->setting("weights");
        step.settings.set(weights, FileName{tempDir.write("old/1 2.csv", "1 2")});
        document::savePipeline({step}, tempDir.path("old/p.json"));
        QVERIFY(QDir(tempDir.folder()).rename("old", "new"));
        const Pipeline moved = document::loadPipeline(ops::catalogue(), tempDir.path("new/p.json"));
        QCOMPARE(formatValue(moved.at(0).settings.valueOf(weights)), tempDir.path("new/1 2.csv"));
    }

    void wrongFilesAreRefusedByCause()
    {
        VERIFY_CONTAINS(errorInFile("{\n\"format\": oops}"), "2: line 2");
        VERIFY_CONTAINS(errorInFile("[]"), "needs \"format\"");
        VERIFY_CONTAINS(errorInFile(R"({"format": "ocellus-pipeline", "version": 2, "steps": []})"),
                        "version 2 of ocellus-pipeline");
        VERIFY_CONTAINS(errorInFile(withSteps(R"({"op": "lines"}, {"op": "gaussian", "sigma": true})")),
                        "step 2: sigma must be");
        VERIFY_CONTAINS(errorInFile(withSteps(R"({"op": "gaussian", "sigma": 1, "sigma": 2})")),
                        "\"sigma\" is given twice");
        VERIFY_CONTAINS(errorInFile(withSteps(R"({"op": "gaussian", "sigma": null})")), "sigma must be");
        VERIFY_CONTAINS(errorInFile(withSteps(R"({"op": "convolve", "weights": [["1", 2], [3]]})")), "row 2");
        VERIFY_CONTAINS(errorInFile(withSteps("3")), "step 1: it needs an \"op\"");
        VERIFY_CONTAINS(errorInFile(std::string(100000, '[')), "nested");
    }
};

OCELLUS_SUITE(pipeline, PipelineTest);

} // namespace
} // namespace ocellus::test

#include "pipeline_test.moc"
