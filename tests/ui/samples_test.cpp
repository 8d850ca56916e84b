#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/csv_table.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>

namespace ocellus::test {
namespace {

class SamplesTest : public WindowFixture {
    Q_OBJECT

    /// Its one droplet is larger than the sample's max radius.
    std::string writeLargeDroplet() const
    {
        return tempDir().write("own.png", samples::drawDroplets({400, 400, 3}, std::vector<Circle>{{200, 200, 85}}, 1));
    }

    void openDropletsSample() const
    {
        user().click("Droplets");
        QVERIFY(user().waitForText("150 circles"));
    }

    void pickFromMenuBar(Qt::Key menu, std::initializer_list<Qt::Key> keys) const
    {
        user().press(menu, Qt::AltModifier);
        for (const Qt::Key key : keys)
            QTest::keyClick(QApplication::activePopupWidget(), key);
    }

    void openBy(const QString& way, const std::string& path) const
    {
        if (way == "drop") {
            user().drop(path);
        } else if (way == "menu") {
            SimulatedUser::answerFileDialog(path, [&] { user().press(Qt::Key_O, Qt::ControlModifier); });
        } else if (way == "recent") {
            model::addRecentFile(QString::fromStdString(path));
            pickFromMenuBar(Qt::Key_F, {Qt::Key_R, Qt::Key_1});
        } else {
            QGuiApplication::clipboard()->setImage(QImage(QString::fromStdString(path)));
            user().press(Qt::Key_V, Qt::ControlModifier);
        }
    }

private Q_SLOTS:
    void userFileReplacesSampleAndItsLimits_data()
    {
        QTest::addColumn<QString>("way");
        for (const char* way : {"drop", "menu", "recent", "paste"})
            QTest::newRow(way) << way;
    }

    void userFileReplacesSampleAndItsLimits()
    {
        QFETCH(const QString, way);
        openDropletsSample();
        openBy(way, writeLargeDroplet());
        QVERIFY(user().waitForText("Closed the sample") && user().waitForText("1 circle"));
        QVERIFY(workspace().pipeline() == Pipeline{stepOf("circles")});
        QVERIFY(!user().window().isWindowModified());
        user().exportAs("Summary", tempDir().path("summary.csv"),
                        [&] { QCOMPARE(user().find<QComboBox>("Frames").count(), 1); });
        QCOMPARE(CsvTable(tempDir().read("summary.csv")).column("count"), QStringList("1"));
    }

    void editsStayAndUndoBringsTheSampleBack()
    {
        openDropletsSample();
        user().addStep("Median");
        Step circles = workspace().pipeline().back();
        circles.settings.set(circles.operation->setting("min-radius"), 20.0);
        workspace().changeStep(1, circles);
        const document::Document withSample = workspace().document();
        const Pipeline withoutSample{stepOf("median"), stepOf("circles min-radius=20")};

        user().drop(writeLargeDroplet());
        QVERIFY(workspace().sources().size() == 1 && workspace().pipeline() == withoutSample);
        user().press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(workspace().document() == withSample);
        user().drop(tempDir().path("own.png"));
        QVERIFY(workspace().sources().size() == 1 && workspace().pipeline() == withoutSample);
    }

    void limitsAreResetEvenIfSampleWasClosed()
    {
        openDropletsSample();
        user().press(Qt::Key_W, Qt::ControlModifier);
        user().drop(writeLargeDroplet());
        QVERIFY(user().waitForText("1 circle"));
    }

    void userLimitsStayEvenIfEqualToSamples()
    {
        const Pipeline own{stepOf("circles min-radius=10 max-radius=70")};
        openDropletsSample();
        workspace().setPipeline(own);
        user().drop(writeLargeDroplet());
        QVERIFY(workspace().sources().size() == 1 && workspace().pipeline() == own);
    }

    void sampleOrPresetSetsNoLimitsOnUserFile()
    {
        user().drop(writeLargeDroplet());
        pickFromMenuBar(Qt::Key_P, {Qt::Key_R, Qt::Key_Return});
        QVERIFY(workspace().pipeline() == Pipeline{stepOf("circles")});
        user().press(Qt::Key_Z, Qt::ControlModifier);
        pickFromMenuBar(Qt::Key_F, {Qt::Key_M, Qt::Key_Return});
        QVERIFY(workspace().sources().size() == 2 && workspace().pipeline() == Pipeline{stepOf("circles")});
    }
};

OCELLUS_SUITE(samples, SamplesTest);

} // namespace
} // namespace ocellus::test

#include "samples_test.moc"
