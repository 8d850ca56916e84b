#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"

#include <QDir>
#include <QSignalSpy>

#include <filesystem>

namespace ocellus::test {
namespace {

class ReloadingTest : public WindowFixture {
    Q_OBJECT

    static Image flatImage(int value)
    {
        return pictureOf({20, 20}, SampleType::UInt8, [&](int, int, int) { return value; });
    }

    /// -1 while nothing is shown.
    double valueInView() const { return engine().preview() ? preview().result.picture.at(9, 9) : -1; }

private Q_SLOTS:
    void aReplacedFileIsShownAsItIsExported()
    {
        namespace fs = std::filesystem;
        const std::string path = scratch().write("flat.npy", flatImage(10));
        user().drop(path);
        user().addStep("Gaussian blur");
        QTRY_COMPARE_WITH_TIMEOUT(std::round(valueInView()), 10, patience);

        // As a copy that keeps the time stamp leaves it: the size is the same too.
        const std::string replacement = scratch().write("new.npy", flatImage(90));
        fs::last_write_time(replacement, fs::last_write_time(path));
        fs::rename(replacement, path);
        QTRY_COMPARE_WITH_TIMEOUT(std::round(valueInView()), 90, patience);
        user().exportAs("Filtered pixels", scratch().path("out.tif"));
        QCOMPARE(relativeError(scratch().readPicture("out.tif"), preview().result.picture), 0);

        fs::remove(path);
        QVERIFY(user().sees("No such file") && !engine().preview());
        scratch().write("flat.npy", flatImage(50));
        QTRY_COMPARE_WITH_TIMEOUT(std::round(valueInView()), 50, patience);
    }

    void countsAndStatisticsFollowAReplacedFile()
    {
        findThreeDroplets();
        user().drop(writeVideo(6));
        user().addStep("Track");
        const auto framesMeasured = [&] {
            return engine().runScan().isComplete() ? engine().runScan().measured()->population.moments().size() : 0;
        };
        QTRY_COMPARE_WITH_TIMEOUT(framesMeasured(), 6U, patience);
        user().press(Qt::Key_F5);
        QTRY_VERIFY_WITH_TIMEOUT(!engine().survey().isRunning(), patience);
        const int stillId = workspace().sources().front().id();
        QVERIFY(engine().survey().tallyOf(stillId));

        scratch().write("drops.png", flatImage(0));
        writeVideo(4);
        QTRY_COMPARE_WITH_TIMEOUT(framesMeasured(), 4U, patience);
        QTRY_VERIFY_WITH_TIMEOUT(!engine().survey().tallyOf(stillId), patience);
    }

    void aFolderFollowsItsImagesAndNotItsOtherFiles()
    {
        QDir(scratch().folder()).mkdir("in");
        scratch().write("in/1.png", flatImage(10));
        user().drop(scratch().path("in"));
        QVERIFY(user().waitForResult());
        const QSignalSpy reloads(&workspace(), &Workspace::sourceReloaded);

        const std::optional<std::string> before = workspace().currentSource()->diskVersion;
        scratch().write("in/table.csv", "x,y\n");
        QTRY_VERIFY_WITH_TIMEOUT(workspace().currentSource()->diskVersion.value_or(*before) != before, patience);
        QCOMPARE(reloads.size(), 0);

        scratch().write("in/2.png", flatImage(20));
        QVERIFY(user().sees("0 / 1"));
        scratch().write("in/1.png", flatImage(30));
        QTRY_COMPARE_WITH_TIMEOUT(valueInView(), 30, patience);
    }

    void aFileThatASettingNamesIsFollowed()
    {
        user().drop(scratch().write("flat.png", flatImage(10)));
        Step step = stepOf("convolve");
        step.settings.set(step.operation->setting("weights"), FileName{scratch().write("w.csv", "0 2 0")});
        workspace().setPipeline({step});
        QTRY_COMPARE_WITH_TIMEOUT(valueInView(), 20, patience);
        scratch().write("w.csv", "0 3 0");
        QTRY_COMPARE_WITH_TIMEOUT(valueInView(), 30, patience);
    }
};

OCELLUS_SUITE(reloading, ReloadingTest);

} // namespace
} // namespace ocellus::test

#include "reloading_test.moc"
