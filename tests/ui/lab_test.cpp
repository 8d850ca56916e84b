#include "engine/ops/user/kernel.h"
#include "engine/platform/files.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/ui/fixture.h"
#include "ui/panels/lab/comparison_chart.h"
#include "ui/panels/lab/kernel_editor.h"
#include "ui/panels/timeline/timeline_view.h"
#include "ui/widgets/theme.h"

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>

namespace ocellus::test {
namespace {

constexpr const char* source =
    "kernel void k(global float* out, int width, float level, int stray) { // stray = 0 (0 to 8)\n"
    "    const int i = get_global_id(1) * width + get_global_id(0) + stray;\n"
    "    out[i] = level;\n"
    "}\n";

class LabTest : public WindowFixture {
    Q_OBJECT

    panels::KernelEditor& editor() const { return user().find<panels::KernelEditor>("Kernel source"); }

    float shownValue() const
    {
        return controllers().previews.preview() && controllers().previews.isUpToDate() ? preview().result.image.at(0, 0)
                                                                                       : -1;
    }

    void openKernel(const QString& name = "k.cl") const
    {
        user().drop(tempDir().write("drops.png", threeDroplets()));
        user().drop(tempDir().write(name, source));
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 1, timeoutMs);
    }

    /// QScintilla 2.14's own annotation() returns a buffer that it never fills.
    QByteArray annotationAt(int line) const
    {
        const auto index = static_cast<unsigned long>(line - 1);
        QByteArray text(editor().SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, index), '\0');
        editor().SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, index, static_cast<void*>(text.data()));
        return text;
    }

    void replaceLine(int line, const QString& text) const
    {
        editor().setCursorPosition(line - 1, 0);
        QTest::keyClick(&editor(), Qt::Key_End, Qt::ShiftModifier);
        QTest::keyClicks(&editor(), text);
    }

    /// Saves as most editors do: writes a temporary file, and renames it.
    void saveFromOtherEditor(const QByteArray& text) const
    {
        platform::StagedFile file(tempDir().path("k.cl"));
        file.append(text.toStdString());
        file.commit();
    }

private Q_SLOTS:
    void typingRebuildsAndErrorsAreMarkedAtTheirLine()
    {
        openKernel();
        replaceLine(3, "    out[i] = oops;");
        QTRY_VERIFY_WITH_TIMEOUT(annotationAt(3).contains("undeclared identifier"), timeoutMs);
        QVERIFY(user().waitForText("line 3, column 14") && editor().markersAtLine(2) != 0 &&
                editor().markersAtLine(1) == 0);
        QCOMPARE(shownValue(), 1);

        replaceLine(3, "    out[i] = 40 + level;");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 41, timeoutMs);
        QVERIFY(annotationAt(3).isEmpty() && tempDir().read("k.cl") == source);
        user().exportAs("Filtered", tempDir().path("typed.npy"));
        QCOMPARE(tempDir().readImage("typed.npy").at(0, 0), 41);
        QTest::keyClick(&editor(), Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(tempDir().read("k.cl"), "40 + level");
    }

    void unsavedMarkIsVisibleWithLongName()
    {
        openKernel(QString(150, 'k') + ".cl");
        auto& box = user().find<QComboBox>("Current kernel");
        const QImage saved = box.grab().toImage();
        replaceLine(3, "    out[i] = 2;");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 2, timeoutMs);
        QVERIFY(box.grab().toImage() != saved);
    }

    void timeLimitHasSpaceBeforeUnit()
    {
        openKernel();
        QCOMPARE(user().find<QAbstractSpinBox>("Time limit").text(), "10 s");
    }

    void scalarsBecomeSlidersAndOutOfBoundsWriteIsCaught()
    {
        openKernel();
        user().type("level", "7");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 7, timeoutMs);
        user().dragSlider("stray", 1);
        user().releaseMouse();
        QVERIFY(user().waitForText("k.cl\": wrote 8 values past the end"));
        user().press(Qt::Key_Z, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(!user().hasText("past the end"), timeoutMs);
    }

    void dragEndsWhenSliderIsRemoved()
    {
        openKernel();
        const QPointer<QWidget> slider = &user().find<QSlider>("level");
        user().dragSlider("level", 0.3);
        saveFromOtherEditor("kernel void k(global float* out) {}");
        QTRY_VERIFY_WITH_TIMEOUT(slider.isNull(), timeoutMs);
        user().addStep("Invert");
        const document::Document before = workspace().document();
        user().addStep("Median");
        user().press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(workspace().document() == before);
    }

    void buildAfterUndoKeepsRedoHistory()
    {
        openKernel();
        user().addStep("Invert");
        const document::Document latest = workspace().document();
        while (!workspace().pipeline().empty())
            user().press(Qt::Key_Z, Qt::ControlModifier);
        user().press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QTRY_VERIFY_WITH_TIMEOUT(controllers().kernels.buildOf(workspace().pipeline().at(0)), timeoutMs);
        while (workspace().history().canRedo())
            user().press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(workspace().document() == latest);
    }

    void themeCanChangeAfterAKernelHasLostItsSliders()
    {
        openKernel();
        const QPointer<QWidget> slider = &user().find<QSlider>("level");
        saveFromOtherEditor("kernel void k(global float* out) {}");
        QTRY_VERIFY_WITH_TIMEOUT(slider.isNull(), 60'000);
        for (const widgets::Theme theme : {widgets::Theme::Light, widgets::Theme::Dark})
            widgets::applyTheme(theme);
        QVERIFY(user().waitForResult());
    }

    void reloadsExternalChangesButKeepsUnsavedEdits()
    {
        openKernel();
        saveFromOtherEditor(QByteArray(source).replace("= level", "= 5"));
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 5, timeoutMs);
        VERIFY_CONTAINS(editor().text(), "= 5");

        replaceLine(3, "    out[i] = 6;");
        saveFromOtherEditor(QByteArray(source).replace("= level", "= 77"));
        QVERIFY(user().waitForText("This file has changed on disk"));
        VERIFY_CONTAINS(editor().text(), "= 6");
        user().click("Reload from disk");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 77, timeoutMs);
    }

    void unsavedEditsSurviveCrashAndPromptOnClose()
    {
        openKernel();
        replaceLine(3, "    out[i] = 6;");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 6, timeoutMs);
        restart();
        user().drop(tempDir().path("k.cl"));
        VERIFY_CONTAINS(editor().text(), "= 6");
        SimulatedUser::answerMessageBox("Cancel", [&] { user().window().close(); });
        QVERIFY(user().window().isVisible() && tempDir().read("k.cl") == source);
    }

    void failedAutosaveIsReported()
    {
        openKernel();
        qputenv("XDG_DATA_HOME", tempDir().write("no folder", QByteArray()).c_str());
        const QSignalSpy problems(&workspace(), &model::Workspace::errorOccurred);
        replaceLine(3, "    out[i] = 6;");
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::any_of(problems,
                                                     [](const QVariantList& problem) {
                                                         return problem.front().toString().contains(
                                                             QRegularExpression("not survive a crash.*drafts"));
                                                     }),
                                 timeoutMs);
    }

    void someoneElsesKernelRunsOnlyOnceAllowed()
    {
        tempDir().write("k.cl", source);
        const QByteArray steps =
            R"({"format": "ocellus-pipeline", "version": 1, "steps": [{"op": "kernel", "file": "k.cl", "level": 9}]})";
        const auto open = [&](const QByteArray& pipeline) {
            restart();
            user().drop(tempDir().write("drops.png", threeDroplets()));
            user().drop(tempDir().write("theirs.json", pipeline));
            return user().waitForResult() && user().hasText("k.cl came with this pipeline");
        };
        QVERIFY(open(steps) && preview().result.image.type() == SampleType::UInt8);
        controllers().exports.startExport(
            {{workspace().currentSource()->entry}, {}, {.pixels = tempDir().path("o.npy")}});
        QVERIFY(user().waitForText("not yet allowed it to run"));
        user().click("Allow kernel");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 9, timeoutMs);

        QVERIFY(!open(steps));
        QVERIFY(open(QByteArray(steps).replace("9}", "9, \"trusted\": true}")));
        QVERIFY(open(QByteArray(steps).replace("9}", "9, \"define.A\": 1}")));
        tempDir().write("k.cl", source + QByteArray("\n"));
        QVERIFY(open(steps));
    }

    void comparesAndVerifies()
    {
        openKernel();
        replaceLine(3, "    out[i] = 2 * level;");
        user().click("Compare");
        SimulatedUser::enterText(user().find<QLineEdit>("Group sizes"), "8x8,16x1");
        QVERIFY(user().waitForText("2 of 4 outputs differ"));
        const lab::VariantComparison& comparison =
            user().find<panels::ComparisonChart>("Times of the variants").comparison();
        QCOMPARE(comparison.results.at(0).label, "As saved local=8x8");
        QVERIFY(comparison.results.at(1).outputMismatch.empty() && !comparison.results.at(2).outputMismatch.empty());
        user().window().findChild<QDialog*>()->reject();

        user().addStep("Gaussian blur");
        user().click("Verify");
        QVERIFY(user().waitForText("Steps that agree: 2. That differ: 0"));
        VERIFY_CONTAINS(user().find<QListWidget>("Verification results").item(1)->text(), "Step 2, gaussian, agrees");
    }

    void comparisonOutlivesItsStepAndItsSource()
    {
        openKernel();
        user().click("Compare");
        workspace().load(model::blankDocument());
        workspace().addKernel(ops::kernelStepFor(tempDir().path("k.cl")));
        workspace().removeStep(0);
        SimulatedUser::enterText(user().find<QLineEdit>("Group sizes"), "8x8,16x1");
        QVERIFY(user().waitForText("Medians of"));
        QCOMPARE(user().find<panels::ComparisonChart>("Times of the variants").comparison().results.size(), 2U);
    }

    void formulaIsAppliedAndErrorShown()
    {
        user().drop(tempDir().write("drops.png", threeDroplets()));
        user().addStep("Formula");
        SimulatedUser::enterText(user().find<QLineEdit>("Formula"), "3 + x / 2");
        QTRY_COMPARE_WITH_TIMEOUT(shownValue(), 3, timeoutMs);
        SimulatedUser::enterText(user().find<QLineEdit>("Formula"), "3 + * 2");
        QVERIFY(user().hasText("column 5") && shownValue() == 3);
    }

    void multiDeviceRunShowsLanesPerDevice()
    {
        user().drop(writeVideo(12));
        user().addStep("Circles");
        QVERIFY(user().waitForResult());
        user().choose("Device", "All devices");
        QTRY_VERIFY_WITH_TIMEOUT(controllers().devices.devicesInUse().size() > 1, timeoutMs);
        user().exportAs("Detections", tempDir().path("all.csv"));
        QCOMPARE(tempDir().read("all.csv").count(",circle,"), 12);
        user().click("Unfold");
        const panels::TimelineLayout timelineLayout = user().find<panels::TimelineView>("Timeline").timelineLayout();
        QCOMPARE(std::ranges::count(timelineLayout.groups(), panels::TimelineLayout::TrackGroup::Kind::Heading,
                                    &panels::TimelineLayout::TrackGroup::kind),
                 std::ssize(controllers().devices.all()));
    }

    void exportWaitsForTheDevice()
    {
        model::Workspace blank;
        controllers::Controllers starting(blank, "auto");
        const QSignalSpy ends(&starting.exports, &controllers::ExportController::exportFinished);
        starting.exports.startExport(
            {{{1, {tempDir().write("drops.png", threeDroplets())}}}, {}, {.pixels = tempDir().path("o.npy")}});
        QTRY_COMPARE_WITH_TIMEOUT(ends.size(), 1, timeoutMs);
        QVERIFY(ends.front().front().toBool());
    }

    void lostDeviceIsRestarted()
    {
        if (!qEnvironmentVariableIsSet("FAULT_TRIGGER"))
            QSKIP("CTest sets up the faulty layer");
        findThreeDroplets();
        const document::Document before = workspace().document();
        platform::StagedFile(qgetenv("FAULT_TRIGGER").toStdString()).commit();
        user().type("Min score", "0.5");
        QVERIFY(user().waitForText("The device was restarted") && user().waitForResult());
        QCOMPARE(shapesIn<Circle>(preview().result.detections).size(), 3U);
        user().press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(workspace().document() == before);
    }
};

OCELLUS_SUITE(lab, LabTest);

} // namespace
} // namespace ocellus::test

#include "lab_test.moc"
