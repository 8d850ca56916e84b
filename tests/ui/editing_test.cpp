#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/panels/pipeline/step_card.h"

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>

#include <set>

namespace ocellus::test {
namespace {

class EditingTest : public WindowFixture {
    Q_OBJECT

    QString steps() const
    {
        QStringList names;
        for (const Step& step : workspace().pipeline())
            names << QString::fromUtf8(step.operation->name);
        return names.join(' ');
    }

    /// A point on a step card's title.
    static QPoint dragHandle() { return {70, 18}; }

private Q_SLOTS:
    void scrollingOverSettingsDoesNotChangeThem()
    {
        findThreeDroplets();
        user().scroll(user().find<QComboBox>("Brightness"), {5, 5}, -1);
        user().scroll(user().find<QDoubleSpinBox>("Min score"), {5, 5}, -1);
        QVERIFY(workspace().pipeline().at(0).settings.given().empty());
    }

    void stepsAreFoundByAnyOfTheirWords()
    {
        user().press(Qt::Key_K, Qt::ControlModifier);
        auto& search = user().find<QLineEdit>("Search the steps");
        QTest::keyClicks(&search, "zebra");
        QTest::keyClick(&search, Qt::Key_Return);
        QVERIFY(user().hasText("No matching steps"));
        SimulatedUser::enterText(search, "OTSU");
        user().addStep("blur gauss");
        QCOMPARE(steps(), "threshold gaussian");
    }

    void fractionTypedForIntegerIsRounded()
    {
        user().addStep("Track");
        SimulatedUser::enterText(user().find<QDoubleSpinBox>("Max missed frames"), "2,6");
        const Step& step = workspace().pipeline().at(0);
        QVERIFY(step.settings.valueOf(step.operation->setting("max-gap")) == Value(3.0));
    }

    void stepsAreDraggedDuplicatedAndRemoved()
    {
        for (const char* label : {"Invert", "Median", "Gaussian blur"})
            user().addStep(label);
        auto& invert = user().find<panels::StepCard>("Invert");
        const auto& median = user().find<panels::StepCard>("Median");
        user().drag(invert, dragHandle(), invert.mapFromParent(median.geometry().bottomLeft()));
        user().releaseMouse();
        QCOMPARE(steps(), "median invert gaussian");
        user().press(Qt::Key_Down, Qt::AltModifier);
        user().press(Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(steps(), "median gaussian invert invert");
        user().press(Qt::Key_Delete);
        QCOMPARE(steps(), "median gaussian invert");
    }

    void clickShowsAStepsOutputAndOnlyChangedStepsRerun()
    {
        user().drop(
            tempDir().write("a.png", generateImage({30, 30}, SampleType::UInt8, [](int, int, int) { return 10; })));
        for (const char* label : {"Gaussian blur", "Gradient", "Median"})
            user().addStep(label);
        QVERIFY(user().waitForResult());
        QCOMPARE(qRound(preview().result.image.at(5, 5)), 0);
        user().clickAt(user().find<panels::StepCard>("Gaussian blur"), dragHandle());
        QVERIFY(user().waitForResult() && user().hasText("output of step 1, Gaussian blur"));
        QCOMPARE(qRound(preview().result.image.at(5, 5)), 10);
        user().click("Show the last step");
        QVERIFY(user().waitForResult());

        std::set<int> rerun;
        const QObject listener;
        connect(&controllers().previews, &controllers::PreviewController::stepsTimed, &listener,
                [&](const std::map<int, double>& times) {
                    for (const auto& [step, time] : times)
                        rerun.insert(step);
                });
        QTest::qWait(50);
        rerun.clear();
        user().type("Radius", "2");
        QTRY_VERIFY_WITH_TIMEOUT(!rerun.empty(), timeoutMs);
        QVERIFY(rerun == std::set{2});
    }

    void everyEditIsUndoneAndRedoneExactly()
    {
        const std::string image = tempDir().write("drops.png", threeDroplets());
        const std::vector<std::function<void()>> edits{[&] { user().drop(writeVideo(4)); },
                                                       [&] { user().addStep("Gaussian blur"); },
                                                       [&] {
                                                           user().dragSlider("Sigma", 0.1);
                                                           user().releaseMouse();
                                                       },
                                                       [&] {
                                                           user().dragSlider("Sigma", 0.3);
                                                           user().releaseMouse();
                                                       },
                                                       [&] { user().addStep("Convolve"); },
                                                       [&] {
                                                           user().pickFromMenu("Weights", "Type in a grid…");
                                                           for (const char* side : {"Rows", "Columns"})
                                                               QTest::keyClick(&user().find<QAbstractSpinBox>(side),
                                                                               Qt::Key_Up);
                                                           user().click("OK");
                                                       },
                                                       [&] { user().drop(image); },
                                                       [&] { user().click("Use Gaussian blur"); },
                                                       [&] { user().pickFromMenu("More actions", "Duplicate"); },
                                                       [&] { user().pickFromMenu("More actions", "Reset settings"); },
                                                       [&] { user().pickFromMenu("More actions", "Remove"); },
                                                       [&] { user().press(Qt::Key_C); },
                                                       [&] { user().press(Qt::Key_W, Qt::ControlModifier); }};
        std::vector states{workspace().document()};
        for (const std::function<void()>& edit : edits) {
            edit();
            QVERIFY(user().waitForResult());
            QVERIFY(workspace().document() != states.back());
            states.push_back(workspace().document());
        }
        for (std::size_t i = edits.size(); i-- > 0;) {
            user().press(Qt::Key_Z, Qt::ControlModifier);
            QVERIFY2(workspace().document() == states[i], qPrintable(QString::number(i)));
        }
        QVERIFY(user().hasText("Drop an image"));
        for (std::size_t i = 1; i < states.size(); ++i) {
            user().press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
            QVERIFY2(workspace().document() == states[i], qPrintable(QString::number(i)));
        }
        QVERIFY(user().waitForResult());
    }

    void gridStartsFromTheWeightsInAFile()
    {
        user().addStep("Convolve");
        SimulatedUser::answerFileDialog(tempDir().write("w.csv", "1,2,3\n4,5,6\n"),
                                        [&] { user().pickFromMenu("Weights", "Read from a file…"); });
        user().pickFromMenu("Weights", "Type in a grid…");
        user().click("OK");
        const Step& step = workspace().pipeline().at(0);
        QVERIFY(step.settings.valueOf(step.operation->setting("weights")) == Value(Matrix{2, 3, {1, 2, 3, 4, 5, 6}}));
    }

    void cancelledDialogLeavesNothingToUndo()
    {
        user().addStep("Convolve");
        user().pickFromMenu("Weights", "Type in a grid…");
        QTest::keyClick(&user().find<QAbstractSpinBox>("Rows"), Qt::Key_Up);
        QCOMPARE(workspace().history().count(), 2);
        user().click("Cancel");
        QCOMPARE(workspace().history().count(), 1);
    }
};

OCELLUS_SUITE(editing, EditingTest);

} // namespace
} // namespace ocellus::test

#include "editing_test.moc"
