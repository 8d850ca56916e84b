#include "tests/support/harness.h"
#include "tests/support/images.h"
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
        return generateImage({20, 20}, SampleType::UInt8, [&](int, int, int) { return value; });
    }

    /// -1 while nothing is shown.
    double valueInView() const { return controllers().previews.preview() ? preview().result.image.at(9, 9) : -1; }

private Q_SLOTS:
    void replacedFileIsReloadedForPreviewAndExport()
    {
        namespace fs = std::filesystem;
        const std::string path = tempDir().write("flat.npy", flatImage(10));
        user().drop(path);
        user().addStep("Gaussian blur");
        QTRY_COMPARE_WITH_TIMEOUT(std::round(valueInView()), 10, timeoutMs);

        // Simulates a copy that preserves the time stamp. The size is the same too.
        const std::string replacement = tempDir().write("new.npy", flatImage(90));
        fs::last_write_time(replacement, fs::last_write_time(path));
        fs::rename(replacement, path);
        QTRY_COMPARE_WITH_TIMEOUT(std::round(valueInView()), 90, timeoutMs);
        user().exportAs("Filtered pixels", tempDir().path("out.tif"));
        QCOMPARE(relativeError(tempDir().readImage("out.tif"), preview().result.image), 0);

        fs::remove(path);
        QVERIFY(user().waitForText("No such file") && !controllers().previews.preview());
        tempDir().write("flat.npy", flatImage(50));
        QTRY_COMPARE_WITH_TIMEOUT(std::round(valueInView()), 50, timeoutMs);
    }

    void countsAndStatisticsFollowAReplacedFile()
    {
        findThreeDroplets();
        user().drop(writeVideo(6));
        user().addStep("Track");
        const auto framesMeasured = [&] {
            return controllers().measurementScan.isComplete()
                       ? controllers().measurementScan.measured()->population.frames().size()
                       : 0;
        };
        QTRY_COMPARE_WITH_TIMEOUT(framesMeasured(), 6U, timeoutMs);
        user().press(Qt::Key_F5);
        QTRY_VERIFY_WITH_TIMEOUT(!controllers().batchCounter.isRunning(), timeoutMs);
        const int stillId = workspace().sources().front().id();
        QVERIFY(controllers().batchCounter.countsOf(stillId));

        tempDir().write("drops.png", flatImage(0));
        writeVideo(4);
        QTRY_COMPARE_WITH_TIMEOUT(framesMeasured(), 4U, timeoutMs);
        QTRY_VERIFY_WITH_TIMEOUT(!controllers().batchCounter.countsOf(stillId), timeoutMs);
    }

    void folderReloadsOnlyWhenImagesChange()
    {
        QDir(tempDir().folder()).mkdir("in");
        tempDir().write("in/1.png", flatImage(10));
        user().drop(tempDir().path("in"));
        QVERIFY(user().waitForResult());
        const QSignalSpy reloads(&workspace(), &model::Workspace::sourceReloaded);

        const std::optional<std::string> before = workspace().currentSource()->diskVersion;
        tempDir().write("in/table.csv", "x,y\n");
        QTRY_VERIFY_WITH_TIMEOUT(workspace().currentSource()->diskVersion.value_or(*before) != before, timeoutMs);
        QCOMPARE(reloads.size(), 0);

        tempDir().write("in/2.png", flatImage(20));
        QVERIFY(user().waitForText("0 / 1"));
        tempDir().write("in/1.png", flatImage(30));
        QTRY_COMPARE_WITH_TIMEOUT(valueInView(), 30, timeoutMs);
    }

    void settingFileIsReloaded()
    {
        user().drop(tempDir().write("flat.png", flatImage(10)));
        Step step = stepOf("convolve");
        step.settings.set(step.operation->setting("weights"), FileName{tempDir().write("w.csv", "0 2 0")});
        workspace().setPipeline({step});
        QTRY_COMPARE_WITH_TIMEOUT(valueInView(), 20, timeoutMs);
        tempDir().write("w.csv", "0 3 0");
        QTRY_COMPARE_WITH_TIMEOUT(valueInView(), 30, timeoutMs);
    }
};

OCELLUS_SUITE(reloading, ReloadingTest);

} // namespace
} // namespace ocellus::test

#include "reloading_test.moc"
