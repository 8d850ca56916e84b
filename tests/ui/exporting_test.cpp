#include "tests/support/csv_table.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>

namespace ocellus::test {
namespace {

class ExportingTest : public WindowFixture {
    Q_OBJECT

    void openTwoImages() const
    {
        for (const char* name : {"a.png", "b.png"})
            user().drop(tempDir().write(name, threeDroplets()));
        QTRY_VERIFY_WITH_TIMEOUT(workspace().sources().front().frames && user().waitForResult(), timeoutMs);
    }

    /// A text field takes Ctrl+E on X11, but not off screen.
    class FieldThatTakesShortcuts : public QLineEdit {
        bool event(QEvent* event) override
        {
            event->accept();
            return event->type() == QEvent::ShortcutOverride || QLineEdit::event(event);
        }
    };

private Q_SLOTS:
    void exportKeyWorksInATextField()
    {
        openTwoImages();
        FieldThatTakesShortcuts field;
        field.setParent(&user().window());
        field.show();
        field.setFocus();
        QTest::keyClick(&field, Qt::Key_E, Qt::ControlModifier);
        QVERIFY(user().window().findChild<QDialog*>());
    }

    void textThatIsStillBeingTypedIsExportedToo()
    {
        findThreeDroplets();
        user().press(Qt::Key_2, Qt::AltModifier);
        auto& field = user().find<QLineEdit>("Pixel size");
        field.setFocus();
        QTest::keyClicks(&field, "0.25");
        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--pixel-size 0.25um");
        QVERIFY(field.hasFocus());
    }

    void namePatternAsksBeforeItReplacesFiles()
    {
        openTwoImages();
        tempDir().write("b-out.png", "older");
        user().press(Qt::Key_E, Qt::ControlModifier);
        user().choose("Frames", "All 2 sources");

        // The name matches the existing file only once the extension is added, so Return must not export yet.
        SimulatedUser::enterText(user().find<QLineEdit>("File"), tempDir().folder() + "/{name}-out");
        QVERIFY(user().hasText("1 of the 2 files exists already: b-out.png") && !controllers().exports.isExporting());

        // The confirmation does not cover a file that was created after the question.
        tempDir().write("a-out.png", "older");
        user().click("Replace");
        QVERIFY(user().hasText("2 of the 2 files exist already") && !controllers().exports.isExporting());

        user().click("Replace");
        QVERIFY(user().waitForText("Exported "));
        QVERIFY(tempDir().readImage("b-out.png").shape() == threeDroplets().shape());
    }

    void queuedExportReplacesOnlyConfirmedFiles()
    {
        openTwoImages();
        for (const model::Source& source : workspace().sources())
            controllers().exports.startExport({.sources = {source.entry},
                                               .outputs = {.results = tempDir().path("out.json")},
                                               .replaceable = std::set<std::string>()});
        QVERIFY(user().waitForText("out.json exists already, so nothing was exported"));
        VERIFY_CONTAINS(tempDir().read("out.json"), "a.png");
    }

    void everyWarningOfAnExportIsListedUntilTheNextExport()
    {
        openTwoImages();
        workspace().setPipeline({stepOf("convolve weights=-1,0,1")});
        user().exportAs("Filtered pixels", tempDir().path("{name}-out.png"),
                        [&] { user().choose("Frames", "All 2 sources"); });
        QVERIFY(user().hasText("Export warnings: 2"));
        VERIFY_CONTAINS(user().find<QListWidget>("Details").item(0)->text(), "a-out.png");
        VERIFY_CONTAINS(user().find<QListWidget>("Details").item(1)->text(), "b-out.png");
        user().exportAs("Filtered pixels", tempDir().path("{name}-out.tif"));
        QVERIFY(!user().hasText("Export warnings"));
    }

    void playerShowsFrameNumberOfBothExportScopes()
    {
        findThreeDroplets();
        user().drop(writeVideo(3));
        QVERIFY(user().waitForResult());
        user().dragSlider("Frame", 1);
        user().releaseMouse();
        QVERIFY(user().waitForText("2 / 2  ·  3 across sources"));
        user().exportAs("Detections", tempDir().path("one.csv"), [&] { user().choose("Frames", "All 3 frames"); });
        user().exportAs("Detections", tempDir().path("all.csv"), [&] { user().choose("Frames", "All 2 sources"); });
        QCOMPARE(CsvTable(tempDir().read("one.csv")).column("frame").back(), "2");
        QCOMPARE(CsvTable(tempDir().read("all.csv")).column("frame").back(), "3");
    }

    void unacceptedKernelIsNotExportedAsCommandOrJob()
    {
        tempDir().write("k.cl", "kernel void k(global float* out) { *out = 7; }");
        user().drop(tempDir().write("a.png", threeDroplets()));
        user().drop(tempDir().write(
            "p.json", R"({"format": "ocellus-pipeline", "version": 1, "steps": [{"op": "kernel", "file": "k.cl"}]})"));
        QVERIFY(user().waitForResult());
        QGuiApplication::clipboard()->setText("older");
        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(user().waitForText("The command was not copied"));
        QCOMPARE(QGuiApplication::clipboard()->text(), "older");
        user().press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(!user().find<QAbstractButton>("Save the job…").isEnabled());
        user().click("Cancel");

        user().click("Allow kernel");
        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--step kernel");
        user().press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        SimulatedUser::answerFileDialog(tempDir().path("job.sh"), [&] { user().click("Save the job…"); });
        VERIFY_CONTAINS(tempDir().read("job.sh"),
                        ("--allow-checksum=" + sandbox::kernelChecksum(workspace().pipeline().front())).c_str());
    }
};

OCELLUS_SUITE(exporting, ExportingTest);

} // namespace
} // namespace ocellus::test

#include "exporting_test.moc"
