#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/support/table.h"
#include "tests/ui/fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QListWidget>

namespace ocellus::test {
namespace {

class ExportingTest : public WindowFixture {
    Q_OBJECT

    void openTwoImages() const
    {
        for (const char* name : {"a.png", "b.png"})
            user().drop(scratch().write(name, threeDroplets()));
        QTRY_VERIFY_WITH_TIMEOUT(workspace().sources().front().frames && user().waitForResult(), patience);
    }

private Q_SLOTS:
    void aNamePatternAsksBeforeItReplacesFiles()
    {
        openTwoImages();
        scratch().write("b-out.png", "older");
        user().press(Qt::Key_E, Qt::ControlModifier);
        user().choose("Frames", "All 2 sources");

        // Only with its ending does the name meet the older file, so Return must not yet export.
        User::enter(user().find<QLineEdit>("File"), scratch().folder() + "/{name}-out");
        QVERIFY(user().shows("1 of the 2 files exists already: b-out.png") && !engine().isExporting());

        // Nor does the answer cover a file that has come since the question.
        scratch().write("a-out.png", "older");
        user().click("Replace");
        QVERIFY(user().shows("2 of the 2 files exist already") && !engine().isExporting());

        user().click("Replace");
        QVERIFY(user().sees("Exported "));
        QVERIFY(scratch().readPicture("b-out.png").shape() == threeDroplets().shape());
    }

    void aQueuedExportReplacesNoFileThatWasNotAskedAbout()
    {
        openTwoImages();
        for (const Source& source : workspace().sources())
            engine().startExport({.sources = {source.entry},
                                  .outputs = {.results = scratch().path("out.json")},
                                  .replaceable = std::set<std::string>()});
        QVERIFY(user().sees("out.json exists already, so nothing was exported"));
        VERIFY_CONTAINS(scratch().read("out.json"), "a.png");
    }

    void everyWarningOfAnExportIsListedUntilTheNextExport()
    {
        openTwoImages();
        workspace().setPipeline({stepOf("convolve weights=-1,0,1")});
        user().exportAs("Filtered pixels", scratch().path("{name}-out.png"),
                        [&] { user().choose("Frames", "All 2 sources"); });
        QVERIFY(user().shows("Export warnings: 2"));
        VERIFY_CONTAINS(user().find<QListWidget>("Details").item(0)->text(), "a-out.png");
        VERIFY_CONTAINS(user().find<QListWidget>("Details").item(1)->text(), "b-out.png");
        user().exportAs("Filtered pixels", scratch().path("{name}-out.tif"));
        QVERIFY(!user().shows("Export warnings"));
    }

    void thePlayerGivesAFramesNumberInEitherExport()
    {
        findThreeDroplets();
        user().drop(writeVideo(3));
        QVERIFY(user().waitForResult());
        user().dragSlider("Frame", 1);
        user().letGo();
        QVERIFY(user().sees("2 / 2  ·  3 across sources"));
        user().exportAs("Findings", scratch().path("one.csv"), [&] { user().choose("Frames", "All 3 frames"); });
        user().exportAs("Findings", scratch().path("all.csv"), [&] { user().choose("Frames", "All 2 sources"); });
        QCOMPARE(Table(scratch().read("one.csv")).column("frame").back(), "2");
        QCOMPARE(Table(scratch().read("all.csv")).column("frame").back(), "3");
    }

    void aKernelThatWasNotAcceptedGoesIntoNoCommandOrJob()
    {
        scratch().write("k.cl", "kernel void k(global float* out) { *out = 7; }");
        user().drop(scratch().write("a.png", threeDroplets()));
        user().drop(scratch().write(
            "p.json", R"({"format": "ocellus-pipeline", "version": 1, "steps": [{"op": "kernel", "file": "k.cl"}]})"));
        QVERIFY(user().waitForResult());
        QGuiApplication::clipboard()->setText("older");
        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(user().sees("The command was not copied"));
        QCOMPARE(QGuiApplication::clipboard()->text(), "older");
        user().press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(!user().find<QAbstractButton>("Save the job…").isEnabled());
        user().click("Cancel");

        user().click("Let it run");
        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--step kernel");
        user().press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        User::answerWithFile(scratch().path("job.sh"), [&] { user().click("Save the job…"); });
        VERIFY_CONTAINS(scratch().read("job.sh"),
                        ("--allow-checksum=" + kernelChecksum(workspace().pipeline().front())).c_str());
    }
};

OCELLUS_SUITE(exporting, ExportingTest);

} // namespace
} // namespace ocellus::test

#include "exporting_test.moc"
