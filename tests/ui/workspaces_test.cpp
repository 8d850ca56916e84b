#include "engine/platform/user_folders.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/panels/viewer/image_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QDockWidget>
#include <QListView>
#include <QProcess>

namespace ocellus::test {
namespace {

class WorkspacesTest : public WindowFixture {
    Q_OBJECT

    int runInShell(const QString& line) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ":" + environment.value("PATH"));
        QProcess shell;
        shell.setProcessEnvironment(environment);
        shell.setWorkingDirectory(tempDir().folder());
        shell.start("sh", {"-c", line});
        return shell.waitForFinished(-1) ? shell.exitCode() : -1;
    }

    void saveAs(const QString& name) const
    {
        SimulatedUser::answerFileDialog(tempDir().path(name), [&] { user().press(Qt::Key_S, Qt::ControlModifier); });
    }

    QString detailOf(int row) const
    {
        return user().find<QListView>("Sources").model()->index(row, 0).data(Qt::AccessibleDescriptionRole).toString();
    }

private Q_SLOTS:
    void copiedPythonGivesTheWindowsResults()
    {
        const QString name = R"(it's "a" \n µ.mp4)";
        QVERIFY(QFile::rename(QString::fromStdString(writeVideo(3)), QDir(tempDir().folder()).filePath(name)));
        user().drop(tempDir().path(name));
        user().drop(tempDir().write("p.json", R"({"format": "ocellus-pipeline", "version": 1, "steps": [
            {"op": "invert", "enabled": false}, {"op": "convolve", "weights": [[1, 2], [2, 1]], "normalise": true},
            {"op": "gaussian"}, {"op": "combine", "with": 2, "by": "add"}, {"op": "circles", "min-radius": 8}]})"));
        QVERIFY(user().waitForResult());
        user().exportAs("Detections", tempDir().path("window.csv"));
        QCOMPARE(tempDir().read("window.csv").count(",circle,"), 3);

        user().press(Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier);
        const QString script = QGuiApplication::clipboard()->text();
        tempDir().write("script.py", script.chopped(2).toUtf8() + "save={'results': 'python.csv'})");
        QCOMPARE(runInShell(R"("$PYTHON" -B script.py)"), 0);
        QCOMPARE(tempDir().read("python.csv"), tempDir().read("window.csv"));

        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "--step combine with=1");
    }

    void windowCopiedCommandAndWorkspaceAgree()
    {
        const QDir folder(tempDir().folder());
        QVERIFY(QFile::rename(QString::fromStdString(writeVideo(5)), folder.filePath("it's $a; clip.mp4")));
        user().drop(tempDir().path("it's $a; clip.mp4"));
        for (const char* label : {"Circles", "Invert", "Gaussian blur"})
            user().addStep(label);
        user().click("Use Invert");
        user().type("Sigma", "1.25");
        user().dragSlider("Min radius", 0.1);
        user().releaseMouse();
        user().exportAs("Detections", tempDir().path("window.csv"));
        QCOMPARE(tempDir().read("window.csv").count(",circle,"), 5);

        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(runInShell(QGuiApplication::clipboard()->text()), 0);
        QCOMPARE(tempDir().read("it's $a; clip-detections.csv"), tempDir().read("window.csv"));

        user().press(Qt::Key_C);
        user().press(Qt::Key_C);
        user().exportAs("Annotated image", tempDir().path("window.png"), [&] { user().choose("Frames", "Frame 0"); });
        saveAs("work");
        QCOMPARE(
            runInShell(
                R"(ocellus-cli run --workspace "$PWD/work.ocellus" --results cli.csv --annotated 'cli{index}.png')"),
            0);
        QCOMPARE(tempDir().read("cli.csv"), tempDir().read("window.csv"));
        QCOMPARE(tempDir().read("cli0.png"), tempDir().read("window.png"));
    }

    void workspaceReopensAsItWasLeft()
    {
        findThreeDroplets();
        user().drop(writeVideo(6));
        user().addStep("Gaussian blur");
        QVERIFY(user().waitForResult());
        for (const Qt::Key key : {Qt::Key_Period, Qt::Key_Period, Qt::Key_B, Qt::Key_A})
            user().press(key);
        user().scroll(user().find<panels::ImageView>("Image"), {100, 100}, 3);
        QVERIFY(user().waitForResult() && user().window().isWindowModified());
        saveAs("work.ocellus");
        QVERIFY(!user().window().isWindowModified());
        const Detections detections = preview().result.detections;
        const QImage seen = user().find<panels::ImageView>("Image").grab().toImage();

        restart();
        user().press(Qt::Key_F, Qt::AltModifier);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_R);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_1);
        QVERIFY(user().waitForResult() && user().window().windowTitle().startsWith("work.ocellus"));
        QVERIFY(preview().frame() == 2 && preview().result.detections == detections);
        QCOMPARE(user().find<panels::ImageView>("Image").grab().toImage(), seen);
    }

    void locatingOneMissingSourceRelinksOthers()
    {
        QDir folder(tempDir().folder());
        folder.mkdir("old");
        for (const char* name : {"old/a.png", "old/b.png"})
            user().drop(tempDir().write(name, threeDroplets()));
        saveAs("work.ocellus");
        folder.rename("old", "new");
        restart();
        user().drop(tempDir().path("work.ocellus"));
        QTRY_VERIFY(workspace().sources().size() == 2 && detailOf(0) == "Missing" && detailOf(1) == "Missing");
        SimulatedUser::answerFileDialog(tempDir().path("new/b.png"), [&] { user().click("Locate…"); });
        QVERIFY(user().waitForResult());
        QCOMPARE(workspace().sources().front().input().path, tempDir().path("new/a.png"));
    }

    void unsavedWorkPromptsToSave()
    {
        findThreeDroplets();
        const auto newWorkspace = [&] { user().press(Qt::Key_N, Qt::ControlModifier); };
        SimulatedUser::answerMessageBox("Cancel", [&] { user().press(Qt::Key_Q, Qt::ControlModifier); });
        QVERIFY(user().window().isVisible());
        saveAs("work.ocellus");
        user().addStep("Median");
        SimulatedUser::answerMessageBox("Save", newWorkspace);
        VERIFY_CONTAINS(tempDir().read("work.ocellus"), "median");
        user().addStep("Invert");
        SimulatedUser::answerMessageBox("Don't save", newWorkspace);
        QVERIFY(workspace().document() == model::blankDocument());

        user().drop(tempDir().write("broken.ocellus", "{"));
        QVERIFY(user().waitForText("broken.ocellus\": line 1"));
    }

    void workIsRecoveredAfterCrashButNotFromLiveWindow()
    {
        findThreeDroplets();
        const QDir recoveryFolder(QString::fromStdString(platform::dataFolder("recovery")));
        const auto recoveryFile = [&] { return QDir(recoveryFolder.path()).entryInfoList({"*.ocellus"}).value(0); };
        QTRY_VERIFY_WITH_TIMEOUT(recoveryFile().exists() && readFile(recoveryFile().filePath()).contains("circles\","),
                                 timeoutMs);
        model::Workspace other;
        QVERIFY(!model::WorkspaceStore(other).findRecoveryFile());

        // Simulate a crash: the same files, with no process holding their lock.
        const QString name = recoveryFolder.filePath(recoveryFile().completeBaseName());
        for (const char* extension : {".origin", ".ocellus"})
            QVERIFY(QFile::copy(name + extension, recoveryFolder.filePath("lost") + extension));
        restart();
        user().window().resume();
        user().click("Recover");
        QVERIFY(user().waitForText("3 circles") && user().window().isWindowModified());
        restart();
        QVERIFY(!recoveryFile().exists());
    }

    void allSourcesAreRunAndEachGetsItsCountOrError()
    {
        user().drop(writeVideo(7));
        user().drop(tempDir().write("notes.png", "not an image"));
        findThreeDroplets();
        user().click("Run all");
        user().click("Stop");
        QVERIFY(!user().hasText("Running all"));
        user().press(Qt::Key_F5);
        QTRY_VERIFY_WITH_TIMEOUT(!controllers().batchCounter.isRunning(), timeoutMs);
        QCOMPARE(detailOf(0), "7 circles · 7 frames");
        VERIFY_CONTAINS(detailOf(1), "it is not a PNG");
        QCOMPARE(detailOf(2), "3 circles");
        const QAbstractItemModel& list = *user().find<QListView>("Sources").model();
        QTRY_COMPARE(list.index(2, 0).data(Qt::DecorationRole).value<QImage>().size(), QSize(96, 64));

        user().addStep("Invert");
        QCOMPARE(detailOf(0), "7 frames");
    }

    void exportChoicesAndTheLayoutAreRemembered()
    {
        user().drop(tempDir().write("a.png", threeDroplets()));
        QVERIFY(user().waitForResult());
        user().exportAs("Filtered pixels", tempDir().path("out.npy"), [&] { user().choose("Format", "NumPy"); });
        user().press(Qt::Key_F9);
        user().press(Qt::Key_Q, Qt::ControlModifier);

        restart();
        user().window().resume();
        QVERIFY(user().window().findChild<QDockWidget*>("timeline")->isHidden());
        user().drop(tempDir().path("a.png"));
        QVERIFY(user().waitForResult());
        user().press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(user().find<QComboBox>("What").currentText(), "Filtered pixels");
        QCOMPARE(user().find<QComboBox>("Format").currentText(), "NumPy");
    }
};

OCELLUS_SUITE(workspaces, WorkspacesTest);

} // namespace
} // namespace ocellus::test

#include "workspaces_test.moc"
