#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/system.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace ocellus::test {
namespace {

class LabCommandsTest : public CommandLineFixture {
    Q_OBJECT

private Q_SLOTS:
    void everyExampleRunsAndAgreesWithAnotherDevice_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"sharpen", "circle-votes", "weights", "frosted-glass"})
            QTest::newRow(name) << name;
    }

    void everyExampleRunsAndAgreesWithAnotherDevice()
    {
        QFETCH(const QString, name);
        VERIFY_CONTAINS(cli(QString("example %1 here").arg(name)).report, "exit 0");
        const ProcessResult outcome = cli(QString("run a.png --pipeline here/%1.json --verify --out b.npy").arg(name));
        VERIFY_CONTAINS(outcome.report, "Step 1, kernel, agrees");
        QCOMPARE_GT(relativeError(tempDir().readImage("b.npy"), tempDir().readImage("a.png")), 0.01);
    }

    void kernelWithNoOtherDeviceIsUnchecked()
    {
        if (isUnderWine())
            QSKIP("The driver does not see POCL_DEVICES");
        cli("example sharpen");
        const ProcessResult outcome =
            cli("run a.png --step kernel file=sharpen/sharpen.cl --verify --device " + parallelDevice(),
                {"POCL_DEVICES=pthread"});
        VERIFY_CONTAINS(outcome.report, "exit 0");
        VERIFY_CONTAINS(outcome.report, "Step 1, kernel, is unchecked");
    }

    void buildLogAndPrintfGoToStandardError()
    {
        tempDir().write("k.cl", "kernel void k(global float* out) { int i = 1.5; if (get_global_id(0) + "
                                "get_global_id(1) == 0) printf(\"hello %d\\n\", i); }");
        const ProcessResult outcome = cli("run a.png --step kernel file=k.cl --out b.npy");
        VERIFY_CONTAINS(outcome.report, "exit 0");
        VERIFY_CONTAINS(outcome.report, "k.cl:1:44: implicit conversion");
        QVERIFY(outcome.report.contains("hello 1") || isUnderWine());
        QVERIFY(outcome.output.isEmpty());
    }

    void tuneReportsDuplicatesMismatchesAndFailures()
    {
        tempDir().write(
            "k.cl", "kernel void k(global const float* in, global float* out, int width, int height, float gain) {\n"
                    "  int x = get_global_id(0), y = get_global_id(1);\n"
                    "  if (x < width && y < height) out[y * width + x] = gain * (VALUE); }");
        const ProcessResult outcome = cli("tune k.cl a.png --device cpu --set gain=2 --local 8x8 --define "
                                          "VALUE=max(x,y),(max(x,y)),0,in[(long)width<<40],oops --json");
        const QJsonArray variants = QJsonDocument::fromJson(outcome.output)["variants"].toArray();
        QVERIFY2(variants.size() == 5, qPrintable(outcome.report));
        QCOMPARE(variants[0]["verdict"], "baseline");
        QVERIFY(variants[0]["share-of-bandwidth"].toDouble() > 0);
        QVERIFY(variants[0]["quartiles-ms"][0].toDouble() <= variants[0]["median-ms"].toDouble());
        QVERIFY(variants[1]["agrees"].toBool() && variants[1]["same-binary-as"] == variants[0]["name"]);
        VERIFY_CONTAINS(variants[2]["difference"].toString(), "all zeros");
        QVERIFY(variants[2]["same-binary-as"].isNull());
        VERIFY_CONTAINS(variants[3]["failure"].toString(), isUnderWine() ? "ended its process" : "crashed");
        VERIFY_CONTAINS(variants[4]["failure"].toString(), "line 3");
        VERIFY_CONTAINS(cli("tune k.cl a.png --define VALUE").report,
                        "exit 2: Error: A define sweep must be NAME=A,B,C");
    }

    void tuneComparesTwoFiles()
    {
        cli("example sharpen .");
        tempDir().write("other.cl", tempDir().read("sharpen.cl").replace("value", "brightness"));
        const QString table = cli("tune sharpen.cl a.png --against other.cl").output;
        VERIFY_CONTAINS(table, "the same binary as sharpen.cl");
    }
};

OCELLUS_SUITE(lab, LabCommandsTest);

} // namespace
} // namespace ocellus::test

#include "lab_test.moc"
